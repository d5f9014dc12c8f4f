"""Every solver on public data, and least squares on NIST's reference problems."""

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression

SOLVERS = "gradient stochastic momentum cg newton irls newton-cg lbfgs coordinate".split()
NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{number}" for number in range(1, 6)]


@pytest.mark.parametrize("name", ["libsvm/a9a.gz", "tables/higgs.train.tsv.gz"])
def test_every_solver_converges_with_default_settings(ogive, public_data, name):
    path = public_data / name
    if name.startswith("libsvm"):
        x, y = load_svmlight_file(path)
        x, options = x.toarray(), []
    else:
        table = np.loadtxt(path)
        x, y, options = table[:, 1:], table[:, 0], ["--label", 1, "--no-standardize"]

    def objective(intercept, weights):
        margins = np.where(y > 0, 1, -1) * (intercept + x @ weights)
        return np.logaddexp(0, -margins).sum() + weights @ weights / 2

    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(x, y)
    optimum = objective(peer.intercept_[0], peer.coef_[0])
    for solver in SOLVERS:
        result = ogive.json("train", path, *options, "--solver", solver)
        intercept, *weights = result["coefficients"][0]
        assert result["fit"]["converged"], solver
        assert objective(intercept, np.array(weights)) == pytest.approx(optimum, rel=1e-6), solver


@pytest.mark.parametrize("name", NIST)
def test_least_squares_is_as_accurate_as_lapack(ogive, public_data, name):
    certified = pd.read_csv(public_data / "reference/certified.csv", dtype=str)
    expected = np.array([float(text) for text in certified[certified.dataset == name].estimate])
    table = np.genfromtxt(public_data / f"reference/{name}.csv", delimiter=",", names=True)
    intercept = not name.startswith("NoInt")
    count = len(expected) - intercept
    if name == "Longley":
        columns = {f"x{k}": table[f"x{k}"] for k in range(1, count + 1)}
    else:
        powers = np.vander(table["x"], count + 1, increasing=True)
        columns = {f"x{k}": powers[:, k] for k in range(1, count + 1)}

    design = np.column_stack([np.ones(len(table))] * intercept + list(columns.values()))
    q, r = scipy.linalg.qr(design, mode="economic")
    lapack = scipy.linalg.solve_triangular(r, q.T @ table["y"])
    data = ogive.table(y=table["y"].tolist(), **{k: v.tolist() for k, v in columns.items()})
    options = [] if intercept else ["--no-intercept"]
    result = ogive.json("train", data, "--label", "y", "--model", "linear", *options)
    found = np.array(result["coefficients"][0][-len(expected) :])

    def digits(estimates):
        return -np.log10(max(np.abs(estimates / expected - 1).max(), 1e-15))

    assert digits(found) >= digits(lapack) - 0.5
