"""Models go to and come from LIBLINEAR, whose own programs say what is right."""

import subprocess

import numpy as np
import pytest

MODEL = "solver_type L2R_LR\nnr_class 2\nlabel 1 -1\nnr_feature 2\nbias 1\nw\n0.5 \n-1 \n2 \n"


def libsvm(ogive, name, labels, seed=1, indices=(1, 2, 4, 7)):
    """The labels first occur in the given order, which is the order that LIBLINEAR keeps."""
    random = np.random.default_rng(seed)
    lines = []
    for row in range(120):
        k = row % len(labels)
        values = random.normal(size=len(indices)) + np.roll(np.arange(len(indices)), k) / 2
        pairs = [f"{index}:{value:.5f}" for index, value in zip(indices, values, strict=True)]
        lines.append(" ".join([str(labels[k]), *pairs]))
    return ogive.write(name, "\n".join(lines) + "\n")


def liblinear(ogive, program, *arguments):
    subprocess.run([f"liblinear-{program}", "-q", *arguments], cwd=ogive.folder, check=True)


def assert_same(ogive, ours, our_data, theirs, their_data):
    liblinear(ogive, "predict", "-b", "1", their_data, theirs, "out.txt")
    (_, *labels), *lines = [line.split() for line in ogive.read("out.txt").splitlines()]
    rows = ogive.predict(ours, our_data)
    assert [float(row["prediction"]) for row in rows] == [float(line[0]) for line in lines]
    by_label = [{float(name[2:]): float(row[name]) for name in list(row)[1:]} for row in rows]
    # liblinear-predict prints six digits.
    np.testing.assert_allclose(
        [[row[float(label)] for label in labels] for row in by_label],
        np.array(lines, float)[:, 1:],
        rtol=1e-5,
    )


@pytest.mark.parametrize(
    ("labels", "indices", "options"),
    [
        (["+1", "-1"], (1, 2, 4, 7), ""),
        ([2, 7], (2, 3), "--no-intercept --prior laplace"),
        ([0, 1], (3, 2_000_000), ""),
    ],
)
def test_liblinear_predicts_with_our_model(ogive, labels, indices, options):
    ogive("train", libsvm(ogive, "a.svm", labels, 1, indices), *options.split(), "-o", "m.json")
    ogive("export", "m.json", "--to", "liblinear", "-o", "m.model")
    test = libsvm(ogive, "b.svm", labels, 2, (*indices, indices[-1] + 1))
    assert_same(ogive, "m.json", test, "m.model", test)
    assert_same(ogive, "m.model", test, "m.model", test)


def test_numeric_columns_become_indices_in_order(ogive):
    data = ogive.table(u=[1, 2, 3, 4], y=[0, 1, 0, 1], v=[9, 1, 4, 4])
    ogive("train", data, "--label", "y", "-o", "m.json")
    assert '"u", "v"' in ogive("export", "m.json", "--to", "liblinear", "-o", "m.model").stderr
    ogive.write("a.svm", "0 1:1 2:9\n1 1:2 2:1\n0 1:3 2:4\n1 1:4 2:4\n")
    assert_same(ogive, "m.json", data, "m.model", "a.svm")


@pytest.mark.parametrize("labels", [[1, -1], [0, 1], [2, 1], [3, 10, -2], [4, 3, 2, 1]])
@pytest.mark.parametrize("options", ["-s 0", "-s 6 -B 1", "-s 7 -B 2.5", "-s 0 -B 0"])
def test_we_predict_with_its_model(ogive, labels, options):
    liblinear(ogive, "train", *options.split(), libsvm(ogive, "a.svm", labels), "m.model")
    # Index 8 is where the bias's weight is stored, and is not a feature.
    test = libsvm(ogive, "b.svm", labels, 2, (1, 3, 7, 8))
    assert_same(ogive, "m.model", test, "m.model", test)
    theirs = [line.split() for line in ogive.read("out.txt").splitlines()[1:]]
    right = [int(line[0]) == labels[row % len(labels)] for row, line in enumerate(theirs)]
    assert ogive.json("evaluate", "m.model", test)["accuracy"] == pytest.approx(np.mean(right))


def test_windows_line_ends_change_nothing(ogive):
    ogive.write("m.model", "\ufeff" + MODEL.replace("\n", "\r\n"))
    (row,) = ogive.predict("m.model", ogive.write("a.svm", "1 1:2 2:3\n"))
    assert float(row["p_1"]) == 0.5


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("L2R_LR", "L2R_L2LOSS_SVC_DUAL", "-s 0"),
        ("2 \n", "", "ends where a weight"),
        ("2 \n", "2 \n3 \n", "more weights"),
        ("0.5", "nan", "line 7"),
        ("nr_feature 2", "nr_feature 2000000000", "ends where a weight"),
        ("nr_class 2", "nr_class 2000000000", "not a label"),
        ("label 1 -1", "label 1 1", "twice"),
        ("bias 1\n", "", "bias"),
    ],
)
def test_other_and_damaged_models_are_refused(ogive, old, new, words):
    ogive.write("m.model", MODEL.replace(old, new))
    assert words in ogive.error("predict", "m.model", ogive.write("a.svm", "1 1:2\n"))


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ("1 1:1\n2 1:2\n3 1:3\n", "", "3 classes"),
        ("1 0:1\n2 0:2\n", "", "index 0"),
        ("1 1:1\n2 4000000000:2\n", "", "limit"),
        ("0.5 1:1\n2 1:2\n", "", '"0.5"'),
        ("1 1:1\n2 1:2\n", "--model linear", "linear"),
        ("x,y\n1,no\n2,yes\n", "--label y", '"no"'),
        ("x,y\nred,0\nblue,1\nred,1\n", "--label y", "levels"),
        ("x,y\n1,0\nNA,1\n5,1\n", "--label y", "missing"),
        ("x,z,y\n1,3,0\n5,1,1\n", "--label y --offset z", "offsets"),
    ],
)
def test_what_the_format_cannot_hold_is_refused(ogive, data, options, words):
    ogive("train", ogive.write("data", data), *options.split(), "-o", "m.json")
    assert words in ogive.error("export", "m.json", "--to", "liblinear", "-o", "m.model")
    assert ogive.files() == ["data", "m.json"]
