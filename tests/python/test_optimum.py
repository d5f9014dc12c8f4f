"""Regression reaches the optimum that scikit-learn reaches with a tight tolerance."""

import pickle

import numpy as np
import ogive
import pytest
from scipy import sparse
from sklearn import linear_model
from sklearn.model_selection import KFold, ShuffleSplit

TIGHT = {"tol": 1e-11, "max_iter": 100_000}
pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:.*penalty:UserWarning")


def assert_same_weights(ours, theirs, within=1e-5):
    for name in ("coef_", "intercept_"):
        assert np.shape(getattr(ours, name)) == np.shape(getattr(theirs, name))
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), abs=within)


@pytest.mark.parametrize(
    ("classes", "parameters"),
    [
        (2, {"C": 0.1}),
        (3, {"C": 0.1, "class_weight": "balanced"}),
        (3, {"class_weight": {0: 3, 2: 0.5}, "fit_intercept": False}),
        (3, {"C": np.inf}),
        (2, {"penalty": None}),
        (2, {"C": 0.05, "l1_ratio": 1, "solver": "saga"}),
        (3, {"C": 0.05, "penalty": "elasticnet", "l1_ratio": 0.3, "solver": "saga"}),
        (2, {"C": 0.02, "solver": "liblinear", "intercept_scaling": 3}),
        (2, {"C": 0.02, "solver": "liblinear", "dual": True, "class_weight": {0: 4}}),
        (2, {"C": 0.1, "solver": "liblinear", "l1_ratio": 1, "intercept_scaling": 2}),
    ],
)
def test_logistic(classes, parameters, sample, rng):
    x, y = sample(classes)
    weights = rng.uniform(0.5, 2, len(y))
    ours = ogive.LogisticRegression(**parameters).fit(x, y, weights)
    theirs = linear_model.LogisticRegression(**parameters, **TIGHT | {"tol": 1e-8}, random_state=0)
    assert_same_weights(ours, theirs.fit(x, y, weights), 2e-4)
    for method in ("predict_proba", "predict_log_proba", "decision_function"):
        assert getattr(ours, method)(x) == pytest.approx(getattr(theirs, method)(x), abs=1e-3)


@pytest.mark.parametrize("shape", [(), (1,), (2,)])
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("LinearRegression", {}),
        ("LinearRegression", {"positive": True, "fit_intercept": False}),
        ("Ridge", {"alpha": 30}),
        ("Ridge", {"alpha": 0}),
        ("Ridge", {"alpha": 30, "positive": True}),
        ("Lasso", {"alpha": 0.2}),
        ("ElasticNet", {"alpha": 0.2, "l1_ratio": 0.3, "positive": True}),
    ],
)
def test_linear(name, parameters, shape, sample, rng):
    x, y = sample(0)
    y = np.column_stack([y, x[:, 0] - y])[:, : shape[0]] if shape else y
    weights = rng.uniform(1, 5, len(y))
    ours = getattr(ogive, name)(**parameters).fit(x, y, weights)
    tight = {} if name == "LinearRegression" else TIGHT
    theirs = getattr(linear_model, name)(**parameters, **tight).fit(x, y, weights)
    assert_same_weights(ours, theirs)
    assert ours.predict(x).shape == theirs.predict(x).shape
    assert ours.predict(x) == pytest.approx(theirs.predict(x), abs=1e-4)


def test_ridge_takes_an_alpha_for_each_target(sample):
    x, y = sample(0)
    targets, alpha = np.column_stack([y, y, -y]), np.array([0, 10, 500])
    assert_same_weights(
        ogive.Ridge(alpha).fit(x, targets), linear_model.Ridge(alpha).fit(x, targets)
    )


def test_ridge_with_several_alphas_on_a_table_can_be_pickled(customers):
    frame, _ = customers
    model = ogive.Ridge([1, 9]).fit(frame[["plan"]], frame[["age", "age"]].to_numpy())
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(frame), model.predict(frame))


def test_least_squares_with_a_repeated_column(sample):
    x, y = sample(0)
    x = np.column_stack([x, x[:, 0]])
    ours, theirs = ogive.LinearRegression().fit(x, y), linear_model.LinearRegression().fit(x, y)
    assert_same_weights(ours, theirs)
    assert ours.rank_ == theirs.rank_ == 5
    assert ours.singular_ == pytest.approx(theirs.singular_, abs=1e-9)


def test_elastic_net_path(sample):
    x, y = sample(0)
    ours = ogive.ElasticNet.path(x, y, alphas=8, l1_ratio=0.7)
    theirs = linear_model.enet_path(x, y, alphas=8, l1_ratio=0.7, **TIGHT)
    assert ours[0] == pytest.approx(theirs[0], rel=1e-6)
    assert ours[1] == pytest.approx(theirs[1], abs=1e-5)


@pytest.mark.parametrize(
    ("classes", "parameters"),
    [
        (2, {}),
        (
            3,
            {"scoring": "neg_log_loss", "class_weight": "balanced", "use_legacy_attributes": False},
        ),
        (2, {"scoring": "roc_auc", "cv": ShuffleSplit(3, random_state=0), "fit_intercept": False}),
        (3, {"scoring": "neg_log_loss", "refit": False, "cv": KFold(3)}),
        (2, {"scoring": "neg_log_loss", "l1_ratios": (0.2, 0.9), "solver": "saga", "cv": 3}),
    ],
)
def test_cross_validated_logistic(classes, parameters, sample, rng):
    x, y = sample(classes, rows=150)
    weights = rng.uniform(0.5, 2, len(y))
    parameters = parameters | {"Cs": [0.03, 0.3, 3]}
    ours = ogive.LogisticRegressionCV(**parameters).fit(x, y, weights)
    theirs = linear_model.LogisticRegressionCV(**parameters, **TIGHT | {"tol": 1e-8})
    assert_same_weights(ours, theirs.fit(x, y, weights), 1e-3)
    for name in ("C_", "scores_", "coefs_paths_"):
        own, other = (getattr(model, name) for model in (ours, theirs))
        if isinstance(own, dict):
            own, other = np.array(list(own.values())), np.array(list(other.values()))
        assert own == pytest.approx(other, abs=1e-3), name
    assert ours.score(x, y) == pytest.approx(theirs.score(x, y), abs=1e-3)


def test_a_fold_may_lack_a_class(sample):
    x, y = sample(2, rows=60)
    y[0] = 2
    model = ogive.LogisticRegressionCV(Cs=3, cv=KFold(3)).fit(x, y)
    assert model.coef_.shape == (3, 5)
    assert model.scores_[0][0].max() <= 19 / 20


def test_warm_start_begins_at_the_last_fit(sample):
    x, y = sample(3)
    model = ogive.LogisticRegression(warm_start=True).fit(x, y)
    optimum = model.fit_summary_.objective
    assert model.fit_summary_.trace[0].objective > optimum + 1
    assert model.fit(x, y).fit_summary_.trace[0].objective == pytest.approx(optimum)


@pytest.mark.parametrize("classes", [2, 3])
def test_predictions_follow_weights_that_are_changed_by_hand(classes, rng):
    x = sparse.random_array((200, 400), density=0.02, rng=rng, format="csr")
    model = ogive.LogisticRegression().fit(x, np.arange(200) % classes)
    model.coef_[:, ::2] = 0.5
    model.intercept_ = model.intercept_ + 1
    expected = (x @ model.coef_.T + model.intercept_).squeeze()
    assert model.decision_function(x) == pytest.approx(expected)
    assert model.decision_function(x[3:5]) == pytest.approx(expected[3:5])
    assert model.sparsify().decision_function(x) == pytest.approx(expected)
