"""Names for the types that many signatures share."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
#: An array, a SciPy sparse matrix, a pandas, Polars or Arrow frame, a `Table`, or nested lists.
Data: TypeAlias = Any
#: The engine's options by name. `ogive.describe_options()` lists them.
Options: TypeAlias = Mapping[str, Any]
