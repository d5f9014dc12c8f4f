"""Reading data files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from ogive import _core
from ogive._arrow import as_paths
from ogive._layout import Layout, marked
from ogive._options import USUAL_THREADS
from ogive._results import DataWarning, in_python, parse_classes, warn
from ogive._table import Column, Table
from ogive._types import Array, Data

if TYPE_CHECKING:
    from ogive._estimator import Estimator

Path = str | os.PathLike[str]


def read(
    path: Path | Sequence[Path] | Data,
    label: str | int | Sequence[str | int] | None = None,
    *,
    model: "Estimator | None" = None,
    **options: Data,
) -> tuple[Any, Array | None]:
    """Reads a delimited table, or a LIBSVM, Parquet, Arrow or shard file, and returns `(x, y)`.

    `x` is a SciPy CSR matrix for LIBSVM data, an array for a table of complete numbers, and
    otherwise a `Table`. Identifiers are left out, and so are rows with no label. A model of `x`
    knows the file's columns.

    Parameters
    ----------
    path
        A file, or several with the same columns; or any object with `__arrow_c_stream__`.
    label
        A column's name, or its position from 1; or several. LIBSVM data needs none. Without
        one, a table's `y` is None.
    model
        A fitted estimator, for test data. A LIBSVM file then gets its width, and a table is read
        with its columns and levels in mind.
    **options
        Those of "read" and "columns" in `describe_options`, such as `separator` and `ignore`.
    """
    date_format = options.pop("date_format", "")
    given = {"threads": USUAL_THREADS, **options, "label": label}
    trained = None if model is None else model._whole_model()
    by_name = isinstance(label, str) and not label.isdecimal()
    if by_name and trained and trained.encoder and Layout(*trained.encoder.layout).has_header:
        trained = trained.named(trained.classes, Layout(targets=(str(label),)))
    with _engine_paths(path) as paths:
        found = _core.read(paths, given, date_format, trained)
    notes = _warn_of_losses(found["notes"])
    layout = Layout(*found.get("layout", ()))
    of_matrix = model is not None and not (model._encoder or hasattr(model, "feature_names_in_"))
    if "columns" in found and not (of_matrix and "layout" in found):
        labels = dict(zip(layout.targets, layout.places, strict=True)) if model is None else {}
        x = _table(found, notes, date_format, labels)
    else:
        x = marked(found["x"], layout)
    if "hash_bits" in options and isinstance(x, Table):
        x.options["hash_bits"] = options["hash_bits"]
    return x, _labels(found["y"], found["classes"])


def convert(
    data: Path | Sequence[Path] | Data,
    path: Path,
    *,
    categorical: Sequence[str | int] = (),
    **options: Data,
) -> None:
    """Parses `data` once, a batch at a time, into a shard file that `read` and `ogive` take.

    Parameters
    ----------
    data
        As for `read`.
    path
        The file to write.
    categorical
        Columns of numbers whose spellings matter.
    **options
        Those of "read" in `describe_options`.
    """
    with _engine_paths(data) as paths:
        output = os.fsencode(path)
        if os.path.exists(output) and any(
            os.path.exists(name) and os.path.samefile(name, output) for name in paths
        ):
            raise _core.OptionError("path names the data itself")
        spelt = [categorical] if isinstance(categorical, str) else list(map(str, categorical))
        notes = _core.convert(paths, output, spelt, {"threads": USUAL_THREADS, **options})
    _warn_of_losses(notes)


@contextmanager
def _engine_paths(data: Data) -> Iterator[list[bytes]]:
    try:
        with as_paths(data) as paths:
            yield paths
    except (_core.InputError, _core.OptionError) as error:
        raise type(error)(in_python(str(error))) from None


def _warn_of_losses(notes: list[str]) -> list[str]:
    notes = [in_python(note) for note in notes]
    for note in notes:
        if note.startswith(("left out", "skipped", "ignored")):
            warn(note, DataWarning)
    return notes


def _table(
    found: dict[str, Any], notes: list[str], date_format: str, labels: dict[str, int]
) -> Table:
    roles: dict[str, Any] = {"date_format": date_format} if date_format else {}
    for name, _, _, role in found["columns"]:
        roles.setdefault(role, []).append(name)
    parts = [Column(name, values, levels) for name, values, levels, _ in found["columns"]]
    rows = len(parts[0].values)
    table = Table(parts, rows, found["has_header"], found["decimal_mark"], roles, notes, labels)
    return table[found["kept"].astype(np.intp)] if len(found["kept"]) else table


def _labels(y: Array | None, classes: list[str]) -> Array | None:
    if y is None:
        return None
    if classes:
        return parse_classes(classes)[y[:, 0].astype(np.intp)]
    values = y[:, 0] if y.shape[1] == 1 else y
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    return whole if np.array_equal(whole, values) else values
