"""Whole numbers that float64 would round, so that two could become one level. They go as text."""

from ogive._types import Array, Data


def are_long_codes(cells: Array) -> bool:
    """Of a NumPy array."""
    if cells.dtype.kind not in "iu" or cells.itemsize < 8:
        return False
    return max(-int(cells.min(initial=0)), int(cells.max(initial=0))) > 2**53


def has_long_codes(column: Data) -> bool:
    """Of an Arrow column."""
    return column.type in ("int64", "uint64") and are_long_codes(column.drop_null().to_numpy())
