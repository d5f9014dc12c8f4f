"""Default settings on public data sets, against optima that SciPy finds."""

import numpy as np
import pandas as pd
import pytest
import reference

LIBSVM = [
    "heart_scale",
    "a9a.gz",
    "a9a.t.gz",
    "ijcnn1.trn.gz",
    "agaricus.txt.train.gz",
    "agaricus.txt.test",
    "dna.scale.gz",
    "dna.scale.t",
    "news20-multiclass.gz",
    "news20-small.binary.gz",
]

# The label is a position where there is no header.
TABLES = {
    "adult-train.csv.gz": "15",
    "adult-test.csv.gz": "15",
    "bank-full.csv.gz": "y",
    "titanic.csv": "Survived",
    "penguins.csv": "species",
    "penguins_raw.csv": "Species",
    "iris.csv": "5",
    "wine.csv": "14",
    "wdbc.data": "2",
    "spambase.data.gz": "spam_or_not",
    "sonar.all-data": "61",
    "pima-indians-diabetes.csv": "9",
    "mushrooms.csv.gz": "type",
    "house-votes-84.data": "1",
    "letterdata.csv.gz": "letter",
    "shuttle.trn.gz": "10",
    "shuttle.tst.gz": "10",
    "covtype.20k.data.gz": "55",
    "higgs.train.tsv.gz": "1",
    "higgs.test.tsv": "1",
}
SEPARATORS = {"bank": ";", "shuttle": " ", "higgs": "\t"}
IDENTIFIERS = {"titanic.csv": ["PassengerId", "Name"], "wdbc.data": ["1"]}
# Columns that could fairly be taken either for identifiers and free text, or for features.
DOUBTFUL = {
    "titanic.csv": ["Ticket", "Cabin"],
    "penguins_raw.csv": ["Sample Number", "Individual ID", "Comments"],
}


def check_optimum(result, x, names, labels, centre=0.0, scale=1.0):
    assert result["fit"]["converged"]
    assert result["rows"] == len(labels)
    fitted = pd.DataFrame(np.transpose(result["coefficients"]), index=result["terms"])
    assert set(fitted.index) <= {"(intercept)", *names}
    weights = fitted.reindex(names, fill_value=0.0).to_numpy()
    intercepts = fitted.iloc[0].to_numpy() + (weights.T * centre).sum(axis=1)
    point = np.vstack([intercepts, (weights.T * scale).T]).ravel()
    objective = reference.Objective(x, labels)
    optimum = pytest.approx(objective.minimum(point), rel=1e-6)
    assert objective.value_and_gradient(point)[0] == optimum
    assert result["fit"]["objective"] == optimum


@pytest.mark.parametrize("name", LIBSVM)
def test_libsvm_file_reaches_the_optimum(ogive, public_data, name):
    path = public_data / "libsvm" / name
    check_optimum(ogive.json("train", path), *reference.read_libsvm(path))


@pytest.mark.parametrize(("name", "label"), TABLES.items())
def test_table_reaches_the_optimum(ogive, public_data, name, label):
    path = public_data / "tables" / name
    result = ogive.json("train", path, "--label", label)
    separator = next((mark for start, mark in SEPARATORS.items() if name.startswith(start)), ",")
    frame = reference.read_table(path, separator, header=not label.isdigit())
    if "Date Egg" in frame:
        frame["Date Egg"] = (pd.to_datetime(frame["Date Egg"]) - pd.Timestamp(0)).dt.days
    used = {term.split("=")[0] for term in result["terms"]}
    unused = IDENTIFIERS.get(name, []) + [one for one in DOUBTFUL.get(name, []) if one not in used]
    x, centre, scale = reference.encode(frame.drop(columns=[label, *unused]))
    scaled = (x.to_numpy() - centre) / scale
    check_optimum(result, scaled, list(x.columns), frame[label].to_numpy(), centre, scale)


@pytest.mark.parametrize(
    ("dataset", "arguments", "tolerance"),
    [
        # Half a unit in the last digit that was printed.
        ("binary", "binary.csv --label admit --categorical rank", {"abs": 5.01e-7}),
        ("Default", "Default.csv.gz --label default", {"rel": 5e-7}),
    ],
)
def test_published_estimates(ogive, public_data, dataset, arguments, tolerance):
    folder = public_data / "reference"
    name, *options = arguments.split()
    result = ogive.json("train", folder / name, *options, "--prior", "none")
    published = pd.read_csv(folder / "logistic_published.csv")
    rows = published[(published.dataset == dataset) & (published.method == "ml")]
    expected = dict(zip(rows.term.str.lower(), rows.estimate, strict=True))
    terms = [term.replace("=", "").lower() for term in result["terms"]]
    found = dict(zip(terms, result["coefficients"][0], strict=True))
    assert found == pytest.approx(expected, **tolerance)


@pytest.mark.parametrize("name", ["Norris", "Longley"])
def test_certified_linear_regression(ogive, public_data, name):
    folder = public_data / "reference"
    result = ogive.json("train", folder / f"{name}.csv", "--label", "y", "--model", "linear")
    certified = pd.read_csv(folder / "certified.csv").query("dataset == @name")
    assert result["coefficients"][0] == pytest.approx(list(certified.estimate), rel=1e-9)
    assert result["train"]["r2"] == pytest.approx(certified.r_squared.iloc[0], rel=1e-9)


def test_held_out_metrics_follow_from_the_coefficients(ogive, public_data):
    test = public_data / "libsvm/a9a.t.gz"
    result = ogive.json("train", public_data / "libsvm/a9a.gz", "--test", test, "-o", "m.json")
    assert ogive.json("evaluate", "m.json", test) == result["test"]
    x, _, labels = reference.read_libsvm(test)
    intercept, *weights = result["coefficients"][0]
    scores = x @ np.array(weights) + intercept
    positive = labels > 0
    ranks = pd.Series(scores).rank()[positive]
    auc = (ranks.mean() - (positive.sum() + 1) / 2) / (~positive).sum()
    assert result["test"]["nll"] == pytest.approx(np.logaddexp(0, -labels * scores).mean())
    assert result["test"]["accuracy"] == pytest.approx(((scores > 0) == positive).mean())
    assert result["test"]["auc"] == pytest.approx(auc)
    assert result["test"]["confusion"] == pd.crosstab(positive, scores > 0).to_numpy().tolist()


def test_labels_spelt_otherwise_in_the_test_file(ogive, public_data):
    train, test = (public_data / f"tables/adult-{part}.csv.gz" for part in ("train", "test"))
    message = ogive.error("train", train, "--label", "15", "--test", test)
    assert '"<=50K."' in message
    assert '"<=50K"' in message
