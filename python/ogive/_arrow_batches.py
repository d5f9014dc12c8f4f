"""Arrow batches in the two forms that the engine reads. Importing this needs PyArrow."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from ogive._long_codes import has_long_codes

#: A batch has about this many cells: some megabytes, like a batch of text.
_BATCH_CELLS = 1 << 21
_TEXT = pa.dictionary(pa.int32(), pa.large_string())


def open_file(path: bytes) -> pa.RecordBatchReader:
    """A Parquet file, or an Arrow file in either of its forms."""
    file = open(path, "rb")
    start = file.peek(6)
    if start.startswith(b"PAR1"):
        parquet = pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
        schema = parquet.schema_arrow
        batches = parquet.iter_batches(_batch_rows(schema))
    elif start.startswith(b"ARROW1"):
        arrow = pa.ipc.open_file(file)
        schema = arrow.schema
        batches = map(arrow.get_batch, range(arrow.num_record_batches))
    else:
        batches = pa.ipc.open_stream(file)
        schema = batches.schema

    def closing() -> Iterator[pa.RecordBatch]:
        with file:
            yield from batches

    return pa.RecordBatchReader.from_batches(schema, closing())


def plain_type(kind: pa.DataType) -> pa.DataType | None:
    """float64, coded text, or None for a list, a struct or bytes."""
    types = pa.types
    if types.is_dictionary(kind):
        return plain_type(kind.value_type)
    numeric = (types.is_integer, types.is_floating, types.is_decimal, types.is_null)
    if any(test(kind) for test in (*numeric, types.is_duration)):
        return pa.float64()
    spelt = (types.is_string, types.is_large_string, types.is_boolean, types.is_temporal)
    if str(kind) == "string_view" or any(test(kind) for test in spelt):
        return None if types.is_interval(kind) else _TEXT
    return None


def plain_batches(source: pa.RecordBatchReader, used: list[int]) -> Iterator[pa.RecordBatch]:
    """The `used` columns in their plain types, with no nulls, in one even batch at least.

    A column of whole numbers is text in the batches where it has long codes.
    """
    for group in _regrouped(source, _batch_rows(source.schema)):
        columns = pa.Table.from_batches(group, source.schema).select(used).columns
        yield pa.record_batch(list(map(_plain, columns)), names=list(map(str, used)))


def _batch_rows(schema: pa.Schema) -> int:
    # A cell of text weighs more than a number.
    cells = sum(8 if plain_type(field.type) == _TEXT else 1 for field in schema)
    return max(_BATCH_CELLS // max(cells, 1), 16)


def _regrouped(batches: Iterable[pa.RecordBatch], rows: int) -> Iterator[list[pa.RecordBatch]]:
    waiting: list[pa.RecordBatch] = []
    count = 0
    for batch in batches:
        for first in range(0, len(batch), rows):
            if count >= rows:
                yield waiting
                waiting, count = [], 0
            waiting.append(batch.slice(first, rows))
            count += len(waiting[-1])
    yield waiting


def _plain(column: pa.ChunkedArray) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        kind = column.type.value_type
        kind = pa.large_string() if "string" in str(kind) else kind
        decoded = [chunk.dictionary.cast(kind).take(chunk.indices) for chunk in column.chunks]
        column = pa.chunked_array(decoded, kind)
    if plain_type(column.type) == _TEXT or has_long_codes(column):
        text = column.cast(pa.large_string()).fill_null("")
        return text.combine_chunks().dictionary_encode()
    if pa.types.is_duration(column.type):
        column = column.cast(pa.int64())
    return column.cast(pa.float64(), safe=False).fill_null(float("nan")).combine_chunks()
