"""The manual's tables of equivalents, and what it says of concavity."""

import json

import numpy as np
import ogive
import pandas as pd
import pytest
from desk import Desk
from pages import table
from scipy.special import expit, log_expit
from sklearn import discriminant_analysis, linear_model, naive_bayes
from sklearn.preprocessing import PolynomialFeatures


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("claims"))


@pytest.mark.parametrize("row", table("liblinear.md", "| `liblinear-train`"), ids=lambda r: r[0])
def test_liblinears_flags(desk, row):
    theirs, ours, _ = row
    desk(f"head -n 150 train.svm >few.svm; liblinear-train -q -e 1e-9 {theirs} few.svm model")
    head, body = (desk.folder / "model").read_text().split("\nw\n")
    fields = dict(line.split(" ", 1) for line in head.splitlines())
    weights = np.array(body.split(), float) * (-1 if fields.get("label") == "-1 1" else 1)
    if (bias := float(fields["bias"])) > 0:
        weights = np.r_[bias * weights[-1], weights[:-1]]
    found = json.loads(desk(f"ogive train few.svm {ours} --json"))["coefficients"][0]
    assert found == pytest.approx(weights, abs=1e-4)


@pytest.mark.parametrize("row", table("scikit-learn.md", "| Estimator |"), ids=lambda r: r[0])
def test_scikit_learns_estimators(desk, row):
    rng = np.random.default_rng(0)
    # One scale for all columns, since the two variance floors differ otherwise.
    x = rng.permuted(np.tile(rng.poisson(2, 200).clip(max=4), (3, 1)), axis=1).T
    y = (x @ [1, -1, 0.1] + rng.logistic(size=200) > 0.5).astype(int)
    pd.DataFrame(x, columns=list("abc")).assign(y=y).to_csv(desk.folder / "counts.csv", index=False)
    names = vars(linear_model) | vars(naive_bayes) | vars(discriminant_analysis) | {"n": len(y)}
    model = eval(row[0], names)
    if isinstance(model, linear_model.LogisticRegression):
        model.set_params(solver="saga", max_iter=10_000, random_state=0)
    if row[0].startswith(("Logistic", "Lasso", "ElasticNet")):
        model.set_params(tol=1e-10)
    expected = getattr(model.fit(x, y), "predict_proba", model.predict)(x).reshape(len(y), -1)
    plain = "--no-standardize" * ("-C" in row[1])
    desk(f"ogive train counts.csv --label y {row[1]} {plain} -o m.json")
    desk("ogive predict m.json counts.csv -o p.csv")
    found = pd.read_csv(desk.folder / "p.csv")
    assert found.iloc[:, -1].to_numpy() == pytest.approx(expected[:, -1], abs=1e-6)


def test_firths_objective_can_have_two_peaks():
    x, y = np.array([1.0] * 20 + [1000, -1])[:, None], np.array([1] * 21 + [0])
    w = np.geomspace(1e-5, 10, 20_000)
    information = (x**2 * expit(x * w) * expit(-x * w)).sum(axis=0)
    value = log_expit(abs(x) * w).sum(axis=0) + np.log(information) / 2
    peaks = w[1:-1][(value[1:-1] > value[2:]) & (value[1:-1] > value[:-2])]
    assert (round(peaks[0], 4), round(peaks[1], 2), len(peaks)) == (0.0011, 3.76, 2)
    found = ogive.LogisticRegression("firth", fit_intercept=False).fit(x, y).coef_[0, 0]
    assert found == pytest.approx(w[value.argmax()], rel=1e-3)


@pytest.mark.parametrize("shared", [False, True])
def test_a_discriminative_gaussian_fit_is_logistic_regression(shared):
    rng = np.random.default_rng(1)
    x = rng.uniform(-2, 2, (400, 2))
    y = x[:, 0] - x[:, 1] ** 2 / 2 + rng.logistic(size=400) > 0
    terms = PolynomialFeatures(1 if shared else 2, include_bias=False).fit_transform(x)
    usual = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    bayes = ogive.GaussianBayes(shared=shared, options={"discriminative": True}).fit(x, y)
    expected = usual.fit(terms, y).predict_proba(terms)
    assert bayes.predict_proba(x) == pytest.approx(expected, abs=1e-3)
