"""Parquet files and Arrow streams give what the same table does as text."""

import datetime
import decimal

import numpy as np
import ogive
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest
from ogive import _arrow_batches

ROWS = 300


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr(_arrow_batches, "_BATCH_CELLS", 2000)
    rows = range(ROWS)
    start = datetime.datetime(2024, 1, 1)
    return pa.table(
        {
            "real": [None if i % 50 == 7 else i * i % 31 / 8 for i in rows],
            "small": pa.array([i % 5 - 2 for i in rows], pa.int8()),
            "money": [decimal.Decimal(i % 9) / 4 for i in rows],
            "town": [None if i % 40 == 0 else ["Lima", "Århus", "Pune"][i % 3] for i in rows],
            "coded": pa.array([["a", "b"][i > 200] for i in rows]).dictionary_encode(),
            "flag": [i % 4 == 0 for i in rows],
            "day": [(start + datetime.timedelta(i % 45)).date() for i in rows],
            "at": [start + datetime.timedelta(seconds=i * i % 977 * 900.5) for i in rows],
            "y": [["no", "yes"][i * i % 7 < 3] for i in rows],
        }
    )


def test_every_source_reads_like_csv(table, tmp_path):
    pl.from_arrow(table).write_csv(tmp_path / "a.csv")
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=70)
    pa.feather.write_feather(table, tmp_path / "a.arrow", chunksize=11)
    with pa.ipc.new_stream(tmp_path / "a.arrows", table.schema) as writer:
        writer.write_table(table)
    ogive.convert(table, tmp_path / "a.shards")
    x, y = ogive.read(tmp_path / "a.csv", "y")
    files = [tmp_path / f"a.{suffix}" for suffix in ("parquet", "arrow", "arrows", "shards")]
    for source in (*files, table.to_reader(7), pl.from_arrow(table), [table[:99], table[99:]]):
        other, labels = ogive.read(source, "y")
        np.testing.assert_allclose(np.asarray(other), np.asarray(x), rtol=1e-15)
        np.testing.assert_array_equal(labels, y)


def test_long_codes_stay_apart_and_lists_are_named():
    table = pa.table({"code": [2**60, 2**60 + 1] * 5, "list": [[1]] * 10, "y": [0, 1] * 5})
    with pytest.warns(ogive.DataWarning, match="list"):
        x, y = ogive.read(table, "y", categorical="code")
    assert ogive.LogisticRegression().fit(x, y).score(x, y) == 1


def test_long_codes_stay_apart_when_the_first_batch_has_none(monkeypatch):
    monkeypatch.setattr(_arrow_batches, "_BATCH_CELLS", 32)
    codes = [7] * 40 + [2**60, 2**60 + 1, 7]
    x, _ = ogive.read(pa.table({"code": codes, "y": [0] * 42 + [1]}), "y", categorical="code")
    assert sorted(np.asarray(x).sum(axis=0)) == [1, 1, 41]


def test_a_stream_that_fails_leaves_no_file(table, tmp_path):
    def batches():
        yield from table.to_batches(50)
        raise OSError("the disk is gone")

    with pytest.raises(ogive.InputError, match="the disk is gone"):
        ogive.convert(pa.RecordBatchReader.from_batches(table.schema, batches()), tmp_path / "a")
    assert not list(tmp_path.iterdir())


def test_read_within_a_memory_limit(tmp_path):
    x = np.random.default_rng(0).integers(0, 99, (40_000, 20)).astype(float)
    ogive.convert(pl.DataFrame(x).with_columns(y=x[:, 0] - 2 * x[:, 1]), tmp_path / "a")
    mapped, y = ogive.read(tmp_path / "a", "y", memory="4M")
    np.testing.assert_array_equal(mapped, x)
    coefficients = ogive.LinearRegression().fit(mapped, y).coef_
    np.testing.assert_allclose(coefficients, [1, -2] + [0] * 18, atol=1e-9)
