"""ONNX Runtime gives what `ogive predict` does."""

import json

import numpy as np
import onnx
import onnxruntime
import pytest


def exported(ogive, model="model.json"):
    ogive("export", model, "--to", "onnx", "-o", "model.onnx")
    onnx.checker.check_model(ogive.folder / "model.onnx", full_check=True)
    return onnxruntime.InferenceSession(ogive.folder / "model.onnx")


def feed(session, columns):
    return {
        one.name: np.array(columns[one.name], float if "double" in one.type else object)[:, None]
        for one in session.get_inputs()
    }


def assert_same(ogive, outputs, *predict):
    rows = ogive.predict(*predict)
    classifies = len(outputs) == 2
    numbers = [[float(cell) for cell in list(row.values())[classifies:]] for row in rows]
    np.testing.assert_allclose(outputs[-1], numbers, rtol=0, atol=1e-9, equal_nan=False)
    if classifies:
        assert list(outputs[0]) == [row["prediction"] for row in rows]


def check(ogive, training, test, *options):
    ogive("train", ogive.table(**training), *options, "-o", "model.json")
    session = exported(ogive)
    outputs = session.run(None, feed(session, test))
    assert_same(ogive, outputs, "model.json", ogive.table("test.csv", **test))
    return session


def people(seed, rows=300, gaps=0.1):
    random = np.random.default_rng(seed)
    group = random.integers(3, size=rows)
    numbers = random.normal(size=(rows, 4)) @ np.triu(np.ones((4, 4))) + group[:, None]
    target = numbers.sum(axis=1) + random.normal(size=rows)
    numbers = numbers * [1, 1e-3, 1e4, 1] + [0, 0, 0, 1e4]
    numbers[:, :3][random.random((rows, 3)) < gaps] = np.nan
    colours = np.array(["red", "green", "grün", "NA"])[(group + random.integers(6, size=rows)) % 4]
    return {
        **dict(zip(["a", "b", "c d", "e"], numbers.T, strict=True)),
        "colour": colours,
        "size": random.choice(["small", "large"], rows),
        "flag": (random.random(rows) < (1 + group) / 4).astype(int),
        "shift": random.normal(size=rows),
        "two": np.where(group > 0, "yes", "no"),
        "three": np.array(["x", "y", "z"])[group],
        "target": target,
    }


@pytest.mark.parametrize(
    "options",
    [
        "--label two --ignore three,target",
        "--label two --ignore three,target --prior none --offset shift",
        "--label three --ignore two,target --prior laplace",
        "--label three --ignore two,target --prior none",
        "--label target --model linear --offset shift",
        "--label target,shift --model linear -C 1",
        "--label three --ignore two --model naive-bayes",
        "--label three --model naive-bayes --smoothing 0 --distribution size=bernoulli",
        "--label three --model naive-bayes --binarize 0.5",
        "--label three --ignore two --model gaussian-bayes",
        "--label two --ignore three --model gaussian-bayes --shared",
        "--label two --ignore three --model gaussian-bayes --covariance diagonal --shared",
        "--label two --only a,b --model gaussian-bayes --discriminative",
        "--label two --only a --model gaussian-bayes --shared",
        "--label target --only a --model linear",
    ],
)
def test_tables_with_gaps_and_unseen_levels(ogive, options):
    test = people(2, gaps=0.3)
    test["e"][::7] = np.nan
    test["flag"][1] = 3
    test["colour"] = ["blue", "RED", "Green", "", "?", *test["colour"][5:]]
    test["size"] = ["", "medium", *test["size"][2:]]
    session = check(ogive, people(1), test, *options.split())
    complete = people(3, rows=1, gaps=0)
    outputs = session.run(None, feed(session, complete))
    assert_same(ogive, outputs, "model.json", ogive.table("one.csv", **complete))


def test_a_singular_covariance(ogive):
    training, test = people(4, gaps=0), people(5)
    training["e"] = 2 * training["a"]
    training["shift"] *= 0
    check(ogive, training, test, "--label", "three", "--model", "gaussian-bayes")


def test_rows_that_no_class_can_have_get_the_priors(ogive):
    training = {"u": list("aab"), "v": list("ccd"), "y": [0, 0, 1]}
    test = {"u": ["a"], "v": ["d"]}
    options = ["--label", "y", "--model", "naive-bayes", "--smoothing", 0, "--header"]
    session = check(ogive, training, test, *options)
    np.testing.assert_allclose(session.run(None, feed(session, test))[1], [[2 / 3, 1 / 3]])


def test_columns_keep_names_that_the_graph_would_use(ogive):
    table = {"probabilities": [0, 0, 0, 1, 1, 1, 1, 1], "_2": [0] * 8}
    table["y"] = [1, 0, 0, 1, 1, 1, 1, 0]
    session = check(ogive, table, table, "--label", "y", "--prior", "none")
    assert [one.name for one in session.get_outputs()] == ["prediction", "probabilities_"]
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == ["0", "1"]
    np.testing.assert_allclose(session.run(None, feed(session, table))[1][2:4, 1], [1 / 3, 0.8])


def test_libsvm_features_are_one_matrix(ogive):
    data = ogive.write("data.svm", "1 1:1 3:2\n-1 2:1\n1 2:-1 3:1\n-1 1:0.5\n")
    x = np.array([[1, 0, 2], [0, 1, 0], [0, -1, 1], [0.5, 0, 0]])
    ogive("train", data, "-o", "model.json")
    assert_same(ogive, exported(ogive).run(None, {"features": x}), "model.json", data)
    header = "solver_type L2R_LR\nnr_class 3\nlabel 5 1 3\nnr_feature 3\nbias -1\nw\n"
    ogive.write("ovr.model", header + "1 2 -1\n-900 -901 -902\n0.5 0 -3\n")
    assert_same(ogive, exported(ogive, "ovr.model").run(None, {"features": x}), "ovr.model", data)


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("--text colour", "words"),
        ("--model bayes --only colour", "joint"),
        ("--model naive-bayes --distribution flag=poisson", '"flag" is poisson'),
    ],
)
def test_a_refusal_leaves_the_earlier_file(ogive, options, word):
    ogive("train", ogive.table(**people(1)), "--label", "two", *options.split(), "-o", "m.json")
    ogive.write("m.onnx", "earlier")
    assert word in ogive.error("export", "m.json", "--to", "onnx", "-o", "m.onnx")
    assert ogive.read("m.onnx") == "earlier"
    assert ogive.files() == ["data.csv", "m.json", "m.onnx"]


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("", "MODEL"),
        ("m.json -o out", "--to"),
        ("m.json --to pmml -o out", "onnx"),
        ("m.json --to onnx", "-o"),
        ("m.json --to onnx -o m.json", "overwrite"),
    ],
)
def test_bad_usage(ogive, arguments, word):
    ogive.write("m.json", "{}")
    assert word in ogive.error("export", *arguments.split(), status=2)
