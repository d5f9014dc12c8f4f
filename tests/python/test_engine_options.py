"""What the engine does beyond scikit-learn."""

import numpy as np
import ogive
import pytest
from scipy import optimize, special, stats
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import PredefinedSplit, cross_val_score


def test_offsets_fractions_bounds_and_strengths_together(sample, rng):
    x, _ = sample()
    offset, shares = rng.normal(size=300), special.expit(x[:, 0] - x[:, 1] + x[:, 2])
    strengths, upper = np.array([0, 1, 50, 1, 1]), [0.4, 9, 9, 9, 9]

    def objective(w):
        score = x @ w[:-1] + w[-1] + offset
        return np.sum(np.logaddexp(0, score) - shares * score) + strengths @ w[:-1] ** 2 / 2

    bounds = [(-0.3, limit) for limit in upper] + [(None, None)]
    best = optimize.minimize(objective, np.zeros(6), bounds=bounds, tol=1e-14).x
    options = {"fractional_labels": True, "strength": strengths, "lower": -0.3, "upper": upper}
    model = ogive.LogisticRegression(options=options).fit(x, shares, offset=offset)
    assert np.append(model.coef_, model.intercept_) == pytest.approx(best, abs=1e-4)
    assert model.decision_function(x, offset) == pytest.approx(model.decision_function(x) + offset)
    assert "Test" in model.summary(x, shares)


def test_options_name_terms_and_classes(customers, sample):
    options = {"upper": {"age": 0.01, "plan": 0}}
    model = ogive.LogisticRegression(options=options).fit(*customers)
    assert model.coef_[0, 0] == 0.01
    assert model.coef_[0, 3:].max() == 0
    frame, y = customers
    assert ogive.LogisticRegression(options={"upper": {"age": 0}}).fit(frame[["age"]], y).coef_ == 0
    x, y = sample(3)
    model = ogive.LogisticRegression(options={"reference_class": "b"})
    assert model.fit(x, np.array(["a", "b", "c"])[y]).coef_.any(axis=1).tolist() == [1, 0, 1]
    assert "reference b" in model.summary()


def test_standardize_makes_units_irrelevant(sample):
    x, y = sample()
    theirs = linear_model.LogisticRegression(C=0.01, tol=1e-10).fit(x / x.std(axis=0), y)
    ours = ogive.LogisticRegression(C=0.01, standardize=True).fit(x, y)
    assert ours.coef_ * x.std(axis=0) == pytest.approx(theirs.coef_, abs=1e-6)


@pytest.mark.parametrize(
    "method", "gradient stochastic momentum cg newton irls newton-cg lbfgs coordinate".split()
)
def test_each_method_runs_and_agrees(method, sample):
    x, y = sample()
    summary = ogive.LogisticRegression(method=method).fit(x, y).fit_summary_
    assert summary.solver == method
    assert summary.objective == pytest.approx(
        ogive.LogisticRegression().fit(x, y).fit_summary_.objective
    )


def test_a_path_holds_the_fits_of_its_strengths(sample, rng):
    x, y = sample(0)
    weights = rng.uniform(1, 3, len(y))
    path = ogive.Lasso().fit_path(x, y, weights, c_count=5)
    assert len(path) == 5
    assert not path[0].coef_.any()
    for model in path:
        expected = linear_model.Lasso(model.alpha, tol=1e-12).fit(x, y, weights)
        assert model.coef_ == pytest.approx(expected.coef_, abs=1e-6)


def test_cross_validation_with_given_folds(sample):
    x, y = sample(0)
    folds, c_values = np.arange(300) % 3, [0.001, 0.1, 10]
    found = ogive.Ridge().cross_validate(x, y, folds=folds, c_values=c_values)
    how = {"cv": PredefinedSplit(folds), "scoring": "neg_mean_squared_error"}
    expected = [-cross_val_score(linear_model.Ridge(1 / c), x, y, **how).mean() for c in c_values]
    assert found.losses == pytest.approx(expected)
    assert found.model.alpha == pytest.approx(1 / c_values[np.argmin(expected)])


def test_models_from_given_weights():
    model = ogive.LogisticRegression.from_weights([-1, 1.5], 3, ["no", "yes"])
    assert model.decision_function([[3, 2]]) == 3
    assert model.predict([[3, 2], [3, 0]]).tolist() == ["yes", "no"]
    far = ogive.LogisticRegression.from_weights(np.zeros((3, 1)), [-1000, -1001, -1002])
    assert far.predict_proba([[0]])[0] == pytest.approx([0.665241, 0.244728, 0.090031], abs=1e-6)
    assert ogive.Ridge.from_weights([2.3], 0.8).predict([[2]]) == pytest.approx([5.4])
    with pytest.raises(ValueError, match="3 classes"):
        ogive.LogisticRegression.from_weights([1], 0, [1, 2, 3])


def test_progress_is_shown_and_a_callback_can_stop_the_fit(sample, capsys):
    model = ogive.LogisticRegression(verbose=1).fit(*sample())
    first, *_, last = capsys.readouterr().out.splitlines()
    assert f"objective {model.fit_summary_.trace[0].objective:.12g}" in first
    assert model.fit_summary_.reason in last
    model = ogive.LogisticRegression(options={"on_iteration": lambda step: step.iteration < 1})
    with pytest.warns(ConvergenceWarning):
        assert model.fit(*sample()).fit_summary_.stop == "cancelled"


def test_maximize(rng):
    found = ogive.maximize(lambda p: (1 - optimize.rosen(p), -optimize.rosen_der(p)), [-1.2, 1])
    assert (*found.point, found.value) == pytest.approx((1, 1, 1), abs=1e-4)
    values = rng.normal(size=200_000)

    def shard(first, end, point):
        errors = values[first:end] - point
        return -errors @ errors / 2, [errors.sum()]

    found = ogive.maximize(lambda p: (-p @ p * 500, -p * 1000), [5], shard=shard, rows=len(values))
    assert found.point == pytest.approx([values.sum() / (len(values) + 1000)])
    with pytest.raises(ZeroDivisionError):
        ogive.maximize(None, [0], shard=lambda *_: 1 / 0, rows=1_000_000)
    with pytest.raises(ValueError, match="gradient has 1 entries"):
        ogive.maximize(lambda p: (0, [0]), [0, 0])


def test_estimates():
    found = ogive.estimate([1, 1, 0, np.nan], "bernoulli", concentration=(2, 3), level=0.9)
    assert found["p"][2:] == pytest.approx((2 / 3, 1 / 2, 1 / 2, *stats.beta.interval(0.9, 4, 4)))
    assert found.missing_weight == 1
    assert found.sample_posterior(4000).std() == pytest.approx(stats.beta.std(4, 4), rel=0.05)
    colours = ogive.estimate(["red", "blue", "red"], "categorical").update(["green"])
    assert colours["p", "red"].maximum_likelihood == 0.5
    assert set(colours.sample(100)) == {"red", "green", "blue"}
    both = ogive.estimate([1, 2]).merge(ogive.estimate([6], sample_weight=[2]))
    assert both["mean"].maximum_likelihood == 3.75
