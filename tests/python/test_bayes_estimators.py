import numpy as np
import ogive
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn import discriminant_analysis, naive_bayes

COUNTS = "class_count_ class_log_prior_ feature_count_ feature_log_prob_"
LINEAR = "coef_ intercept_ means_ priors_"


@pytest.mark.parametrize(
    ("name", "parameters", "attributes"),
    [
        ("GaussianNB", {"priors": [0.2, 0.3, 0.5]}, "theta_ var_ class_count_ class_prior_"),
        ("MultinomialNB", {"alpha": np.array([0.1, 1, 2, 3]), "fit_prior": False}, COUNTS),
        ("BernoulliNB", {"binarize": 1.5, "class_prior": [0.1, 0.1, 0.8]}, COUNTS),
        ("CategoricalNB", {"min_categories": 6}, "n_categories_ category_count_ feature_log_prob_"),
    ],
)
def test_naive_bayes_at_once_and_in_parts(name, parameters, attributes, rng):
    codes = rng.integers(0, 3, 200)
    x, y = rng.binomial(3, (codes[:, None] + 1) / 5, (200, 4)), np.array(["a", "b", "c"])[codes]
    weights = rng.uniform(0.5, 2, 200)
    theirs = getattr(naive_bayes, name)(**parameters).fit(x, y, weights)
    make = getattr(ogive, name)
    parts = make(**parameters).partial_fit(x[:1], y[:1], ["c", "a", "b"], weights[:1])
    parts.partial_fit(x[1:], y[1:], sample_weight=weights[1:])
    halves = [make(**parameters).fit(x[at::2], y[at::2], weights[at::2]) for at in (0, 1)]
    for ours in (make(**parameters).fit(x, y, weights), parts, halves[0].merge(halves[1])):
        for attribute in attributes.split():
            expected = np.array(getattr(theirs, attribute))
            assert np.array(getattr(ours, attribute)) == pytest.approx(expected, rel=1e-7)
        for method in ("predict_proba", "predict_joint_log_proba"):
            assert getattr(ours, method)(x) == pytest.approx(getattr(theirs, method)(x), abs=1e-6)
        assert np.array_equal(ours.predict(x), theirs.predict(x))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("kind", "parameters", "attributes"),
    [
        ("Linear", {"store_covariance": True}, f"{LINEAR} xbar_ covariance_"),
        ("Linear", {"solver": "lsqr", "shrinkage": "auto"}, f"{LINEAR} covariance_"),
        ("Linear", {"solver": "eigen", "shrinkage": 0.3}, f"{LINEAR} explained_variance_ratio_"),
        ("Quadratic", {"reg_param": 0.2, "store_covariance": True}, "covariance_ scalings_"),
        ("Quadratic", {"solver": "eigen", "shrinkage": "auto"}, "means_ priors_ scalings_"),
    ],
)
def test_discriminant_analysis(kind, parameters, attributes, classes, sample):
    x, y = sample(classes)
    name = f"{kind}DiscriminantAnalysis"
    ours = getattr(ogive, name)(**parameters).fit(x, y)
    theirs = getattr(discriminant_analysis, name)(**parameters).fit(x, y)
    for attribute in attributes.split():
        expected = np.array(getattr(theirs, attribute))
        assert np.array(getattr(ours, attribute)) == pytest.approx(expected), attribute
    for method in ("predict_proba", "decision_function"):
        assert getattr(ours, method)(x) == pytest.approx(getattr(theirs, method)(x))
    if kind == "Linear" and ours.solver != "lsqr":
        assert abs(ours.transform(x)) == pytest.approx(abs(theirs.transform(x)))


def test_a_mixed_table_is_the_product_of_its_columns(customers):
    frame, y = customers
    expected = []
    for _, rows in frame.groupby(y):
        density = len(rows) * (np.sum(rows["plan"] == "pro") + 1) / (len(rows) + 3)
        expected.append(density * stats.norm.pdf(30, rows["age"].mean(), rows["age"].std(ddof=0)))
    model = ogive.NaiveBayes().fit(frame, y)
    new = pd.DataFrame({"plan": ["pro"], "spend": [np.nan], "age": [30]})
    assert model.distributions_ == ["gaussian", "gaussian", "categorical"]
    assert model.predict_proba(new)[0] == pytest.approx(expected / np.sum(expected))


def test_distributions_by_name_or_position(rng):
    x, y = rng.poisson(3, (100, 2)).astype(float), np.arange(100) % 2
    frame = pd.DataFrame(x, columns=["calls", "floor"])
    for data, given in [
        (x, ["poisson", "categorical"]),
        (x, {0: "poisson", 1: "categorical"}),
        (frame, {"calls": "poisson", 1: "categorical"}),
    ]:
        model = ogive.NaiveBayes(given, smoothing=0).fit(data, y)
        assert model.distributions_ == ["poisson", "categorical"]
        means = model.parameters("poisson")["means"].ravel()
        assert means == pytest.approx([x[0::2, 0].mean(), x[1::2, 0].mean()])


@pytest.mark.parametrize("form", [np.array, sparse.csc_array, lambda x: np.array(["no", "yes"])[x]])
def test_the_joint_table_learns_exclusive_or(form):
    x, y = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (5, 1)), np.tile([0, 1, 1, 0], 5)
    model = ogive.BayesClassifier().fit(form(x), y)
    assert model.predict_proba(form(x))[np.arange(20), y] == pytest.approx(6 / 7)
    assert model.boundary_ == "arbitrary"


def test_words_are_counted():
    frame = pd.DataFrame({"message": ["win cash now", "see you now", "win win", "see you"]})
    model = ogive.NaiveBayes(options={"text": "message"}).fit(frame, [1, 0, 1, 0])
    # Five words, five of each class: P(win) is 4/10 in class 1 and 1/10 in class 0.
    assert model.predict_proba(pd.DataFrame({"message": ["win"]}))[0] == pytest.approx([0.2, 0.8])


@pytest.mark.parametrize("order", ["C", "F", "sparse"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["GaussianNB", "MultinomialNB", "QuadraticDiscriminantAnalysis"])
def test_one_nan_among_many_rows_is_refused(name, dtype, order, rng):
    x, y = rng.random((20_000, 3)).astype(dtype), np.arange(20_000) % 2
    model = getattr(ogive, name)().fit(x, y)
    x[12_345, 2] = np.nan
    x = sparse.csr_array(x) if order == "sparse" else np.asarray(x, order=order)
    for call in (model.predict, lambda x: model.fit(x, y)):
        with pytest.raises(ValueError, match=r"Input X contains NaN.*row 12345, column 2"):
            call(x)
