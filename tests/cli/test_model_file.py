"""Every later release must read data/version-1.json, which is never edited."""

import json
from math import exp
from pathlib import Path

import pytest

VERSION_1 = Path(__file__).parent / "data/version-1.json"
NEW_ROWS = """id,age,plan,joined,comment
1,20,basic,1970-01-09,"Bad, bad service"
2,,plus,1970-01-01,good
3,60,,1970-01-03,fine
"""
SCORES = [-3 + 1 + 1 + 1 + 2 * 2, -3 + 2 + 0.5 - 1 - 0.75, -3 + 3 + 0.25 + 0.25]
# As the library saves a model that was built from weights (-1, 1.5) and intercept 3.
FROM_ARRAY = {
    "format": "ogive-model",
    "version": 1,
    "options": {"model": "logistic"},
    "classes": ["0", "1"],
    "parameters": {"columns": 2, "intercepts": [3], "weights": [[-1, 1.5]]},
}


def sigmoid(score):
    return 1 / (1 + exp(-score))


@pytest.mark.parametrize("layout", [None, {"indent": 4, "sort_keys": True}])
def test_version_1_predicts_as_it_always_did(ogive, layout):
    text = VERSION_1.read_text()
    model = ogive.write("model.json", json.dumps(json.loads(text), **layout) if layout else text)
    rows = ogive.predict(model, ogive.write("new.csv", NEW_ROWS))
    assert [float(row["p_yes"]) for row in rows] == pytest.approx(list(map(sigmoid, SCORES)))
    assert [row["prediction"] for row in rows] == ["yes", "no", "yes"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "newer"),
        ('"ogive-model"', '"other"', "not an Ogive model"),
        ('"columns": 8', '"columns": 4000000000000', "claims"),
        ('"labels": [5]', '"labels": [5], "feature_indices": {"count": 1e15}', "damaged"),
        ('"labels": [5]', '"labels": [6]', "damaged"),
        ('["basic", "plus"]', '["basic"]', "7 terms"),
        ('["no", "yes"]', '["no"]', "damaged"),
        ("[-3]", "[-3, 1]", "claims"),
        ("[-3]", '["inf"]', "damaged"),
        ("[-3]", "[" * 100_000, "nests"),
        ('"mean": 40', '"mean": "forty"', "mean"),
        ('"logistic"', '"forest"', "forest"),
        ("-0.75]]\n  }\n}", "-0.7", "cut short"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_file_is_refused(ogive, old, new, words):
    model = ogive.write("model.json", VERSION_1.read_text().replace(old, new))
    message = ogive.error("predict", model, ogive.write("new.csv", NEW_ROWS))
    assert message.startswith("ogive: model.json: ")
    assert words in message


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,b\n3,2\n9,2\n", ()),
        ("3,2\n9,2\n", ()),
        ("a,y,b\n3,1,2\n9,0,2\n", ("--label", "y")),
        ("1 1:3 2:2\n0 1:9 2:2\n", ()),
        ("1 0:3 1:2\n0 0:9 1:2\n", ()),
    ],
)
def test_a_model_from_an_array_takes_columns_in_order(ogive, text, options):
    model = ogive.write("model.json", json.dumps(FROM_ARRAY))
    rows = ogive.predict(model, ogive.write("data", text), *options)
    assert [float(row["p_1"]) for row in rows] == pytest.approx([sigmoid(3), sigmoid(-3)])


def test_a_model_from_an_array_guesses_nothing(ogive):
    model = ogive.write("model.json", json.dumps(FROM_ARRAY))
    labelled = ogive.write("labelled.csv", "a,y,b\n3,1,2\n9,1,2\n")
    assert "--label" in ogive.error("predict", model, labelled)
    assert "--label" in ogive.error("evaluate", model, labelled)
    assert ogive.json("evaluate", model, labelled, "--label", "y")["accuracy"] == 0.5
    assert "gap.csv:3" in ogive.error("predict", model, ogive.write("gap.csv", "a,b\n3,2\n9,\n"))
