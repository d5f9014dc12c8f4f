"""Columns of numbers and text, in the form that the engine's encoder reads."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from ogive import _core
from ogive._layout import layout_of
from ogive._long_codes import are_long_codes, has_long_codes
from ogive._types import Array, Data


class Column(NamedTuple):
    """Numbers, with NaN where missing; or positions in `levels`, negative where missing."""

    name: str
    values: Array
    levels: list[str] | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """What `read` returns for a file with text or missing cells. Every estimator takes one.

    Indexing picks rows, and `numpy.asarray` gives the terms that regression would fit.
    """

    parts: list[Column]
    rows: int
    has_header: bool = True
    decimal_mark: str = "."
    #: Options such as `categorical` that go with the table. An estimator's own override them.
    options: dict[str, Any] = field(default_factory=dict)
    #: What the reader assumed or left out.
    notes: Sequence[str] = ()
    #: The names of the file's label columns, and their positions in it, for a saved model to know.
    labels: dict[str, int] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return [column.name for column in self.parts]

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        return self.rows, len(self.parts)

    def numbers(self, names: Data = None) -> Array:
        """The features, or the named columns, with NaN where missing. None may hold text."""
        ignored = self.options.get("ignore", ())
        used = [column for column in self.parts if column.name not in ignored]
        if names is not None:
            by_name = dict(zip(self.columns, self.parts, strict=True))
            if absent := [name for name in names if name not in by_name]:
                raise ValueError(f"the table lacks the columns {absent}")
            used = [by_name[name] for name in names]
        for column in used:
            if column.levels is not None:
                raise ValueError(f"column {column.name!r} holds text, where numbers are needed")
        return np.column_stack([column.values for column in used])

    def __len__(self) -> int:
        return self.rows

    def __repr__(self) -> str:
        return f"Table({self.rows} rows; {', '.join(map(repr, self.columns))})"

    def __getitem__(self, rows: Data) -> Self:
        picked = np.atleast_1d(np.arange(self.rows)[rows])
        parts = [column._replace(values=column.values[picked]) for column in self.parts]
        return replace(self, parts=parts, rows=len(picked))

    def __array__(self, dtype: Data = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a Table becomes an array only by a copy")
        terms = _core.learn_encoder(self, None, self.options).encode(self, 0).matrix()
        return np.asarray(terms if isinstance(terms, np.ndarray) else terms.toarray(), dtype)


def library_of(data: Data) -> str | None:
    """The library whose frame this is. None of them is imported for the asking."""
    for name, *kinds in (
        ("pandas", "DataFrame"),
        ("polars", "DataFrame"),
        ("pyarrow", "Table", "RecordBatch"),
    ):
        module = sys.modules.get(name)
        if module and isinstance(data, tuple(getattr(module, kind) for kind in kinds)):
            return name
    return None


def has_text(data: Data) -> bool:
    """Whether this is a table with a column that is not numbers."""
    match library_of(data):
        case "pandas":
            kinds = (getattr(kind, "categories", kind) for kind in set(data.dtypes))
            return any(getattr(kind, "dtype", kind).kind not in "biufc" for kind in kinds)
        case "polars":
            return not all(map(_is_polars_number, data.dtypes))
        case "pyarrow":
            return not all(map(_is_arrow_number, data.schema.types))
    return isinstance(data, Table)


def column_names(data: Data) -> list[str]:
    """Those of a frame, a `Table` or an array from `read`. Any other array has none."""
    if layout := layout_of(data):
        return layout.names
    return list(map(str, getattr(data, "column_names", getattr(data, "columns", ()))))


def has_names(data: Data) -> bool:
    """Whether this is a frame, a `Table` or an array from `read` whose columns have names."""
    if layout := layout_of(data):
        return layout.has_header and bool(layout.columns)
    if isinstance(data, Table):
        return data.has_header
    library = library_of(data)
    return all(isinstance(name, str) for name in data) if library == "pandas" else bool(library)


def declared_categories(data: Data) -> list[str]:
    """The columns of a pandas frame that have its category type."""
    if library_of(data) != "pandas":
        return []
    return [str(name) for name, kind in data.dtypes.items() if kind.name == "category"]


def as_table(data: Data) -> Table:
    """A frame's columns, or an array's, which `read` names, or else their positions from 0."""
    if isinstance(data, Table):
        return data
    match library_of(data):
        case "pandas":
            parts = [_from_pandas(str(name), column) for name, column in data.items()]
            return Table(parts, len(data), has_names(data))
        case "polars":
            return Table([_from_polars(column) for column in data.get_columns()], len(data))
        case "pyarrow":
            return Table(list(map(_from_arrow, data.column_names, data.columns)), len(data))
    cells = data.toarray() if hasattr(data, "toarray") else np.asarray(data)
    if cells.ndim != 2:
        raise ValueError(f"Expected 2D array, got {cells.ndim}D array instead. Reshape your data.")
    if (layout := layout_of(data)) and layout.names:
        parts = list(map(column_of, layout.names, cells.T))
        return Table(parts, len(cells), options={"keep": layout.names})
    parts = [column_of(str(position), column) for position, column in enumerate(cells.T)]
    return Table(parts, len(cells), has_header=False)


def column_of(name: str, cells: Array) -> Column:
    """One dimension of an array of any type."""
    if cells.dtype.kind in "biuf" and not are_long_codes(cells):
        single = cells.dtype == np.float32
        return Column(name, np.require(cells, np.float32 if single else np.float64, "A"))
    positions: dict[Any, int] = {}
    codes = [
        -1 if cell is None or cell != cell else positions.setdefault(cell, len(positions))
        for cell in cells.tolist()
    ]
    return Column(name, np.array(codes, np.int64), [_spelling(cell) for cell in positions])


def _spelling(cell: object) -> str:
    return cell.decode() if isinstance(cell, bytes) else str(cell)


def _from_pandas(name: str, column: Data) -> Column:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column_of(name, column.to_numpy())
    long = column.dtype.kind in "iu" and are_long_codes(column.dropna().to_numpy())
    if column.dtype.kind in "biuf" and not long:
        return column_of(name, column.to_numpy(np.float64, na_value=np.nan))
    codes, levels = column.factorize()
    return Column(name, codes, [_spelling(level) for level in levels.tolist()])


def _is_polars_number(kind: Data) -> bool:
    return bool(kind.is_numeric() or kind == sys.modules["polars"].Boolean)


def _from_polars(column: Data) -> Column:
    polars = sys.modules["polars"]
    long = column.dtype in (polars.Int64, polars.UInt64) and are_long_codes(
        column.drop_nulls().to_numpy()
    )
    if _is_polars_number(column.dtype) and not long:
        return column_of(column.name, column.cast(polars.Float64).to_numpy())
    text = column.cast(polars.String)
    levels = text.drop_nulls().unique(maintain_order=True)
    codes = text.cast(polars.Enum(levels)).to_physical().cast(polars.Int32).fill_null(-1)
    return Column(column.name, codes.to_numpy(), levels.to_list())


def _is_arrow_number(kind: Data) -> bool:
    types = sys.modules["pyarrow"].types
    tests = (types.is_integer, types.is_floating, types.is_boolean, types.is_decimal)
    return any(test(kind) for test in tests)


def _from_arrow(name: str, column: Data) -> Column:
    if _is_arrow_number(column.type) and not has_long_codes(column):
        return column_of(name, column.cast("float64", safe=False).to_numpy(zero_copy_only=False))
    coded = column.cast("large_string").dictionary_encode()
    if hasattr(coded, "combine_chunks"):
        coded = coded.combine_chunks()
    return Column(name, coded.indices.fill_null(-1).to_numpy(), coded.dictionary.to_pylist())
