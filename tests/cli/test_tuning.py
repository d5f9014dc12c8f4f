"""Warm starts, paths, cross-validation and the comparison of solvers."""

import numpy as np
import pytest

SOLVERS = "auto gradient stochastic momentum cg newton irls newton-cg lbfgs coordinate".split()


def test_an_unfinished_fit_can_be_continued(ogive, churn):
    slow = ("--solver", "gradient", "--step", 1e-8, "--max-iter", 2)
    assert "unfinished" in ogive.error("train", *churn, *slow, "-o", "model.json", status=3)
    assert "did not converge" in ogive("predict", "model.json", churn[0]).stderr
    done = ogive.json("train", *churn, "--warm-start", "model.json", "-o", "model.json")
    assert done["fit"]["objective"] == pytest.approx(
        ogive.json("train", *churn)["fit"]["objective"]
    )


def test_a_warm_start_matches_terms_by_name(ogive, churn):
    def weights(result):
        return dict(zip(result["terms"], result["coefficients"][0], strict=True))

    first = weights(ogive.json("train", *churn, "--ignore", "plan", "-o", "model.json"))
    still = ("--solver", "gradient", "--step", 1e-15, "--max-iter", 1)
    second = ogive.json("train", *churn, "--warm-start", "model.json", *still, status=3)
    assert weights(second) == pytest.approx(dict.fromkeys(second["terms"], 0) | first, abs=1e-9)
    other = ("--label", "plan", "--warm-start", "model.json")
    assert "other classes" in ogive.error("train", churn[0], *other)


def test_a_column_stands_for_all_its_levels(ogive, churn):
    result = ogive.json(
        "train", *churn, "--lower", "plan=0,plan=family=0.25", "--upper", "plan=0.25"
    )
    weights = dict(zip(result["terms"], result["coefficients"][0], strict=True))
    assert (weights["plan=family"], weights["plan=yearly"]) == pytest.approx((0.25, 0), abs=1e-12)
    assert '"months"' in ogive.error("train", *churn, "--lower", "moths=0", status=2)
    assert '"months"' in ogive.error("train", *churn, "--lower=*=1", "--upper=months=0", status=2)


def test_each_point_of_a_path_is_the_fit_with_that_c(ogive, churn):
    options = (*churn, "--prior", "laplace", "--test", churn[0])
    path = ogive.json("train", *options, "--path", "--c-values", "1e-4,0.01,1")["path"]
    assert [point["C"] for point in path] == [1e-4, 0.01, 1]
    assert path[0]["nonzero"] == 0
    for point in path:
        alone = ogive.json("train", *options, "-C", point["C"])
        assert point["fit"]["objective"] == pytest.approx(alone["fit"]["objective"], rel=2e-6)
        assert point["test"]["nll"] == pytest.approx(alone["test"]["nll"], rel=1e-3)
    assert "Regularization path" in ogive("train", *options, "--path").stdout


@pytest.mark.parametrize("prior", ["--prior none", "-C 0.5", "--c-values 0.001,0.5,10"])
def test_leaving_one_out_matches_the_hat_matrix(ogive, prior):
    random = np.random.default_rng(1)
    x = np.column_stack([np.ones(12), random.normal(size=(12, 2))])
    y = x @ [1, 0.5, 0] + random.normal(size=12)
    data = ogive.table(a=x[:, 1], b=x[:, 2], y=y)
    options = ("--label", "y", "--model", "linear", "--no-standardize", "--cv", 12)
    found = ogive.json("train", data, *options, *prior.split())["cv"]
    for tried in found["tried"]:
        penalty = np.diag([0, 1, 1]) / (tried["C"] or np.inf)
        hat = x @ np.linalg.solve(x.T @ x + penalty, x.T)
        assert tried["mse"] == pytest.approx(np.mean(((y - hat @ y) / (1 - hat.diagonal())) ** 2))
    assert found["mse"] == min(tried["mse"] for tried in found["tried"])


def test_cross_validation_refits_with_the_chosen_c(ogive, churn):
    result = ogive.json("train", *churn, "--cv", 5)
    chosen = result["cv"]
    assert chosen["nll"] == min(tried["nll"] for tried in chosen["tried"])
    assert result["train"]["nll"] < chosen["nll"] < result["train"]["nll"] + 0.01
    assert result["options"]["C"] == chosen["C"]
    alone = ogive.json("train", *churn, "-C", chosen["C"])
    assert result["fit"]["objective"] == pytest.approx(alone["fit"]["objective"], rel=2e-6)
    assert "<- chosen" in ogive("train", *churn, "--cv", 5).stdout


def test_every_solver_reaches_the_same_optimum(ogive, churn):
    runs = ogive.json("compare", *churn, "--solvers")["solvers"]
    assert [run["name"] for run in runs] == SOLVERS
    best = min(run["objective"] for run in runs)
    for run in runs:
        assert run["converged"], run
        assert run["gap"] == run["objective"] - best
        assert run["gap"] < 1e-6 * best


def test_an_unsuitable_solver_says_why(ogive, churn):
    options = (*churn, "--prior", "laplace")
    lines = ogive("compare", *options, "--solvers").stdout.splitlines()
    (irls,) = [line for line in lines if line.startswith("irls")]
    assert "unsuitable" in irls
    assert "coordinate" in irls
    assert "coordinate" in ogive.error("train", *options, "--solver", "irls", status=2)
