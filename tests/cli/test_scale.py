"""Data in batches and temporary files gives what data in memory does."""

import gzip
import json
import lzma
import os
import signal
import subprocess
import time
import zipfile

import numpy as np
import pytest
from sklearn.metrics import log_loss, roc_auc_score

# Text of over 64 KB then comes in batches, and all but the first 256 KB is kept in files.
TIGHT = ("--memory", "1M")
ROWS = 12_000


def messy_lines(rows=ROWS):
    """Columns whose kind only the whole table shows."""
    random = np.random.default_rng(1)
    x = random.normal(size=rows).round(3)
    y = random.logistic(size=rows) < x
    town = random.choice(["Oslo", "Oslo", "oslo", "Lima", "Pune", "NA"], rows)
    lines = ["id,x,gappy,town,late,dose,price,day,note,w,y"]
    for i in range(rows):
        cells = [
            i + 1,
            x[i],
            "" if i > rows // 2 and i % 7 == 0 else i % 13,
            town[i],
            "None" if i < rows * 3 // 4 else ["low", "high"][i % 2],
            "more" if i > rows * 3 // 4 and i % 2 else ["2", "4"][i % 3 == 0],
            f'"${1000 + i % 50:,}"',
            f"2024-{i % 12 + 1:02}-{i % 27 + 1:02}",
            f'"w{i % 31} and\nw{i * i % 17}"' if i % 5 == 0 else f"w{i % 29}",
            i % 4,
            "" if i % 1000 == 999 else ["no", "yes"][int(y[i])],
        ]
        lines.append(",".join(map(str, cells)))
    return lines


@pytest.fixture(scope="module")
def messy(tmp_path_factory):
    path = tmp_path_factory.mktemp("scale") / "messy.csv"
    path.write_text("\n".join(messy_lines()) + "\n")
    return path


def assert_same(one, other):
    """Of two reports in JSON, but for times and the course of the fit."""
    if isinstance(one, dict):
        assert one.keys() == other.keys()
        for key in one.keys() - {"seconds", "reason", "gap", "iterations", "passes", "history"}:
            assert_same(one[key], other[key])
    elif isinstance(one, list):
        for left, right in zip(one, other, strict=True):
            assert_same(left, right)
    elif isinstance(one, float):
        assert one == pytest.approx(other, rel=1e-6, abs=1e-7)
    else:
        assert one == other


@pytest.mark.parametrize(
    "options",
    [
        "--label y --text note --weight w --tol 1e-14",
        "--label y --ignore note --prior none",
        "--label y --ignore note --cv 3 -C 1 --tol 1e-14",
        "--label town --ignore note --prior laplace -C 0.01 --tol 1e-14",
        "--label x --model linear --categorical gappy --ignore note",
        "--label y --model naive-bayes --text note --cv 3",
        "--label y --model gaussian-bayes --only x,gappy,price",
        "--label y --model bayes --only town,late,dose",
    ],
)
def test_every_model_is_the_same_from_batches_and_from_shards(ogive, messy, options):
    def train(data, *more):
        return ogive.json("train", data, "--test", data, *options.split(), *more)

    expected = train(messy)
    assert_same(train(messy, *TIGHT), expected)
    ogive("convert", messy, "messy.shards", *TIGHT)
    assert_same(train("messy.shards"), expected)


def test_columns_are_told_from_all_batches(ogive, messy):
    report = ogive.json("train", messy, "--label", "y", "--ignore", "note", *TIGHT)
    assert report["rows"] == ROWS - ROWS // 1000
    assert report["terms"][1:] == [
        *("x", "gappy", "gappy (missing)", "town=Lima", "town=Oslo", "town=Pune"),
        *("town=(missing)", "late=None", "late=high", "late=low", "dose=2", "dose=4"),
        *("dose=more", "price", "day", "w"),
    ]


def test_compare(ogive, messy):
    arguments = ("compare", messy, "--label", "y", "--only", "x,town", "--cv", "2")
    assert_same(ogive.json(*arguments, *TIGHT), ogive.json(*arguments))


def test_pipes_archives_and_many_files(ogive, messy):
    def coefficients(*data, **options):
        arguments = ("--label", "y", "--text", "note", "--tol", "1e-14", *TIGHT)
        return ogive.json("train", *data, *arguments, **options)["coefficients"]

    expected = coefficients(messy)
    text = messy.read_text()
    lines = messy_lines()
    with zipfile.ZipFile(ogive.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", text)
    ogive.write("a.gz", gzip.compress(text.replace("\n", "\r\n").encode(), 1))
    ogive.write("a.xz", lzma.compress(text.encode("utf-16"), preset=0))
    ogive.write("a.csv", "Sales\n\n" + text + "Total" + "," * 10 + "\n")
    ogive("convert", messy, "a.shards", *TIGHT)
    for name in ("a.zip", "a.gz", "a.xz", "a.csv", "a.shards"):
        assert_same(coefficients(name), expected)
        with subprocess.Popen(["cat", ogive.folder / name], stdout=subprocess.PIPE) as cat:
            assert_same(coefficients("-", stdin=cat.stdout), expected)
    parts = [
        ogive.write(f"{first}.csv", "\n".join([lines[0], *lines[first : first + 1000]]))
        for first in range(1, ROWS, 1000)
    ]
    assert_same(coefficients(*parts), expected)


def test_a_quoted_cell_may_be_longer_than_a_batch(ogive):
    long = '1,"' + "word\n" * 200_000 + '",0\n'
    text = "x,note,y\n" + "1,a,0\n2,b,1\n2,b,0\n1,a,1\n" * 10_000 + long + "2,b,1\n"
    arguments = ("train", "-", "--label", "y", "--ignore", "note", *TIGHT)
    assert ogive.json(*arguments, input=text)["rows"] == 40_002


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        (1, "4O", 'column "x": "4O" is not a number'),
        (1, "1,2", "the row has 12 cells"),
        (9, "-1", 'column "w": the weight is -1'),
        (10, "yes.", 'column "y": the label is spelt both "yes." and "yes"'),
    ],
)
def test_a_fault_in_a_late_batch_has_its_line(ogive, column, cell, message):
    lines = messy_lines()
    cells = "1,1,1,Oslo,low,2,$5,2024-01-01,w,1,yes".split(",")
    cells[column] = cell
    before = "\n".join(lines[:-50]) + "\n"
    ogive.write("a.csv", before + "\n".join([",".join(cells), *lines[-50:]]))
    error = ogive.error("train", "a.csv", "--label", "y", "--weight", "w", *TIGHT)
    assert f"a.csv:{before.count(chr(10)) + 1}: {message}" in error


def test_very_many_levels(ogive):
    """More than are listed at first: an identifier, a category, and times."""
    rows = np.arange(120_000)
    times = (np.datetime64("2024-01-01T00:00:00") + rows * 61).astype(str)
    users = [f"u{row % 40_000}" for row in rows]
    ogive.table(key=[f"k{row}" for row in rows], user=users, at=times, y=rows % 7 % 2)
    arguments = ("train", "data.csv", "--label", "y", "--model", "naive-bayes")
    ogive(*arguments, "-o", "whole.json")
    ogive(*arguments, "-o", "batches.json", *TIGHT)
    whole, batches = (json.loads(ogive.read(name)) for name in ("whole.json", "batches.json"))
    columns = batches["encoding"]["columns"]
    assert [column["kind"] for column in columns] == ["unused", "category", "number", "unused"]
    assert columns[1]["levels"] == sorted(set(users))
    assert_same(columns, whole["encoding"]["columns"])


@pytest.mark.parametrize("far", [0, 4_000_000_000])
def test_libsvm(ogive, far):
    """Index 0, a value other than 1 and the largest index all come late."""
    lines = [f"{'+1' if i % 3 else '-1'} {i % 11 + 1}:1 {i % 97 + 20}:1" for i in range(30_000)]
    ogive.write("a", "\n".join([*lines, f"+1 0:0.5 {far + 200}:2", *lines[:99]]))
    expected = ogive.json("train", "a", "--tol", "1e-14")
    assert expected["classes"] == ["-1", "+1"]
    assert_same(ogive.json("train", "a", "--tol", "1e-14", *TIGHT), expected)
    ogive("convert", "a", "a.shards", *TIGHT)
    assert_same(ogive.json("train", "a.shards", "--tol", "1e-14"), expected)


@pytest.mark.parametrize("digits", [0, 6])
def test_predictions_and_metrics_in_batches(ogive, digits):
    """The AUC of more rows than the limit lets be sorted at once, with many ties and with few."""
    random = np.random.default_rng(2)
    x = random.normal(size=70_000).round(digits)
    y = (random.logistic(size=len(x)) < x).astype(int)
    ogive.table(x=["", *x[1:-1], ""], y=y)
    ogive("train", "data.csv", "--label", "y", "-o", "m.json")
    batches = ogive("predict", "m.json", "data.csv", *TIGHT)
    assert "2 missing numbers" in batches.stderr
    assert batches.stdout == ogive("predict", "m.json", "data.csv").stdout
    p = [float(line.split(",")[2]) for line in batches.stdout.splitlines()[1:]]
    metrics = ogive.json("evaluate", "m.json", "data.csv", *TIGHT)
    assert metrics["auc"] == pytest.approx(roc_auc_score(y, p), rel=1e-10)
    assert metrics["nll"] == pytest.approx(log_loss(y, p), rel=1e-10)


def peak_bytes(ogive, *arguments):
    """A child starts with its parent's peak, so the program's own is read while it runs."""
    peak = 0
    command = [ogive.path, *arguments]
    with subprocess.Popen(command, cwd=ogive.folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with open(f"/proc/{process.pid}/status") as status:
                peaks = [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
            peak = max([peak, *peaks])
            time.sleep(0.005)
    assert process.returncode == 0
    return 1024 * peak


@pytest.mark.plain_build
def test_memory_stays_near_the_limit(ogive):
    """The matrix alone takes 400 MB."""
    cells = np.random.default_rng(3).integers(0, 10, (1000, 51))
    cells[:, 0] %= 2
    block = "".join(",".join(map(str, row)) + "\n" for row in cells)
    ogive.write("a.csv", block * 1000)
    limit = ("--memory", "96M")
    assert peak_bytes(ogive, "train", "a.csv", "--label", "1", "-o", "m.json", *limit) < 150e6
    for command in ("predict", "evaluate"):
        assert peak_bytes(ogive, command, "m.json", "a.csv", *limit) < 150e6


def test_temporary_files_have_no_name_even_before_a_kill(ogive, messy):
    scratch = ogive.folder / "scratch"
    scratch.mkdir()
    command = [ogive.path, "train", "-", "--label", "y", *TIGHT]
    environment = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as process:
        # The write returns only once most of it has been read, and the input stays open.
        lines = messy_lines()
        process.stdin.write("\n".join(lines + lines[1:] * 3).encode())
        with open(f"/proc/{process.pid}/maps") as maps:
            assert str(scratch) in maps.read()
        assert not list(scratch.iterdir())
        process.send_signal(signal.SIGKILL)
    assert not list(scratch.iterdir())
    environment["TMPDIR"] = str(scratch / "absent")
    error = ogive.error("train", messy, "--label", "y", *TIGHT, env=environment)
    assert "TMPDIR" in error


@pytest.mark.parametrize("size", ["512", "lots", "1.5X", "-1G", "2Gigs"])
def test_a_size_that_makes_no_sense(ogive, messy, size):
    assert "--memory" in ogive.error("train", messy, "--label", "y", f"--memory={size}", status=2)


def test_hash_bits(ogive, messy):
    arguments = ("train", messy, "--label", "y", "--only", "town,note,gappy", "--text", "note")
    arguments += ("--categorical", "gappy", "--hash-bits", "3", "--tol", "1e-14")
    report = ogive.json(*arguments, "--test", messy, "-o", "m.json")
    assert_same(ogive.json(*arguments, "--test", messy, *TIGHT), report)
    buckets = {f"{column}#{n}" for column in ("note:", "gappy=") for n in range(8)}
    hashed = {term for term in report["terms"] if term.startswith(("note", "gappy"))}
    assert len(hashed) > 12
    assert hashed - buckets == {"gappy=(missing)"}
    assert "town=Lima" in report["terms"]
    assert ogive.json("evaluate", "m.json", messy)["nll"] == pytest.approx(report["train"]["nll"])
    assert "--hash-bits" in ogive.error(*arguments[:4], "--hash-bits", "0", status=2)


def test_hashed_libsvm_indices_are_taken_modulo(ogive):
    ogive.write("far", "1 1:1 5:2 4000000002:1\n0 2:1 7:1\n1 3:2\n0 8:1 9:1\n")
    ogive.write("near", "1 1:3 2:1\n0 2:1 3:1\n1 3:2\n0 0:1 1:1\n")
    hashed = ogive.json("train", "far", "--hash-bits", "2", "-o", "m.json")
    assert_same(hashed["coefficients"], ogive.json("train", "near")["coefficients"])
    assert ogive.predict("m.json", "far") == ogive.predict("m.json", "near")
