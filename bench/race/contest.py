"""What is raced: a contest, its entrants, and their results."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from race.problem import Array, Problem

GAP = 1e-6
OGIVE = "Ogive"


def cores() -> int:
    return len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Runner:
    """Only `run` is timed. It takes a tolerance, or None for the default."""

    run: Callable[[Any], Any]
    answer: Callable[[Any], Array]  # Turns what `run` returned into what the judge takes.
    # Some solvers can show each iterate to a callback, and stop after a number of iterations.
    trace: Callable[[Callable[[Array], None]], None] | None = None
    run_iterations: Callable[[Any], Any] | None = None


@dataclass(frozen=True)
class Library:
    package: str  # Its name on PyPI, or a command.
    load: Callable[[], object]  # Runs once, before the forks, so it must start no thread pool.


@dataclass(frozen=True)
class Entrant:
    name: str
    library: Library
    prepare: Callable[[Problem], Runner]  # Not timed. It is pickled, so it cannot be a lambda.
    tolerance: float | None = None  # Where the search starts. None: one run, with the defaults.
    variant: str = ""  # The input layout, or other settings, where a peer has several.
    unsuited: str = ""  # Why it cannot take part.
    threads: int | None = None  # Confines the process to this many cores.
    blas_threads: int | None = None


@dataclass(frozen=True)
class Judge:
    error: Callable[[Array], float]  # An answer counts if this is at most GAP.
    proof: float | None = None  # Bounds the error of the optimum that `error` measures from.


@dataclass(frozen=True)
class Stage:
    """A problem, and the file from which child processes read it."""

    problem: Problem
    path: Path


@dataclass(frozen=True)
class Contest:
    name: str
    data: str  # Names the cached problem, which contests may share.
    make: Callable[[], Problem]
    entrants: Callable[[Problem], list[Entrant]]  # Ogive first, then the likeliest peer.
    judge: Callable[[Stage], Judge]
    target: float | None = None
    logistic: bool = False  # A plain fit, so it can be warmed up, and tried on fewer rows.


@dataclass
class Result:
    name: str
    variant: str = ""
    seconds: float | None = None  # The best time to reach the gap.
    over: float | None = None  # Or the time at which it was stopped.
    note: str = ""
    setting: str = ""
    gap: float | None = None
    extra_bytes: int | None = None  # How far the first run raised the peak of resident memory.
    curve: list[tuple[float, float]] = field(default_factory=list)  # Seconds and gap.
    tolerance: float | None = None


@dataclass
class Outcome:
    suite: str
    name: str
    data: str
    data_bytes: int
    target: float | None
    proof: float | None
    results: list[Result] = field(default_factory=list)
    heat: list[Result] = field(default_factory=list)
