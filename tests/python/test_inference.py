"""Standard errors, tests and intervals, against statsmodels and against their definitions."""

import gc
import pickle

import numpy as np
import ogive
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from ogive import Lasso, LinearRegression, LogisticRegression, Ridge
from scipy import sparse, stats
from scipy.optimize import minimize
from scipy.special import expit, softmax

TIGHT = {"disp": 0, "tol": 1e-13}
LAYOUTS = [np.asarray, np.asfortranarray, sparse.csr_array]


def plain(**options):
    return LogisticRegression(C=np.inf, **options)


def ones(x):
    return np.c_[np.ones(len(x)), x]


def kinds(rng, rows, linear):
    groups = rng.integers(25, size=rows) * 7 - 30
    return [
        ({}, {}),
        ({"errors": "robust"}, {"cov_type": "HC1" if linear else "HC0"}),
        ({"cluster": groups}, {"cov_type": "cluster", "cov_kwds": {"groups": groups + 30}}),
    ]


def assert_same_table(found, expected, rows=slice(None)):
    limits = np.reshape(expected.conf_int(), (-1, len(found.terms), 2))
    assert_allclose(found.lower[rows], limits[..., 0], rtol=1e-7)
    assert_allclose(found.upper[rows], limits[..., 1], rtol=1e-7)
    names = {"standard_errors": "bse", "statistics": "tvalues", "p_values": "pvalues"}
    for ours, theirs in names.items():
        assert_allclose(
            getattr(found, ours)[rows], np.atleast_2d(getattr(expected, theirs).T), rtol=1e-6
        )
    fit = found.goodness[0]
    figures = [fit["log_likelihood"], fit["aic"], fit["bic"]]
    assert_allclose(figures, [expected.llf, expected.aic, expected.bic], rtol=1e-10)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_classes_match_statsmodels(sample, rng, layout):
    x, y = sample()
    model = plain().fit(layout(x), y)
    for ours, theirs in kinds(rng, len(y), linear=False):
        found, expected = model.infer(**ours), sm.Logit(y, ones(x)).fit(**TIGHT, **theirs)
        assert_same_table(found, expected)
        assert_allclose(found.covariance, expected.cov_params(), rtol=1e-7)
        assert_allclose(found.odds_ratios[0], np.exp(expected.params))
        assert found.goodness[0]["r_squared"] == pytest.approx(expected.prsquared)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_four_classes_match_statsmodels(sample, rng, layout):
    x, y = sample(classes=4, columns=3)
    model = plain(options={"reference_class": 0}).fit(layout(x), y)
    for ours, theirs in kinds(rng, len(y), linear=False):
        found = model.infer(**ours)
        assert_same_table(found, sm.MNLogit(y, ones(x)).fit(**TIGHT, **theirs), slice(1, None))
        assert np.isnan(found.standard_errors[0]).all()
    assert "Log-odds of 0 against 3" in plain().fit(x, y).summary()


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_least_squares_matches_statsmodels(sample, rng, layout, intercept):
    x, y = sample(classes=0)
    targets = np.c_[y, y * x[:, 0]]
    model = LinearRegression(fit_intercept=intercept).fit(layout(x), targets)
    design = ones(x) if intercept else x
    for ours, theirs in kinds(rng, len(y), linear=True):
        found = model.infer(**ours)
        first, second = (sm.OLS(own, design).fit(use_t=True, **theirs) for own in targets.T)
        assert_same_table(found, first, slice(0, 1))
        assert_allclose(found.standard_errors[1], second.bse, rtol=1e-9)
        fit = found.goodness[1]
        assert_allclose(
            [fit["r_squared"], fit["adjusted_r_squared"], fit["residual_sd"] ** 2],
            [second.rsquared, second.rsquared_adj, second.scale],
        )


def test_robust_errors_keep_their_digits_on_nearly_dependent_columns(rng):
    t = rng.uniform(10, 11, 200)
    y = np.sin(3 * t) + rng.normal(size=200) * (t - 10)
    powers = np.arange(1, 5)
    found = LinearRegression().fit(t[:, None] ** powers, y).infer(errors="robust")
    # The highest power has the same coefficient about any origin.
    expected = sm.OLS(y, ones((t[:, None] - 10.5) ** powers)).fit(cov_type="HC1")
    assert found.standard_errors[0, -1] == pytest.approx(expected.bse[-1], rel=1e-7)


def test_more_clusters_than_one_pass_holds(rng):
    x = sparse.random_array((30_000, 300), density=0.01, rng=rng, format="csr")
    y = x @ rng.normal(size=300) + rng.normal(size=30_000)
    model = LinearRegression().fit(x, y)
    # With a cluster for each row, the two corrections are the same.
    alone = model.infer(cluster=rng.normal(size=30_000)).standard_errors
    assert_allclose(alone, model.infer(errors="robust").standard_errors, rtol=1e-9)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_row_weights_are_frequencies(sample, rng, classes):
    x, y = sample(classes)
    counts, groups = rng.integers(4, size=len(y)), rng.choice(list("abcdefgh"), len(y))
    counts[groups == "h"] = 0
    rows = np.repeat(np.arange(len(y)), counts)
    make = plain if classes else LinearRegression
    weighted, repeated = make().fit(x, y, counts), make().fit(x[rows], y[rows])
    for errors in ("classical", "robust", "clustered"):
        own = groups if errors == "clustered" else None
        found = weighted.infer(errors=errors, cluster=own)
        expected = repeated.infer(errors=errors, cluster=None if own is None else own[rows])
        assert_allclose(found.upper, expected.upper, rtol=1e-8)
        assert found.goodness[0] == pytest.approx(expected.goodness[0])


def test_class_weights_imply_robust_errors(sample):
    x, y = sample()
    model = plain(class_weight={0: 1, 1: 5}).fit(x, y)
    assert "robust" in model.summary()
    p, weights, z = model.predict_proba(x)[:, 1], np.where(y == 1, 5, 1), ones(x)
    bread = np.linalg.inv(z.T * (weights * p * (1 - p)) @ z)
    expected = bread @ (z.T * (weights * (y - p)) ** 2 @ z) @ bread
    assert_allclose(model.infer().covariance, expected, rtol=1e-8)
    with pytest.raises(ValueError, match="not frequencies"):
        model.infer(errors="classical")


def test_offsets_and_fractions_match_a_binomial_glm(sample, rng):
    x, _ = sample(rows=60, columns=2)
    trials, offset = rng.integers(1, 9, 60), rng.normal(size=60)
    wins = rng.binomial(trials, expit(x[:, 0] - 1 + offset))
    family = sm.families.Binomial()
    expected = sm.GLM(np.c_[wins, trials - wins], ones(x), family, offset).fit(tol=1e-14)
    found = plain(options={"fractional_labels": True}).fit(x, wins / trials, trials, offset).infer()
    assert_allclose(found.standard_errors[0], expected.bse, rtol=1e-6)
    assert found.goodness[0]["deviance"] == pytest.approx(expected.deviance)
    assert found.goodness[0]["null_deviance"] == pytest.approx(expected.null_deviance)


def test_each_category_is_tested(customers):
    frame, churned = customers
    frame = frame.fillna(5)
    data = frame.assign(y=1.0 * (churned == "yes"))
    full, rest = (smf.logit(f"y ~ age + spend {more}", data).fit(**TIGHT) for more in ("+plan", ""))
    model = plain().fit(frame, churned)
    (test,) = model.infer().tests
    ratio = 2 * (full.llf - rest.llf)
    assert (test["column"], test["kind"], test["degrees_of_freedom"]) == (
        "plan",
        "likelihood-ratio",
        2,
    )
    assert_allclose([test["statistic"], test["p_value"]], [ratio, stats.chi2.sf(ratio, 2)], 1e-6)

    (test,) = model.infer(errors="robust").tests
    robust = smf.logit("y ~ plan + age + spend", data).fit(**TIGHT, cov_type="HC0")
    assert test["kind"] == "wald"
    assert test["p_value"] == pytest.approx(robust.wald_test(np.eye(5)[1:3], scalar=True).pvalue)

    (test,) = LinearRegression().fit(frame, data["y"]).infer().tests
    full, rest = (smf.ols(f"y ~ age + spend {more}", data).fit() for more in ("+plan", ""))
    assert_allclose([test["statistic"], test["p_value"]], full.compare_f_test(rest)[:2])


@pytest.mark.parametrize("classes", [2, 3])
def test_a_prior_gives_the_laplace_approximation(sample, classes):
    x, y = sample(classes, rows=40, columns=2)
    model = LogisticRegression(C=0.5).fit(x, y)
    found, p, z = model.infer(), model.predict_proba(x), ones(x)
    curvatures = p[:, :, None] * (np.eye(classes) - p[:, None, :])
    curvatures = curvatures[:, 1:, 1:] if classes == 2 else curvatures
    outputs = curvatures.shape[1]
    information = np.einsum("ikl,ia,ib->kalb", curvatures, z, z).reshape(3 * outputs, -1)
    expected = np.linalg.pinv(information + np.diag([0, 2, 2] * outputs), 1e-12)
    if classes > 2:
        less_mean = np.kron(np.eye(3) - 1 / 3, np.eye(3))
        expected = less_mean @ expected @ less_mean
    assert found.posterior
    assert np.isnan(found.p_values).all()
    assert_allclose(found.covariance, expected, rtol=1e-7)
    fit = found.goodness[0]
    assert fit["aic"] - fit["deviance"] == pytest.approx(2 * np.trace(expected @ information))
    assert "Posterior SD" in model.summary()
    assert "credible" in model.summary()


def test_levels_under_a_prior_are_measured_from_their_mean(customers):
    frame, churned = customers
    plans = frame[["plan"]].mask(frame[["plan"]] == "pro", "plus")
    weak = LogisticRegression(C=1e8).fit(plans, churned).infer()
    # The variance of a log-odds is the sum of its counts' inverses, and each figure is half of the
    # sum or the difference of two.
    half = np.sqrt((1 / pd.crosstab(plans["plan"], churned)).to_numpy().sum()) / 2
    assert_allclose(weak.standard_errors[0], [half] * 3, rtol=1e-5)


def test_ridge_measures_the_noise_by_its_effective_parameters(sample):
    x, y = sample(classes=0, rows=30)
    model, z = Ridge(9.0).fit(x, y), ones(x)
    inverse = np.linalg.inv(z.T @ z + np.diag([0] + [9] * 5))
    noise = np.sum((y - model.predict(x)) ** 2) / (30 - np.trace(z @ inverse @ z.T))
    assert_allclose(model.infer().covariance, noise * inverse, rtol=1e-8)


@pytest.mark.parametrize("c", [1, np.inf])
@pytest.mark.parametrize("columns", [20, 80])
def test_a_fit_that_reports_errors_goes_on_to_full_precision(sample, columns, c):
    x, y = sample(rows=60_000, columns=columns)
    model = LogisticRegression(C=c, options={"errors": "classical"}).fit(x, y)
    exact = LogisticRegression(C=c, method="newton", tol=1e-15).fit(x, y)
    assert_allclose(model.coef_, exact.coef_, atol=1e-8)
    assert_allclose(model.infer().standard_errors, exact.infer().standard_errors, rtol=1e-5)


def test_a_level_of_three_rows_in_a_million_is_fitted_in_any_order(rng):
    y = (np.arange(1_000_000) >= 700_000).astype(np.uint8)
    x = np.zeros((len(y), 2), np.float32)
    x[::2, 0] = 1
    x[[1, 3, -1], 1] = 1
    order = rng.permutation(len(y))
    fits = [
        plain(options={"errors": "classical"}).fit(*rows) for rows in ((x, y), (x[order], y[order]))
    ]
    for fit in fits:
        # One of the three is positive, against 149,999 of the other 499,997 odd rows.
        assert fit.coef_[0, 1] == pytest.approx(np.log(349_998 / 149_999 / 2), abs=1e-6)
        assert fit.infer().standard_errors[0, 2] == pytest.approx(np.sqrt(1.5), rel=1e-3)
    assert fits[0].fit_summary_.passes <= fits[1].fit_summary_.passes + 3


def test_intervals_for_new_rows(sample):
    x, y = sample(classes=0)
    model = LinearRegression().fit(x + 1e9, y)
    expected = sm.OLS(y, ones(x)).fit().get_prediction(ones(x[:9]))
    for kind in ("confidence", "prediction"):
        limits = model.predict_interval(x[:9] + 1e9, kind=kind, level=0.9)
        assert_allclose(np.transpose(limits), expected.conf_int(kind[0] == "p", 0.1), atol=1e-5)

    x, y = sample()
    expected = sm.GLM(y, ones(x), sm.families.Binomial()).fit(tol=1e-14).get_prediction(ones(x))
    model = plain().fit(x, y)
    for layout in LAYOUTS:
        lower, upper = model.predict_interval(layout(x))
        assert_allclose(np.c_[lower[:, 1], upper[:, 1]], expected.conf_int(), rtol=1e-6)
        assert_allclose(lower[:, 0], 1 - upper[:, 1], atol=1e-12)
    with pytest.raises(ValueError, match="no prediction intervals"):
        model.predict_interval(x, kind="prediction")


def test_95_percent_intervals_cover_95_percent_of_the_time():
    rng = np.random.default_rng(0)
    hits = {}

    def count(name, limits, truth):
        hits.setdefault(name, []).append(np.mean((limits[0] <= truth) & (truth <= limits[1])))

    def cover(name, model, truth, **how):
        found = model.infer(**how)
        count(name, (found.lower[: len(truth)], found.upper[: len(truth)]), truth)

    line, scores = np.array([[0.5, 1, -1]]), np.array([[0.3, 1, 0], [0, -0.5, 0.5], [0, 0, 0]])
    groups = np.arange(400) // 5
    for _ in range(200):
        x, noise = rng.normal(size=(400, 2)), rng.normal(size=400)
        mean = ones(x) @ line[0]
        few = LinearRegression().fit(x[:8], (mean + noise)[:8])
        cover("eight rows", few, line)
        count("new rows", few.predict_interval(x[8:], kind="prediction"), (mean + noise)[8:])
        uneven = LinearRegression().fit(x, mean + noise * x[:, 0])
        cover("robust", uneven, line, errors="robust")
        cover("wrongly classical", uneven, line, errors="classical")
        shared = LinearRegression().fit(x, mean + noise[groups])
        cover("clustered", shared, line, cluster=groups)
        cover("logistic", plain().fit(x, mean + rng.logistic(size=400) > 0), line)
        three = plain().fit(x, np.argmax(ones(x) @ scores.T + rng.gumbel(size=(400, 3)), axis=1))
        cover("three classes", three, scores[:2])
        count("probabilities", three.predict_interval(x), softmax(ones(x) @ scores.T, axis=1))
        drawn = 0.5 * rng.normal(size=(1, 2))
        y = x[:30] @ drawn[0] + rng.logistic(size=30) > 0
        cover("credible", LogisticRegression(C=0.25, fit_intercept=False).fit(x[:30], y), drawn)
    shares = {name: np.mean(own) for name, own in hits.items()}
    assert shares.pop("wrongly classical") < 0.9
    assert shares == pytest.approx(dict.fromkeys(shares, 0.95), abs=0.025)


@pytest.mark.parametrize("classes", [2, 3])
def test_firth_maximises_the_penalised_likelihood(rng, classes):
    x, counts = rng.normal(size=(25, 2)), rng.integers(1, 3, 25)
    y = np.digitize(x[:, 0], [0, 0.6][: classes - 1])
    z = ones(x)

    def penalised_loss(flat):
        p = softmax(z @ np.c_[flat.reshape(-1, 3).T, np.zeros(3)], axis=1)
        curvatures = p[:, :-1, None] * (np.eye(classes - 1) - p[:, None, :-1])
        information = np.einsum("i,ikl,ia,ib->kalb", counts, curvatures, z, z)
        penalty = np.linalg.slogdet(information.reshape(len(flat), -1))[1] / 2
        return -counts @ np.log(p[np.arange(25), y]) - penalty

    expected = minimize(penalised_loss, np.zeros(3 * classes - 3), jac="3-point", tol=1e-9)
    for features in (x, sparse.csr_array(x), np.c_[x, x[:, 1]]):
        model = LogisticRegression("firth").fit(features, y, counts)
        found = model.infer().estimates[:, :3]
        assert_allclose(-found if classes == 2 else found[:-1], expected.x.reshape(-1, 3), 1e-4)
        assert model.fit_summary_.objective == pytest.approx(expected.fun, abs=1e-9)


def test_an_outlier_does_not_hold_firth_in_a_local_optimum():
    x, y = np.array([1.0] * 20 + [1000, -1]), np.array([1] * 21 + [0])
    weights = np.arange(0, 8, 1e-4)
    scores = np.outer(weights, x)
    information = np.exp(-np.logaddexp(0, scores) - np.logaddexp(0, -scores)) @ x**2
    values = np.logaddexp(0, (1 - 2 * y) * scores).sum(axis=1) - np.log(information) / 2
    model = LogisticRegression("firth", fit_intercept=False).fit(x[:, None], y)
    assert model.coef_[0, 0] == pytest.approx(weights[values.argmin()], abs=1e-4)


def test_invalid_errors_are_withheld(sample):
    x, y = sample(classes=0)
    for model, why in [(Lasso(0.01), "L1"), (LinearRegression(positive=True), "bounds")]:
        assert why in model.fit(x, y).summary()
        assert "Estimate" not in model.summary()
        with pytest.raises(ValueError, match=why):
            model.infer()
    assert "no more rows than terms" in LinearRegression().fit(x[:6], y[:6]).summary()
    model = LinearRegression().fit(x, y)
    with pytest.raises(ValueError, match="two clusters"):
        model.infer(cluster=np.zeros(len(y)))
    with pytest.raises(ValueError, match="row 3"):
        model.infer(cluster=np.where(np.arange(len(y)) == 3, np.nan, 1))
    with pytest.raises(ValueError, match="missing"):
        model.infer(cluster=pd.Series([None, "a", "b"] * 100, dtype="string"))
    with pytest.raises(ValueError, match="no longer those"):
        model.infer(x[1:], y[1:])
    assert "Std. error" in model.summary()
    model.coef_[0] += 1
    assert "Std. error" not in model.summary()


def test_errors_wait_until_they_are_needed(sample, tmp_path):
    x, y = sample(rows=20_000)
    frame = pd.DataFrame(x, columns=list("abcde"))
    model = plain().fit(frame[["a", "b", "c"]], pd.Series(y))
    gc.collect()
    lost = pickle.loads(pickle.dumps(model))
    assert "Std. error" in lost.summary()
    with pytest.raises(ValueError, match=r"infer\(X, y\)"):
        lost.infer(errors="robust")
    assert_allclose(lost.infer(frame[["a", "b", "c"]], y).upper, model.infer().upper)
    model.infer(errors="robust")
    model.save(tmp_path / "model.json")
    loaded = ogive.load(tmp_path / "model.json")
    assert loaded.infer().errors == "robust"
    rows = frame[["a", "b", "c"]][:5]
    assert np.array_equal(loaded.predict_interval(rows), model.predict_interval(rows))
