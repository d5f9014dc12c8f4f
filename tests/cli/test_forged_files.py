"""Files that are well formed, with right checksums, but that no Ogive would write."""

import json
import math
import struct

import pytest
from xxhash import xxh3_64_intdigest as checksum

WORD = struct.Struct("<Q").pack
ROWS = {"x": [0, 0, 0, 1, 1, 1, 1, 1] * 2, "y": [1, 0, 0, 1, 1, 1, 1, 0] * 2}


def words(*numbers):
    return struct.pack(f"<{len(numbers)}q", *numbers)


def forge_checkpoint(ogive, command, record):
    """Puts this in place of the job's records, as its first."""
    ogive(*command)
    saved = (ogive.folder / "saved").read_bytes()
    identity = saved[: saved.index(WORD(1) + b"0") - 8]
    body = identity + words(1, 1) + b"0" + record
    ogive.write("saved", body + WORD(checksum(body)))


def numbers(*values):
    return struct.pack(f"<Q{len(values)}d", len(values), *values)


@pytest.mark.parametrize("record", [numbers(), numbers(1, 2, 3), WORD(2**40)], ids=len)
def test_a_fold_with_too_few_scores(ogive, record):
    command = ("train", ogive.table(**ROWS), "--label", "y", "--cv", 2, "--checkpoint", "saved")
    forge_checkpoint(ogive, command, record)
    assert "is damaged; delete it" in ogive.error(*command)


@pytest.mark.parametrize("effort", [(math.nan, 1), (1e300, 1), (-5, 1), (1, math.inf)])
def test_a_fit_with_impossible_counts_starts_afresh(ogive, effort):
    command = ("train", ogive.table(**ROWS), "--label", "y", "--checkpoint", "saved")
    straight = ogive.json(*command)["fit"]
    forge_checkpoint(ogive, command, numbers(*effort, 7, 7))
    resumed = ogive.json(*command)["fit"]
    assert resumed | {"seconds": 0} == straight | {"seconds": 0}


def forge_shards(ogive, text, old, new):
    """Replaces bytes in the file's one group."""
    ogive("convert", ogive.write("text", text), "shards")
    file = (ogive.folder / "shards").read_bytes()
    assert file[72:-64].count(old) == 1
    group = file[72:-64].replace(old, new)
    ogive.write(
        "shards", file[:64] + WORD(checksum(WORD(checksum(group)), 64)) + group + file[-64:]
    )


FAR = "1 5:1 4000000000:1\n0 5:2\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (words(5, 4000000000), words(5, 5)),
        (words(5, 4000000000), words(-5, 4000000000)),
        (words(5, 4000000000), words(5, 2**63 - 1)),
        (b"text" + words(3, 0, 0, 1), b"text" + words(3, 0, 0, 2**63 - 1)),
    ],
    ids=["repeated", "negative", "huge", "line"],
)
def test_indices_and_lines_out_of_range(ogive, old, new):
    forge_shards(ogive, FAR, old, new)
    assert "its parts do not fit together" in ogive.error("train", "shards")


@pytest.mark.parametrize("family", ["gaussian-bayes", "naive-bayes", "bayes"])
def test_levels_in_a_column_that_has_none(ogive, family):
    ogive("train", ogive.table(**ROWS), "--label", "y", "--model", family, "-o", "model")
    model = json.loads(ogive.read("model"))
    model["parameters"]["columns"][0]["levels"] = 3
    assert "damaged" in ogive.error("summary", ogive.write("model", json.dumps(model)), "--json")


def test_a_category_with_no_term_in_a_bayes_model(ogive):
    ogive("train", ogive.table(**ROWS), "--label", "y", "--model", "naive-bayes", "-o", "model")
    model = json.loads(ogive.read("model"))
    model["encoding"]["form"] = "baseline"
    model["encoding"]["columns"].append({"name": "z", "kind": "category", "levels": ["a"]})
    assert "as one term" in ogive.error("summary", ogive.write("model", json.dumps(model)))
