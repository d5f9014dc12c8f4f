"""Reading data files."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ogive import _core
from ogive._options import USUAL_THREADS
from ogive._results import DataWarning, in_python, parse_classes, warn
from ogive._table import Column, Table
from ogive._types import Array, Data

if TYPE_CHECKING:
    from ogive._estimator import Estimator

Path = str | os.PathLike[str]


def read(
    path: Path | Sequence[Path],
    label: str | int | Sequence[str | int] | None = None,
    *,
    model: "Estimator | None" = None,
    **options: Data,
) -> tuple[Any, Array | None]:
    """Reads a delimited table or a LIBSVM file, compressed or not, and returns `(x, y)`.

    `x` is a SciPy CSR matrix for LIBSVM data, an array for a table of complete numbers, and
    otherwise a `Table`. Identifiers are left out, and so are rows with no label.

    Parameters
    ----------
    path
        A file, or several with the same columns.
    label
        A column's name, or its position from 1; or several. LIBSVM data needs none. Without
        one, a table's `y` is None.
    model
        A fitted estimator, for test data. A LIBSVM file then gets its width, and a table is read
        with its columns and levels in mind.
    **options
        Those of "read" and "columns" in `describe_options`, such as `separator` and `ignore`.
    """
    paths = [path] if isinstance(path, str | bytes | os.PathLike) else path
    date_format = options.pop("date_format", "")
    given = {"threads": USUAL_THREADS, **options, "label": label}
    trained = None if model is None else model._whole_model()
    if (
        trained
        and trained.encoder
        and trained.encoder.has_header
        and isinstance(label, str)
        and not label.isdecimal()
    ):
        trained = trained.named(trained.classes, [], [label], [])
    try:
        found = _core.read([os.fsencode(name) for name in paths], given, date_format, trained)
    except (_core.InputError, _core.OptionError) as error:
        raise type(error)(in_python(str(error))) from None
    notes = [in_python(note) for note in found["notes"]]
    for note in notes:
        if note.startswith(("left out", "skipped")):
            warn(note, DataWarning)
    x = _table(found, notes, date_format, model is not None) if "columns" in found else found["x"]
    return x, _labels(found["y"], found["classes"])


def _table(found: dict[str, Any], notes: list[str], date_format: str, for_model: bool) -> Table:
    roles: dict[str, Any] = {"date_format": date_format} if date_format else {}
    for name, _, _, role in found["columns"]:
        roles.setdefault(role, []).append(name)
    parts = [Column(name, values, levels) for name, values, levels, _ in found["columns"]]
    rows = len(parts[0].values)
    labels = {} if for_model else found["labels"]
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
