"""Fits across ranks equal the fit to all the rows. Threads stand in for MPI's processes."""

import queue
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import ogive
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

# Where each rank's rows end, as shares of all: uneven, with empty ones first, last and between.
SPLITS = {2: [0.3], 3: [0, 0.8], 4: [0.1, 0.1, 0.7], 7: [0.01, 0.2, 0.2, 0.5, 0.9, 1]}
SOLVERS = "auto gradient stochastic momentum cg newton irls newton-cg lbfgs coordinate".split()


class Communicator:
    """What `on_ranks` uses of mpi4py's. A wait that would be a hang fails."""

    def __init__(self, rank, size, wires):
        self.rank, self.size, self.wires = rank, size, wires
        self.Dup, self.Free = lambda: self, lambda: None

    def sendrecv(self, data, partner, source):
        self.wires[self.rank, partner].put(data)
        return self.wires[source, self.rank].get(timeout=20)


def on_threads(size, work):
    """A finished future of `work(comm, own)` for each rank; `own` cuts out the rank's rows."""
    wires = {(a, b): queue.SimpleQueue() for a in range(size) for b in range(size)}
    ends = [0, *SPLITS[size], 1]

    def run(rank):
        def own(data):
            return data[round(ends[rank] * data.shape[0]) : round(ends[rank + 1] * data.shape[0])]

        return work(Communicator(rank, size, wires), own)

    with ThreadPoolExecutor(size) as pool:
        futures = [pool.submit(run, rank) for rank in range(size)]
    assert all(wire.empty() for wire in wires.values())
    return futures


def shared(size, model, *arrays, method="fit", **named):
    def work(comm, own):
        return ogive.on_ranks(comm, getattr(clone(model), method), *map(own, arrays), **named)

    return [future.result() for future in on_threads(size, work)]


def errors(size, work):
    return [future.exception() for future in on_threads(size, work)]


def by_label(x, y):
    order = np.argsort(y, kind="stable")
    return x[order], y[order]


def check_same_fit(size, model, *arrays):
    whole = clone(model).fit(*arrays)
    first, *others = shared(size, model, *arrays)
    assert first.fit_summary_.converged
    assert first.fit_summary_.objective == pytest.approx(whole.fit_summary_.objective, rel=1e-9)
    assert_allclose(first.coef_, whole.coef_, atol=1e-4)
    for other in others:
        assert_array_equal(other.coef_, first.coef_)


@pytest.mark.parametrize("method", SOLVERS)
@pytest.mark.parametrize(("size", "classes"), [(2, 2), (3, 0), (4, 3)])
def test_every_solver_on_shares_that_lack_classes(sample, method, size, classes):
    kind = ogive.LogisticRegression if classes else ogive.Ridge
    check_same_fit(size, kind(tol=1e-12, method=method), *by_label(*sample(classes, 400)))


@pytest.mark.parametrize(
    "model",
    [
        ogive.LogisticRegression(C=np.inf),
        ogive.LogisticRegression(tol=1e-12, l1_ratio=1, C=0.1, standardize=True),
        ogive.LogisticRegression(tol=1e-12, class_weight="balanced"),
        ogive.LogisticRegression(tol=1e-12, class_weight={0: 2, 1: 1, 2: 0}),
        ogive.LinearRegression(),
        ogive.LinearRegression(positive=True),
        ogive.ElasticNet(alpha=0.02, tol=1e-12),
    ],
    ids=repr,
)
def test_priors_and_weights(sample, rng, model):
    x, y = by_label(*sample(3))
    check_same_fit(7, model, x, y, rng.integers(0, 3, len(y)))


def test_offsets_and_text_labels(sample, rng):
    x, y = by_label(*sample())
    labels, offsets = np.array(["no", "yes"])[y], rng.normal(size=len(y))
    check_same_fit(3, ogive.LogisticRegression(tol=1e-12), x, labels, np.ones(len(y)), offsets)
    assert shared(3, ogive.LogisticRegression(), x, labels)[0].classes_.tolist() == ["no", "yes"]


@pytest.mark.parametrize(
    ("rows", "columns", "density", "l1_ratio"),
    [(60_000, 30, 1, 0), (40, 100, 1, 0), (500, 50_000, 4e-4, 0), (6000, 6000, 3e-3, 1)],
    ids=["sampled", "wide", "idle columns", "large working set"],
)
def test_shapes_that_take_other_routes(rng, rows, columns, density, l1_ratio):
    x = sparse.random(rows, columns, density, "csr", random_state=rng)
    x = x.toarray() if density == 1 else x
    y = (x @ rng.normal(size=columns) + rng.logistic(size=rows) > 0).astype(int)
    model = ogive.LogisticRegression(C=3, tol=1e-10, l1_ratio=l1_ratio)
    found = shared(4, model, x, y)[1].fit_summary_
    assert found.converged
    assert found.objective == pytest.approx(model.fit(x, y).fit_summary_.objective, rel=1e-9)


@pytest.mark.parametrize(
    ("model", "classes"), [(ogive.LogisticRegression(), 3), (ogive.Lasso(), 0)]
)
def test_folds_do_not_depend_on_the_shares(sample, model, classes):
    x, y = by_label(*sample(classes))
    whole = model.cross_validate(x, y, folds=3, c_count=4)
    for found in shared(4, model, x, y, method="cross_validate", folds=3, c_count=4):
        assert_allclose(found.c_values, whole.c_values, rtol=1e-9)
        assert_allclose(found.losses, whole.losses, rtol=1e-5)

    def given(comm, own):
        fit = clone(model).cross_validate
        return ogive.on_ranks(comm, fit, own(x), own(y), folds=own(folds), c_values=[1]).losses

    folds = np.arange(len(y)) % 4 * 2
    expected = model.cross_validate(x, y, folds=folds, c_values=[1]).losses
    assert_allclose(on_threads(3, given)[0].result(), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("model", "counts"),
    [
        (ogive.GaussianNB(), False),
        (ogive.LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"), False),
        (ogive.QuadraticDiscriminantAnalysis(), False),
        (ogive.NaiveBayes(options={"discriminative": True}), False),
        (ogive.MultinomialNB(), True),
        (ogive.BernoulliNB(), True),
        (ogive.CategoricalNB(), True),
        (ogive.BayesClassifier(), True),
    ],
    ids=repr,
)
def test_bayes_models(sample, model, counts):
    x, y = by_label(*sample(3, columns=3))
    x = np.round(np.abs(x)) if counts else x
    expected = clone(model).fit(x, y).predict_proba(x)
    for found in shared(4, model, x, y):
        assert_allclose(found.predict_proba(x), expected, atol=1e-3 if model.options else 1e-10)


@pytest.mark.parametrize("model", [ogive.LogisticRegression(), ogive.NaiveBayes()], ids=repr)
@pytest.mark.parametrize("size", [2, 4])
def test_frames_are_encoded_alike(customers, model, size):
    frame, y = customers
    # Some ranks have one plan only, and only the last has gaps.
    frame = frame.sort_values("plan").assign(spend=np.sort(frame["spend"]))
    y = y[frame.index]
    whole = clone(model).fit(frame, y)
    for found in shared(size, model, frame, y):
        assert_array_equal(found.term_names_, whole.term_names_)
        assert_allclose(found.predict_proba(frame), whole.predict_proba(frame), atol=1e-9)

    def reordered(comm, own):
        ogive.on_ranks(comm, clone(model).fit, own(frame).iloc[:, :: 1 - 2 * comm.rank], own(y))

    assert all("rank 1 has the columns" in str(error) for error in errors(2, reordered))


def test_a_missing_value_on_one_rank_makes_all_gather_pairwise(sample):
    x, y = sample()
    x[-1, 0] = np.nan
    expected = ogive.GaussianBayes().fit(x, y).predict_proba(x)
    assert_allclose(shared(4, ogive.GaussianBayes(), x, y)[0].predict_proba(x), expected, atol=1e-9)


@pytest.mark.parametrize("size", SPLITS)
@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda x, y, w: x.__setitem__((250, 2), np.nan), "row 250, column 2"),
        (lambda x, y, w: w.__setitem__(250, -1), "row 250"),
    ],
)
def test_a_bad_value_is_named_on_every_rank(sample, size, spoil, words):
    x, y = sample()
    spoil(x, y, weights := np.ones(len(y)))
    fit = lambda: ogive.LogisticRegression().fit  # noqa: E731
    for error in errors(size, lambda c, own: ogive.on_ranks(c, fit(), *map(own, (x, y, weights)))):
        assert isinstance(error, ogive.InputError)
        assert words in str(error)


@pytest.mark.parametrize("size", [3, 4, 7])
@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda model, x, y: (model, x, y[1:]), "rows"),
        (lambda model, x, y: (model, x[:, 1:], y), "must be alike"),
        (lambda model, x, y: (model, sparse.csr_array(x), y), "must be alike"),
        (lambda model, x, y: (model, x.ravel(), y), "2D array"),
        (lambda model, x, y: (model.set_params(C=-1), x, y), "'C' parameter"),
        (lambda model, x, y: (model.set_params(C=9), x, y), "same options"),
        (lambda model, x, y: (model.set_params(method="gradient"), x, y), "same options"),
    ],
)
def test_one_ranks_mistake_ends_all(sample, size, mistake, words):
    x, y = sample()
    culprit = {3: 1, 4: 3, 7: 1}[size]

    def work(comm, own):
        call = ogive.LogisticRegression(), own(x), own(y)
        model, *rows = mistake(*call) if comm.rank == culprit else call
        ogive.on_ranks(comm, model.fit, *rows)

    assert all(words in str(error) for error in errors(size, work))


@pytest.mark.filterwarnings("ignore", category=ConvergenceWarning)
@pytest.mark.parametrize(
    ("options", "stop"),
    [({"on_iteration": lambda step: False}, "cancelled"), ({"time_limit": 1e-9}, "time-limit")],
)
def test_one_rank_stops_all(sample, options, stop):
    x, y = sample()

    def work(comm, own):
        model = ogive.LogisticRegression(options=options if comm.rank == 2 else None)
        return ogive.on_ranks(comm, model.fit, own(x), own(y)).fit_summary_.stop

    assert [future.result() for future in on_threads(3, work)] == [stop] * 3


def test_what_would_see_one_share_alone_is_refused(sample):
    x, y = sample()
    for make, data in [
        (lambda: ogive.LogisticRegressionCV().fit, (x, y)),
        (lambda: ogive.GaussianNB().partial_fit, (x, y)),
    ]:
        found = errors(2, lambda c, own, m=make, d=data: ogive.on_ranks(c, m(), *map(own, d)))
        assert all(isinstance(error, ogive.OptionError) for error in found)
    assert not hasattr(shared(2, ogive.LinearRegression(), x, y)[0], "singular_")
