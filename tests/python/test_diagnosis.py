"""Separation, against linear programming; and constant, collinear and leaking columns."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from ogive import LinearRegression, LogisticRegression
from scipy import sparse
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning

SOLVERS = "auto gradient stochastic momentum cg newton irls newton-cg lbfgs coordinate".split()


def outcome(x, y, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return LogisticRegression(C=np.inf, **options).fit(x, y).fit_summary_


def is_separated(x, y):
    """Whether some weights give no row a negative margin over another class, and one a positive."""
    y = np.unique(y, return_inverse=True)[1]
    classes, z = np.eye(y.max() + 1), np.c_[np.ones(len(y)), x]
    pairs = np.vstack([np.einsum("ik,ij->ikj", classes[y] - own, z) for own in classes])
    pairs = pairs.reshape(len(pairs), -1)
    return -linprog(-pairs.sum(axis=0), -pairs, np.zeros(len(pairs)), bounds=(-1, 1)).fun > 1e-6


def test_wild_problems_converge_or_are_shown_to_be_separated():
    answers = []
    for seed in range(120):
        rng = np.random.default_rng(seed)
        rows, levels = rng.integers(15, 150), rng.integers(1, 7)
        x = rng.normal(size=(rows, rng.integers(1, 5)))
        x = np.c_[x, np.eye(levels)[rng.integers(levels, size=rows)]]
        scores = x @ rng.normal(size=(x.shape[1], rng.choice([2, 3, 4])))
        y = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
        if len(set(y)) < 2:
            continue
        # Mixing the columns hides which of them separate, and changes nothing else.
        mixed = x @ rng.normal(size=(x.shape[1],) * 2) if seed % 2 else x
        mixed = mixed * 10 ** rng.uniform(-4, 4, x.shape[1])
        answers.append(is_separated(x, y))
        found = outcome(sparse.csr_array(mixed) if seed % 3 == 0 else mixed, y)
        assert found.stop == ("no-finite-optimum" if answers[-1] else "converged"), seed
    assert 30 < sum(answers) < 90


@pytest.mark.parametrize("tol", [1e-4, 1e-2])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("solver", SOLVERS)
def test_no_solver_takes_quasi_separation_for_convergence(sample, solver, classes, tol):
    x, y = sample(classes, rows=1000, columns=3)
    rare = np.isin(np.arange(1000), np.flatnonzero(y == 1)[:2])
    frame = pd.DataFrame(x, columns=list("abc"))
    limit = {"max_iter": 300, "tol": tol, "method": solver}
    alone = outcome(frame.assign(rare=1.0 * rare), y, **limit)
    assert alone.stop == "no-finite-optimum"
    assert '"rare" separates' in alone.reason
    assert "quasi-complete" in alone.reason
    hidden = outcome(frame.assign(d=frame["b"] + rare), y, **limit)
    assert hidden.stop == "no-finite-optimum"
    assert '"b", "d" together' in hidden.reason


def test_a_large_fit_with_errors_finds_hidden_separation(sample):
    x, y = sample(rows=40_000, columns=100)
    x[:, 9] = x[:, 4]
    x[np.flatnonzero(y)[:2], 9] += 1
    found = outcome(x, y, options={"errors": "classical"})
    assert found.stop == "no-finite-optimum"
    assert "columns 4, 9" in found.reason or "columns 9, 4" in found.reason


def test_complete_separation_names_the_few_columns_that_it_needs(rng):
    x = rng.normal(size=(300, 12))
    with pytest.warns(ConvergenceWarning, match=r"columns 3, 7 .* together .*\(complete"):
        LogisticRegression(C=np.inf).fit(x, x[:, 3] > x[:, 7])
    strengths = {"strength": [1, 0] + [1] * 10}
    with pytest.warns(ConvergenceWarning, match=r"column 1 \(counted from 0\) separates"):
        LogisticRegression(options=strengths).fit(x, x[:, 1] > 0)


def test_a_pure_baseline_level_names_its_category(customers):
    frame, churned = customers
    assert '"plan" separates' in outcome(frame, churned.mask(frame["plan"] == "basic", "no")).reason


@pytest.mark.parametrize("rows", [300, 9000])
@pytest.mark.parametrize("c", [1, np.inf])
@pytest.mark.parametrize("classes", [2, 3])
def test_redundant_columns_are_named(sample, classes, c, rows):
    x, y = sample(classes, rows, columns=3)
    frame = pd.DataFrame(x, columns=list("abc"))
    wider = frame.assign(seven=7.0, total=1e6 * (frame["a"] + 2 * frame["c"]) - 5)
    model = LogisticRegression(C=c, options={"errors": "classical"}).fit(wider, y)
    found = model.infer()
    assert found.diagnosis["constant"] == ["seven"]
    assert found.diagnosis["collinear"] == [{"term": "total", "with": ["a", "c"]}]
    assert '"total" follows from "a", "c"' in model.summary()
    if c == np.inf:
        expected = LogisticRegression(C=c).fit(frame, y).infer()
        assert_allclose(found.upper[:, :4], expected.upper, rtol=1e-5)
        assert np.isnan(found.standard_errors[:, 4:]).all()


def test_the_shortest_solution_has_no_errors_where_it_is_arbitrary(sample):
    x, y = sample(classes=0, columns=3)
    expected = LinearRegression().fit(x, y).infer().standard_errors[0]
    found = LinearRegression().fit(np.c_[x, 2 * x[:, 1]], y).infer().standard_errors[0]
    assert_allclose(found, [*expected[:2], np.nan, expected[3], np.nan])
    found = LinearRegression().fit(np.c_[x, 1 - x[:, 1]], y).infer().standard_errors[0]
    assert_allclose(found, [np.nan, expected[1], np.nan, expected[3], np.nan])


def test_a_whole_category_is_not_collinear_under_a_prior(customers):
    frame, churned = customers
    assert LogisticRegression().fit(frame, churned).infer().diagnosis["collinear"] == []
    twice = LogisticRegression().fit(frame.assign(again=frame["plan"]), churned)
    assert '"again=plus" follows from "plan=plus"' in twice.summary()


@pytest.mark.parametrize("rows", [100, 9000])
def test_leaks_are_pointed_out(sample, rng, rows):
    x, y = sample(3, rows, columns=2)
    frame = pd.DataFrame(x, columns=["a", "b"]).assign(
        refund=y + rng.random(rows) / 2,
        nearly=np.r_[y[:-1], y[-1] - 1 if y[-1] else 1].astype(float),
        status=np.array(["x", "z", "y"])[y] + rng.choice(["1", "2"], rows),
    )
    model = LogisticRegression().fit(frame, y)
    assert model.infer().diagnosis["leaks"] == ["refund", "status"]
    assert "likely a leak" in model.summary()
    assert LinearRegression().fit(frame, 1e6 + 3 * y).infer().diagnosis["leaks"] == ["status"]
    price = 3 * frame["a"] - 1
    assert LinearRegression().fit(frame, price).infer().diagnosis["leaks"] == ["a"]


def test_a_target_that_is_nearly_always_the_same_has_its_leak(rng):
    rare = np.zeros(200_000)
    rare[[5, 70_001, 150_003]] = 1
    frame = pd.DataFrame({"noise": rng.normal(size=len(rare)), "rare": rare})
    assert LinearRegression().fit(frame, 0.1 + rare).infer().diagnosis["leaks"] == ["rare"]
