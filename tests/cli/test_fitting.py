"""Small fits whose results are known in closed form."""

import json
import re
from math import log

import pytest

# A third of the rows at x = 0 are positive, and four fifths at x = 1.
X = [0, 0, 0, 1, 1, 1, 1, 1]
Y = [1, 0, 0, 1, 1, 1, 1, 0]
FIT = [log(1 / 2), log(8)]
PROBABILITIES = [1 / 3] * 3 + [0.8] * 5
PLAIN = ("--label", "y", "--prior", "none")
LINEAR = ("--label", "y", "--model", "linear")


def coefficients(ogive, data, *options):
    return ogive.json("train", data, *options)["coefficients"][0]


def probabilities(ogive, data):
    ogive("train", data, *PLAIN, "-o", "model.json")
    return [float(row["p_1"]) for row in ogive.predict("model.json", data)]


def test_json_has_the_documented_keys(ogive):
    data = ogive.table(x=X, y=Y)
    result = ogive.json("train", data, *PLAIN, "--test", data)
    loss = -log(1 / 3) - 2 * log(2 / 3) - 4 * log(0.8) - log(0.2)
    assert (result["model"], result["rows"], result["classes"]) == ("logistic", 8, ["0", "1"])
    assert result["terms"] == ["(intercept)", "x"]
    assert result["coefficients"] == [pytest.approx(FIT, abs=1e-9)]
    assert {"solver", "reason", "iterations", "passes", "seconds"} <= result["fit"].keys()
    assert result["fit"]["converged"] is True
    assert result["fit"]["objective"] == pytest.approx(loss)
    assert result["train"] == pytest.approx({"rows": 8, "accuracy": 0.75, "nll": loss / 8})
    assert result["test"]["auc"] == pytest.approx(11 / 15)
    assert result["test"]["confusion"] == [[2, 1], [1, 4]]


@pytest.mark.parametrize(("scale", "shift"), [(1e6, 0), (1e-8, 0), (1e120, 0), (1, 1e6)])
def test_units_do_not_matter(ogive, scale, shift):
    data = ogive.table(x=[x * scale + shift for x in X], y=Y)
    assert probabilities(ogive, data) == pytest.approx(PROBABILITIES, abs=1e-7)


@pytest.mark.parametrize(
    "columns", [{"x": [1e-200, *X[1:]]}, {"x": X, "again": X}, {"x": X, "constant": [7] * 8}]
)
def test_tiny_values_and_redundant_columns(ogive, columns):
    data = ogive.table(**columns, y=Y)
    assert probabilities(ogive, data) == pytest.approx(PROBABILITIES, abs=1e-7)


def test_a_tiny_value_costs_no_passes(ogive):
    plain, tiny = (
        ogive.json("train", ogive.table(x=x, y=Y), *PLAIN)["fit"] for x in (X, [1e-200, *X[1:]])
    )
    assert tiny["passes"] == plain["passes"]


@pytest.mark.parametrize("names", [("1", "2"), ("-1", "+1"), ("no", "yes"), ("9", "10")])
def test_predictions_use_the_labels(ogive, names):
    data = ogive.table(x=X, y=[names[y] for y in Y])
    assert coefficients(ogive, data, *PLAIN, "-o", "model.json") == pytest.approx(FIT)
    rows = ogive.predict("model.json", data)
    assert list(rows[0]) == ["prediction", f"p_{names[0]}", f"p_{names[1]}"]
    assert [row["prediction"] for row in rows] == [names[x] for x in X]


def test_weights_are_frequencies(ogive):
    data = ogive.table(x=[0, 0, 1, 1, 50], y=[1, 0, 1, 0, 0], n=[1, 2, 4, 1, 0])
    result = ogive.json("train", data, *PLAIN, "--weight", "n")
    assert result["coefficients"][0] == pytest.approx(FIT)
    assert result["train"]["accuracy"] == pytest.approx(0.75)
    negative = ogive.table(x=[0, 0, 1, 1], y=[1, 0, 1, 0], n=[1, 2, -4, 1])
    assert "data.csv:4" in ogive.error("train", negative, *PLAIN, "--weight", "n")


def test_a_class_whose_rows_all_have_weight_zero_is_dropped(ogive):
    data = ogive.table(x=[0, 0, 1, 1, 1], y=[1, 0, 1, 0, 2], n=[1, 2, 4, 1, 0])
    assert coefficients(ogive, data, *PLAIN, "--weight", "n") == pytest.approx(FIT)


@pytest.mark.parametrize(
    "option", ["--balance-classes", "--class-weight=balanced", "--class-weight=0=5,1=3"]
)
def test_class_weights(ogive, option):
    found = coefficients(ogive, ogive.table(x=X, y=Y), *PLAIN, option)
    assert found == pytest.approx([log(0.3), log(8)])


def test_fractional_labels(ogive):
    data = ogive.table(x=[0, 1], y=[1 / 3, 0.8], n=[3, 5])
    options = ("--weight", "n", "--fractional-labels", "-o", "model.json")
    assert coefficients(ogive, data, *PLAIN, *options) == pytest.approx(FIT)
    assert ogive.json("evaluate", "model.json", data)["accuracy"] == pytest.approx(0.75)
    bad = ogive.table(x=[0, 1], y=[0.5, 1.5])
    assert "data.csv:3" in ogive.error("train", bad, *PLAIN, "--fractional-labels")


def test_offsets_count_in_training_and_prediction(ogive):
    data = ogive.table(x=X, y=Y, known=[2 * x for x in X])
    found = coefficients(ogive, data, *PLAIN, "--offset", "known", "-o", "model.json")
    assert found == pytest.approx([FIT[0], FIT[1] - 2])
    assert float(ogive.predict("model.json", data)[-1]["p_1"]) == pytest.approx(0.8)


def test_no_features_and_no_intercept(ogive):
    data = ogive.table(x=X, y=Y)
    assert coefficients(ogive, data, *PLAIN, "--ignore", "x") == pytest.approx([log(5 / 3)])
    result = ogive.json("train", data, *PLAIN, "--no-intercept")
    assert (result["terms"], result["coefficients"]) == (["x"], [pytest.approx([log(4)])])


def test_one_class_and_no_rows(ogive):
    assert '"yes"' in ogive.error("train", ogive.table(x=X, y=["yes"] * 8), "--label", "y")
    assert "no " in ogive.error("train", ogive.table(x=[], y=[]), "--label", "y")


@pytest.mark.parametrize(("x", "y"), [([1.5, 2.5, 3.5, 4.5], [0, 0, 1, 1]), (X, [*Y[:-1], 1])])
def test_separation_is_never_convergence(ogive, x, y):
    data = ogive.table(x=x, y=y)
    fit = ogive.json("train", data, *PLAIN, "-o", "model.json", status=3)["fit"]
    assert (fit["converged"], fit["stop"]) == (False, "no-finite-optimum")
    assert "prior" in fit["reason"]
    assert ogive.files() == [data]


def test_a_fixed_step_is_the_textbook_rule(ogive):
    # At zero the gradient is the sum of (y - 1/2) * (1, x), which is (1, 1.5).
    options = ("--solver", "gradient", "--step", 0.1, "--max-iter", 1)
    result = ogive.json("train", ogive.table(x=X, y=Y), *PLAIN, *options, status=3)
    assert result["coefficients"][0] == pytest.approx([0.1, 0.15])
    assert result["fit"]["stop"] == "iteration-limit"
    assert "gap" in result["fit"]["reason"]


def test_too_large_a_step_says_so(ogive):
    options = ("--solver", "gradient", "--step", 100)
    message = ogive.error("train", ogive.table(x=X, y=Y), *PLAIN, *options, status=3)
    assert "diverged" in message
    suggested = re.search(r"try ([\d.e-]+),", message)[1]
    found = coefficients(ogive, ogive.table(x=X, y=Y), *PLAIN, *options[:-1], suggested)
    assert found == pytest.approx(FIT, abs=0.01)


@pytest.mark.parametrize("solver", ["auto", "gradient"])
def test_a_start_where_every_probability_is_0_or_1_is_no_optimum(ogive, solver):
    data = ogive.table(x=X, y=Y)
    far = {"columns": 1, "intercepts": [-900], "weights": [[2000]]}
    ogive("train", data, *PLAIN, "-o", "model.json")
    ogive.write(
        "model.json", json.dumps(json.loads(ogive.read("model.json")) | {"parameters": far})
    )
    options = ("--warm-start", "model.json", "--solver", solver)
    result = ogive.json("train", data, *PLAIN, *options, status=None)
    assert result["fit"]["stop"] != "no-finite-optimum"
    assert result["fit"]["converged"] == (result["coefficients"][0] == pytest.approx(FIT, abs=0.01))


def test_reference_class(ogive):
    data = ogive.table(y=list("abbccccc"), x=[1] * 8)
    for options, counts in [((), [1 / 5, 2 / 5, 1]), (("--reference-class", "a"), [1, 2, 5])]:
        result = ogive.json("train", data, *PLAIN, "--ignore", "x", *options)
        assert [row[0] for row in result["coefficients"]] == pytest.approx(list(map(log, counts)))


def test_linear_regression(ogive):
    data = ogive.table(x=[0, 1, 2, 3], y=[1, 3, 5, 8], n=[1, 1, 1, 3])
    result = ogive.json("train", data, *LINEAR, "--only", "x", "-o", "model.json")
    assert result["coefficients"][0] == pytest.approx([0.8, 2.3])
    assert result["train"]["mse"] == pytest.approx(0.075)
    assert result["train"]["r2"] == pytest.approx(1 - 0.3 / 26.75)
    assert float(ogive.predict("model.json", data)[3]["prediction"]) == pytest.approx(7.7)
    weighted = coefficients(ogive, data, *LINEAR, "--only", "x", "--weight", "n")
    assert weighted == pytest.approx([0.75, 2.375])


def test_several_targets(ogive):
    data = ogive.table(x=[0, 2, 4, 6], y=[1, 3, 5, 8], z=[1, 0, -1, -2])
    result = ogive.json("train", data, "--label", "y,z", "--model", "linear", "-o", "model.json")
    assert result["coefficients"] == [pytest.approx([0.8, 1.15]), pytest.approx([1, -0.5])]
    assert list(ogive.predict("model.json", data)[0]) == ["prediction_y", "prediction_z"]


# About their means, x.x = 20 and x.y = 23, and x has variance 5.
@pytest.mark.parametrize(
    ("options", "slope"),
    [
        ("-C 0.25 --no-standardize", 23 / (20 + 4)),
        ("--kappa 0.5 --no-standardize", 23 / (20 + 4)),
        ("-C 0.25", 23 / (20 + 4 * 5)),
        ("--prior laplace -C 0.25 --no-standardize", (23 - 4) / 20),
        ("--prior laplace -C 0.01 --no-standardize", 0),
        ("--l1-ratio 0.75 -C 0.25 --no-standardize", (23 - 3) / (20 + 1)),
        ("-C 0.25 --strength x=3 --no-standardize", 23 / (20 + 12)),
        ("-C 0.25 --strength 1=0", 23 / 20),
        ("--upper x=0.5", 0.5),
        ("--lower *=2", 2),
    ],
)
def test_priors_and_bounds(ogive, options, slope):
    data = ogive.table(x=[0, 2, 4, 6], y=[1, 3, 5, 8])
    found = coefficients(ogive, data, *LINEAR, *options.split())
    assert found == pytest.approx([4.25 - 3 * slope, slope], abs=1e-6)
