"""What a fit says about itself."""

import inspect
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ogive._types import Array

PACKAGE = str(Path(__file__).parent)
ADVICE = r"pass --(keep|text|categorical|encoding) ([^\s,;]+)"


class DataWarning(UserWarning):
    """A column was left out, or prediction met a value that training never saw."""


class Iteration(NamedTuple):
    """The state after one iteration. Iteration 0 is the start."""

    iteration: int
    passes: float
    seconds: float
    objective: float
    gap: float
    target_gap: float


@dataclass(frozen=True)
class FitSummary:
    """How a solver fared. `objective` is the value minimised, and `gap` its estimated excess."""

    solver: str
    #: "converged", "iteration-limit", "no-finite-optimum" and so on; `reason` is a sentence on it.
    stop: str
    reason: str
    iterations: int
    passes: float
    objective: float
    gap: float
    seconds: float
    trace: list[Iteration] = field(repr=False)

    @property
    def converged(self) -> bool:
        """Whether the optimum was reached."""
        return self.stop == "converged"

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Self:
        """From the native module's dict."""
        fields["trace"] = [Iteration(*step) for step in fields["trace"]]
        return cls(**fields)


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warns at the first line outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_code.co_filename.startswith(PACKAGE):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


def warn_unless_converged(summary: FitSummary) -> None:
    """Raises scikit-learn's `ConvergenceWarning`, which callers' filters already name."""
    if not summary.converged:
        from sklearn.exceptions import ConvergenceWarning

        warn(f"{summary.solver} did not converge: {in_python(summary.reason)}", ConvergenceWarning)


def print_progress(step: Iteration) -> None:
    """One line of `verbose`."""
    print(
        f"iteration {step.iteration:4d}  passes {step.passes:7.1f}  "
        f"objective {step.objective:<18.12g}  gap {step.gap:8.2e}  {step.seconds:.3f} s",
        flush=True,
    )


def in_python(message: str) -> str:
    """The engine names an option by its flag; here it is a key of `options`."""
    message = re.sub(ADVICE, r"pass the option \1='\2'", message)
    flag = r'("[^"]*")|(?<!\S)--([a-z][a-z0-9-]*)'
    return re.sub(flag, lambda m: m[1] or f"the option {m[2].replace('-', '_')!r}", message)


def parse_classes(names: list[str]) -> Array:
    """A file holds classes as text. They come back as numbers or truth values where all are."""
    if set(names) <= {"False", "True"}:
        return np.array([name == "True" for name in names])
    whole = r"[-+]?(0|[1-9]\d{0,17})"
    for pattern, kind in ((whole, int), (whole + r"\.\d+", float)):
        if all(re.fullmatch(f"{whole}|{pattern}", name, re.ASCII) for name in names):
            return np.array([kind(name) for name in names])
    return np.array(names, object)
