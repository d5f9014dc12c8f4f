"""Past a limit, or beyond the memory, a refusal is quick and says why. Below, memory stays low."""

import json
import math
import random
import resource
import subprocess
import zlib

import pytest

pytestmark = pytest.mark.plain_build


def capped(megabytes):
    """The system does not enforce the first, so Ogive itself must. The others are a safety net."""

    def apply():
        for kind, size in [
            (resource.RLIMIT_RSS, megabytes * 10**6),
            (resource.RLIMIT_DATA, 2 << 30),
            (resource.RLIMIT_CPU, 20),
        ]:
            resource.setrlimit(kind, (size, size))

    return {"preexec_fn": apply}


def libsvm(rows, classes, largest):
    return "".join(f"{row % classes} {row + 1}:1 {largest}:1\n" for row in range(rows))


def table(rows, columns, classes):
    draw = random.Random(0).choices
    header = ",".join(["y", *(f"x{at}" for at in range(columns))])
    lines = (",".join([f"c{row % classes}", *draw("123", k=columns)]) for row in range(rows))
    return "\n".join([header, *lines])


WIDE = libsvm(20_000, 2, 20_001)


@pytest.mark.parametrize(
    ("text", "options", "status", "words"),
    [
        (libsvm(900, 30, 10**6), "", 1, "30 x 1000000 weights needs 2.9 GB"),
        (libsvm(900, 30, 10**6), "--model naive-bayes", 1, "model of 60000030 numbers needs"),
        (libsvm(9000, 300, 10**6), "--model naive-bayes", 1, "the limit is 268435456"),
        (table(6, 3000, 2), "--label y --model gaussian-bayes", 1, "or a diagonal covariance"),
        (table(5000, 30, 2000), "--label y --model bayes", 1, "use fewer columns, levels"),
        (table(6, 2001, 2), "--label y --model bayes", 1, "up to 2000 columns"),
        (table(6, 7000, 2), "--label y --solver newton", 1, "not enough memory"),
        (WIDE, "--solver newton", 2, "Hessian to fit in memory; for this model use"),
        (WIDE, "--path --c-count 5000", 1, "a path of 5000 fits needs 800 MB"),
        (WIDE, "--prior firth", 2, "too large to hold"),
        (libsvm(2, 2, 2**32), "", 1, "the limit of 4294967295"),
    ],
    ids=lambda value: "data" if "\n" in str(value) else None,
)
def test_an_impossible_fit(ogive, text, options, status, words):
    command = ("train", ogive.write("data", text), *options.split(), "-o", "model")
    assert words in ogive.error(*command, status=status, **capped(200))
    assert ogive.files() == ["data"]


def test_a_comparison_goes_on_without_a_model_that_cannot_fit(ogive):
    data = ogive.write("data", table(20, 1000, 4))
    text = ogive("compare", data, "--label", "y", "--cv", 2, **capped(150)).stdout
    assert "naive-bayes" in text
    assert "not enough memory" in text


def test_memory_that_grows_in_small_steps(ogive):
    data = ogive.write("data", table(3, 200_000, 2))
    error = ogive.error("train", data, "--label", "y", "-o", "model", **capped(40))
    assert "not enough memory" in error
    assert ogive.files() == ["data"]


def test_the_largest_libsvm_index_takes_little_memory(ogive):
    data = ogive.write("data", libsvm(10, 2, 2**32 - 1))
    assert ogive.json("train", data, **capped(30))["terms"][-1] == "4294967295"


@pytest.mark.parametrize(
    ("source", "command", "words"),
    [
        ("cat /dev/zero", "train -", "is not UTF-8 text"),
        ("cat /dev/zero", "summary -", "is not UTF-8 text"),
        ("yes", "summary -", "not an Ogive model"),
        ("yes {", "summary -", "not enough memory: reading standard input"),
        ("tr '\\0' a </dev/zero", "train -", ":1: the line is longer than the limit of 256 MiB"),
    ],
)
def test_endless_input(ogive, source, command, words):
    with subprocess.Popen(source, shell=True, stdout=subprocess.PIPE) as endless:
        cap = capped(200 if "summary" in command else 1000)
        assert words in ogive.error(*command.split(), stdin=endless.stdout, **cap)


def test_a_decompression_bomb(ogive):
    packer = zlib.compressobj(wbits=31)
    member = packer.compress((b"#" * (2**20 - 1) + b"\n") * 4) + packer.flush()
    bomb = ogive.write("bomb", zlib.compress(b"1 1:1\n0 1:2\n" * 9, wbits=31) + member * 400)
    assert "more than its limit of 1024 MiB" in ogive.error("train", bomb, **capped(500))


@pytest.mark.parametrize("classes", [500, 1200])
def test_many_classes_never_hold_every_score(ogive, classes):
    """Each class has its own level, but every fifth round of rows has that of the next class."""
    rounds = 5 * (4000 // classes)
    rows = [(k, (k + (n % 5 == 0)) % classes) for n in range(rounds) for k in range(classes)]
    data = ogive.table(y=[f"c{y}" for y, _ in rows], x=[f"v{x}" for _, x in rows])
    options = ("--label", "y", "--model", "naive-bayes", "--smoothing", 0, "-o", "model")
    cap = capped(70 if classes == 500 else 140)
    expected = {"accuracy": 0.8, "nll": -0.8 * math.log(0.8) - 0.2 * math.log(0.2)}
    fit = ogive.json("train", data, *options, **cap)["train"]
    measured = ogive.json("evaluate", "model", data, **({} if classes == 500 else cap))
    for metrics in (fit, measured):
        assert {key: metrics[key] for key in expected} == pytest.approx(expected)
    assert (measured.get("auc") is None) == (classes > 1000)


def test_sparse_rows_are_predicted_in_order_across_slices(ogive):
    classes = 400
    weights = [[50 * (k == column) for column in range(7)] for k in range(classes)]
    model = {
        "format": "ogive-model",
        "version": 1,
        "options": {"model": "logistic"},
        "classes": list(map(str, range(classes))),
        "parameters": {"columns": 7, "intercepts": [0] * 7 + [-999] * 393, "weights": weights},
    }
    data = ogive.write("data", "".join(f"0 {row % 7 + 1}:1\n" for row in range(11_000)))
    lines = ogive("predict", ogive.write("model", json.dumps(model)), data).stdout.splitlines()
    assert [line[0] for line in lines[1:]] == [str(row % 7) for row in range(11_000)]


def test_an_array_model_and_an_estimate_take_their_rows_in_batches(ogive):
    model = {
        "format": "ogive-model",
        "version": 1,
        "options": {"model": "linear"},
        "parameters": {"columns": 2, "intercepts": [0], "weights": [[1, 10]]},
    }
    ogive.write("model", json.dumps(model))
    # Only the last row shows that indices count from 0.
    ogive.write("sparse", "0 1:1\n" * 100_000 + "0 0:1\n")
    lines = ogive("predict", "model", "sparse", "--memory", "1M").stdout.split()
    assert lines[1:] == ["10"] * 100_000 + ["1"]

    ogive.write("table", "a,b\n" + "1,2\n3,4\n" * 2_000_000)
    small = ("table", "--memory", "8M")
    ogive("predict", "model", *small, "-o", "/dev/null", **capped(40))
    options = ("--column", "b,a", "--distribution", "gaussian")
    report = ogive.json("estimate", *small, *options, **capped(40))
    assert [entry["mle"] for entry in report["parameters"][:2]] == pytest.approx([3, 2])
