"""Parquet and Arrow data, batch by batch. It is also the program `ogive-arrow`."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ogive import _core
from ogive._types import Data

#: Objects that the engine is reading, by the names that stand for them among paths.
_OBJECTS: dict[bytes, Data] = {}


@contextmanager
def as_paths(data: Data) -> Iterator[list[bytes]]:
    """What the engine takes for a path, an object with `__arrow_c_stream__`, or several."""
    if isinstance(data, io.IOBase):
        raise TypeError("pass the file's path, not the open file")
    single = isinstance(data, str | bytes | os.PathLike) or hasattr(data, "__arrow_c_stream__")
    paths: list[bytes] = []
    try:
        for one in [data] if single else data:
            if hasattr(one, "__arrow_c_stream__"):
                paths.append(b"<Arrow data %x.%d>" % (id(paths), len(paths)))
                _OBJECTS[paths[-1]] = one
            else:
                paths.append(os.fsencode(one))
        yield paths
    finally:
        for path in paths:
            _OBJECTS.pop(path, None)


class Source:
    """What the engine reads of a file or object: names, notes and a C stream of plain batches."""

    def __init__(self, path: bytes) -> None:
        self.name = "the Arrow data" if path in _OBJECTS else path.decode(errors="replace")
        self.notes: list[str] = []
        try:
            import pyarrow as pa

            from ogive._arrow_batches import open_file, plain_batches, plain_type
        except ImportError:
            raise _core.InputError(
                f'{self.name} is read through PyArrow; install it with "pip install pyarrow"'
            ) from None
        try:
            given = _OBJECTS.get(path)
            source = open_file(path) if given is None else pa.RecordBatchReader.from_stream(given)
            used = self._choose(source.schema, lambda kind: plain_type(kind) is not None)
            self.batches = plain_batches(source, list(used.values()))
        except (pa.ArrowException, OSError) as error:
            raise _core.InputError(f"{self.name} cannot be read: {error}") from None
        self.names = list(used)

    def _choose(self, schema: Data, usable: Callable[[Data], bool]) -> dict[str, int]:
        used: dict[str, int] = {}
        for at, field in enumerate(schema):
            # pandas saves an index that has no name under this one.
            name = "rownames" if field.name == "__index_level_0__" else field.name or str(at + 1)
            while name in used:
                name += f".{at + 1}"
            if usable(field.type):
                used[name] = at
            else:
                self.notes.append(f"left out column {name!r}, whose type is {field.type}")
        if not used:
            raise _core.InputError(f"{self.name} has no column of numbers, text or dates")
        return used


def main() -> int:
    """Writes the file that it is given to standard output, as a shard file, for `ogive` to read."""
    if len(sys.argv) != 2 or sys.stdout.isatty():
        sys.exit("ogive runs this program itself; give it the Parquet or Arrow file as DATA")
    try:
        _core.convert([os.fsencode(sys.argv[1])], b"-", [], {})
    except (_core.InputError, _core.FileError) as error:
        sys.exit(str(error))
    return 0
