"""Standard errors, tests, intervals and diagnosis on the command line."""

import csv
import json
from decimal import Decimal
from math import log, sqrt

import numpy as np
import pytest

# A third of the rows at x = 0 are positive, and four fifths at x = 1.
X = [0, 0, 0, 1, 1, 1, 1, 1]
Y = [1, 0, 0, 1, 1, 1, 1, 0]
# The variance of a log-odds is the sum of its counts' inverses.
ERRORS = [sqrt(1 + 1 / 2), sqrt(1 + 1 / 2 + 1 / 4 + 1)]
PLAIN = ("--label", "y", "--prior", "none")
LINEAR = ("--label", "y", "--model", "linear")
PUBLISHED = {
    "binary": ("binary.csv", "--label", "admit", "--categorical", "rank"),
    "Default": ("Default.csv.gz", "--label", "default"),
    "sex2": ("sex2.csv", "--label", "case"),
    "endometrial": ("endometrial.csv", "--label", "HG"),
}
# Rounding the powers of Filip's x to float64 leaves seven digits; Wampler5's noise, six.
DIGITS = {"Norris": 11, "Pontius": 11, "NoInt1": 13, "NoInt2": 13, "Filip": 7, "Longley": 11}
DIGITS |= {f"Wampler{number}": 8 for number in range(1, 6)}


def rows_of(path, dataset=None):
    with open(path, encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if row.get("dataset") == dataset]


def as_printed(text, share=0):
    half_a_digit = 0.5 * 10.0 ** Decimal(text).as_tuple().exponent
    return pytest.approx(float(text), abs=half_a_digit + share * abs(float(text)))


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_logistic_fits(ogive, public_data, name):
    rows = rows_of(public_data / "reference/logistic_published.csv", name)
    file, *options = PUBLISHED[name]
    prior = {"ml": "none", "firth": "firth"}[rows[0]["method"]]
    result = ogive.json("train", public_data / "reference" / file, *options, "--prior", prior)
    terms = [term.replace("=", "").lower() for term in result["terms"]]
    assert sorted(terms) == sorted(row["term"].lower() for row in rows)
    # R takes its errors from the iteration before its last.
    early = {"Default": 5e-5}.get(name, 0)
    for row in rows:
        at = terms.index(row["term"].lower())
        assert result["coefficients"][0][at] == as_printed(row["estimate"])
        assert result["standard_errors"][0][at] == as_printed(row["standard_error"], early)


@pytest.mark.parametrize("name", DIGITS)
def test_certified_linear_fits(ogive, public_data, name):
    rows = rows_of(public_data / "reference/certified.csv", name)
    data = public_data / f"reference/{name}.csv"
    if name != "Longley":
        cells = rows_of(data)
        powers = [int(row["term"][1:]) for row in rows if row["term"] != "B0"]
        columns = {f"x{k}": [Decimal(cell["x"]) ** k for cell in cells] for k in powers}
        data = ogive.table(y=[cell["y"] for cell in cells], **columns)
    features = ",".join("x" + row["term"][1:] for row in rows if row["term"] != "B0")
    intercept = "--intercept" if rows[0]["term"] == "B0" else "--no-intercept"
    result = ogive.json("train", data, *LINEAR, "--only", features, intercept)
    (fit,) = result["inference"]["goodness"]

    def certified(column):
        values = [float(row[column]) for row in rows]
        # Two of the sets fit exactly, and rounding alone is left.
        return pytest.approx(values, rel=10.0 ** -DIGITS[name], abs=0 if any(values) else 1e-9)

    assert result["coefficients"][0] == certified("estimate")
    assert result["standard_errors"][0] == certified("standard_error")
    assert [fit["residual_sd"]] * len(rows) == certified("residual_sd")
    assert [fit["r_squared"]] * len(rows) == certified("r_squared")


@pytest.mark.parametrize("scale", [1, 1e6, 1e-8, 1e120])
def test_errors_come_by_default(ogive, scale):
    result = ogive.json("train", ogive.table(x=[x * scale for x in X], y=Y), *PLAIN)
    assert result["standard_errors"] == [pytest.approx([ERRORS[0], ERRORS[1] / scale], 1e-9, 0)]
    details = result["inference"]
    assert (details["errors"], details["statistic"]) == ("classical", "z")
    assert details["statistics"][0][1] == pytest.approx(log(8) / ERRORS[1])


def test_weighted_rows_have_the_same_errors(ogive):
    data = ogive.table(x=[0, 0, 1, 1, 50], y=[1, 0, 1, 0, 0], n=[1, 2, 4, 1, 0])
    result = ogive.json("train", data, *PLAIN, "--weight", "n")
    assert result["standard_errors"] == [pytest.approx(ERRORS)]


@pytest.mark.parametrize(
    ("extra", "note"),
    [({"again": X}, '"again" follows from "x"'), ({"seven": [7] * 8}, 'of no use: "seven"')],
)
def test_a_redundant_column_is_named(ogive, extra, note):
    data = ogive.table(x=X, **extra, y=Y)
    assert ogive.json("train", data, *PLAIN)["standard_errors"] == [pytest.approx([*ERRORS, None])]
    for prior in ("none", "gaussian", "laplace", "firth"):
        assert note in ogive("train", data, "--label", "y", "--prior", prior).stdout


def test_separation_names_the_column_and_firth_is_finite(ogive):
    data = ogive.table(x=[1, 2, 3, 4], y=[0, 0, 1, 1])
    message = ogive.error("train", data, *PLAIN, status=3)
    assert all(part in message for part in ('"x" separates', "(complete", "prior", "Firth"))
    assert 'leak: "x"' in ogive("train", data, "--label", "y").stdout

    data = ogive.table(x=X, y=[*Y[:-1], 1])
    diagnosis = ogive.json("train", data, *PLAIN, status=3)["diagnosis"]
    assert (diagnosis["separating"], diagnosis["separation"]) == (["x"], "quasi-complete")
    # Firth's prior adds a half to each of the four counts.
    result = ogive.json("train", data, "--label", "y", "--prior", "firth")
    assert result["coefficients"] == [pytest.approx([log(1.5 / 2.5), log(11 / 0.6)], 1e-9)]


def test_firth_tests_a_category_by_the_penalised_likelihood(ogive):
    data = ogive.table(x=["ab"[x] for x in X], y=[*Y[:-1], 1])
    (test,) = ogive.json("train", data, "--label", "y", "--prior", "firth")["inference"]["tests"]

    # Each level adds a half to both of its counts, whether or not they share a probability.
    def best(wins, losses):
        return wins * log(wins / (wins + losses)) + losses * log(losses / (wins + losses))

    assert test["statistic"] == pytest.approx(2 * (best(1.5, 2.5) + best(5.5, 0.5) - best(7, 3)))


def test_clusters_come_from_a_column(ogive):
    rng = np.random.default_rng(0)
    groups, x = rng.integers(12, size=100), rng.normal(size=100)
    y = x + np.sin(groups) + rng.normal(size=100)
    z = np.c_[np.ones(100), x]
    bread = np.linalg.inv(z.T @ z)
    sums = np.eye(12)[groups].T @ (z * (y - z @ bread @ z.T @ y)[:, None])
    expected = np.sqrt(12 / 11 * 99 / 98 * np.diag(bread @ sums.T @ sums @ bread))
    for names in (groups, [f"school {group}" for group in groups], 10**17 + groups):
        data = ogive.table(school=names, x=x, y=y)
        result = ogive.json("train", data, *LINEAR, "--cluster", "school", "-o", "model.json")
        assert result["standard_errors"] == [pytest.approx(expected)]
        assert result["inference"]["degrees_of_freedom"] == 11
    assert len(ogive.predict("model.json", ogive.table("new.csv", x=[1, 2]))) == 2
    data = ogive.table(school=["a", "", "b", "b"], x=[0, 1, 3, 7], y=[1, 3, 5, 8])
    assert "data.csv:3" in ogive.error("train", data, *LINEAR, "--cluster", "school")


def test_a_saved_model_has_its_summary_and_intervals(ogive):
    data = ogive.table(x=X, y=Y)
    trained = ogive.json("train", data, *PLAIN, "-o", "model.json")
    saved = ogive.json("summary", "model.json")
    assert all(saved[key] == trained[key] for key in ("standard_errors", "inference", "terms"))
    lines = ogive("summary", "model.json", "--level", 0.9).stdout.splitlines()
    (line,) = (line.split() for line in lines if line.startswith("x "))
    assert line == ["x", "2.07944", "1.65831", "1.254", "0.2099", "-0.64824", "4.80712", "8"]
    row = ogive.predict("model.json", data, "--interval", "confidence")[0]
    assert float(row["upper_1"]) == pytest.approx(1 / (1 + 2 * np.exp(-1.959964 * ERRORS[0])))

    data = ogive.table(x=[0, 1, 2, 3], y=[1, 3, 5, 8])
    ogive("train", data, *LINEAR, "-o", "model.json")
    row = ogive.predict("model.json", data, "--interval", "prediction", "--level", 0.8)[0]
    # The noise has variance 0.15, the row has leverage 0.7, and t(2) leaves 10% above 1.885618.
    assert float(row["upper"]) == pytest.approx(0.8 + 1.885618 * sqrt(0.15 * 1.7))


@pytest.mark.parametrize(
    "change",
    [
        {"rank": 1},
        {"centre": [0, 0]},
        {"goodness": []},
        {"tests": [{"first": 5}]},
        {"kind": "auto"},
    ],
)
def test_damaged_errors_are_refused(ogive, change):
    ogive("train", ogive.table(x=X, y=Y), *PLAIN, "-o", "model.json")
    document = json.loads(ogive.read("model.json"))
    document["inference"] |= change
    assert "damaged" in ogive.error("summary", ogive.write("model.json", json.dumps(document)))


def test_errors_that_would_be_invalid_or_slow_are_withheld(ogive, churn):
    for options, why in [(("--prior", "laplace"), "L1"), (("--lower", "*=0"), "bounds")]:
        result = ogive.json("train", *churn, *options, "-o", "model.json")
        assert "standard_errors" not in result
        assert why in result["inference"]["withheld"]
        assert why in ogive.error("train", *churn, *options, "--errors", "robust", status=2)
        interval = ("--interval", "confidence")
        assert why in ogive.error("predict", "model.json", churn[0], *interval, status=2)
    result = ogive.json("train", *churn, "--cv", 2, "--c-values", "0.1,1")
    assert result["inference"]["posterior"]
    assert any("take C as given" in note for note in result["notes"])
    wide = ogive.write("wide.txt", "".join(f"{at % 2} {at + 1}:1 1100:1\n" for at in range(1099)))
    assert "--errors classical" in ogive.json("train", wide)["inference"]["withheld"]
    assert len(ogive.json("train", wide, "--errors", "classical")["standard_errors"][0]) == 1101


@pytest.mark.parametrize(
    "options",
    [
        "--prior firth --model linear",
        "--prior firth -C 1",
        "--prior firth --cv 2",
        "--prior firth --lower x=0",
        "--errors clustered",
        "--errors robust --cluster x",
        "--errors classical --balance-classes",
        "--level 95",
        "--model naive-bayes --errors robust",
        "--model naive-bayes --cluster x",
    ],
)
def test_options_that_do_not_suit_are_refused(ogive, options):
    ogive("train", ogive.table(x=X, y=Y), "--label", "y", *options.split(), status=2)
