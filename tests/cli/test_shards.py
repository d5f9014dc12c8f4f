"""The shard file: what it keeps, and what is refused."""

import math
import os
import random
import struct
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import ROOT

KEPT = ROOT / "tests/cli/data/version-1.shards"
# What it was made from, with a column for each stored type.
KEPT_TEXT = """x,count,half,tenth,zip,y
0,300,0.5,0.1,007,yes
0,-1,1.5,0.2,007,no
0,7,,0.3,7,no
1,300,0.5,0.1,010,yes
1,2,2.5,0.7,010,yes
1,5,0.5,0.1,7,yes
1,-9,1.5,0.2,007,yes
1,0,1,0.9,7,no
"""


def test_a_file_of_version_1_gives_the_known_fit(ogive):
    report = ogive.json("train", KEPT, "--label", "y", "--only", "x", "--prior", "none", "-o", "m")
    assert report["coefficients"] == [pytest.approx([math.log(1 / 2), math.log(8)])]
    predicted = [float(row["p_yes"]) for row in ogive.predict("m", KEPT)]
    assert predicted == pytest.approx([1 / 3] * 3 + [0.8] * 5)
    ogive.write("kept.csv", KEPT_TEXT)
    ogive("train", "kept.csv", "--label", "y", "--categorical", "zip", "-o", "m")
    assert ogive.predict("m", KEPT) == ogive.predict("m", "kept.csv")


def test_the_same_data_gives_the_same_bytes(ogive):
    ogive.write("kept.csv", KEPT_TEXT)
    assert "8 rows of 6 columns" in ogive("convert", "kept.csv", "new.shards").stdout
    assert (ogive.folder / "new.shards").read_bytes() == KEPT.read_bytes()


def test_small_whole_numbers_take_a_byte(ogive):
    ogive.write("a.csv", "a,b\n" + "200,17\n" * 10_000)
    ogive("convert", "a.csv", "a.shards")
    assert (ogive.folder / "a.shards").stat().st_size < 21_000


def test_other_commands_take_it(ogive):
    ogive.write("kept.csv", KEPT_TEXT)
    arguments = ("--column", "tenth", "--distribution", "gaussian")
    estimates = [ogive.json("estimate", data, *arguments) for data in (KEPT, "kept.csv")]
    assert estimates[0] == estimates[1]
    assert ogive.json("train", KEPT, "kept.csv", KEPT, "--label", "y")["rows"] == 24


def test_an_error_names_the_line_of_the_text(ogive):
    error = ogive.error("train", KEPT, "--label", "y", "--weight", "count")
    assert 'kept.csv:3: column "count"' in error


def test_any_damage_is_refused(ogive):
    whole = KEPT.read_bytes()
    seeded = random.Random(1)
    files = [whole[:size] for size in (8, 63, 64, 128, len(whole) - 64, len(whole) - 1)]
    files += [whole + whole, whole[:64] + whole[-64:], whole[:-64] + whole[64:]]
    for at in [20, 64, 72, len(whole) - 1, *seeded.sample(range(16, len(whole)), 12)]:
        files.append(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
    for damaged in files:
        error = ogive.error("train", ogive.write("bad", damaged), "--label", "y")
        assert "cut short or damaged" in error


def test_a_newer_version_is_refused(ogive):
    whole = KEPT.read_bytes()
    ogive.write("new", whole[:8] + struct.pack("<q", 2) + whole[16:])
    assert "version 2" in ogive.error("train", "new", "--label", "y")


def test_convert_replaces_only_a_shard_file(ogive):
    for name in ("a.csv", "b.csv"):
        ogive.write(name, KEPT_TEXT)
    assert "not a shard file" in ogive.error("convert", "a.csv", "b.csv", status=2)
    ogive.error("convert", "a.csv", "-o", "a.csv", status=2)
    ogive.error("convert", "a.csv", status=2)
    assert ogive.read("a.csv") == ogive.read("b.csv") == KEPT_TEXT
    ogive("convert", "a.csv", "c")
    before = (ogive.folder / "c").read_bytes()
    ogive.error("convert", ogive.write("bad.csv", KEPT_TEXT + "1,2\n"), "c")
    assert (ogive.folder / "c").read_bytes() == before
    assert "16 rows" in ogive("convert", "a.csv", "b.csv", "c").stdout


def test_parquet_goes_through_the_python_package(ogive):
    table = pa.table({"x": [0, 0, 0, 1, 1, 1, 1, 1], "y": list("yNNyyyyN")})
    pq.write_table(table, ogive.folder / "a.parquet")
    arguments = ("train", "a.parquet", "--label", "y", "--prior", "none")
    environment = {**os.environ, "PATH": str(ogive.folder)}
    if not ogive.path.with_name("ogive-arrow").exists():
        assert "pip install '.[arrow]'" in ogive.error(*arguments, env=environment)
    # As pip writes it.
    ogive.write("ogive-arrow", f"#!{sys.executable}\nfrom ogive._arrow import main\nexit(main())\n")
    (ogive.folder / "ogive-arrow").chmod(0o755)
    environment["PYTHONPATH"] = str(ROOT / "build-dev/python")
    report = ogive.json(*arguments, env=environment)
    assert report["coefficients"] == [pytest.approx([math.log(1 / 2), math.log(8)])]
    ogive.write("a.parquet", (ogive.folder / "a.parquet").read_bytes()[:-20])
    assert "a.parquet cannot be read" in ogive.error(*arguments, env=environment)
