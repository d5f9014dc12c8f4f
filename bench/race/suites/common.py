"""What the suites share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from race import judges
from race.contest import Contest, Entrant
from race.files import public, read_libsvm, read_table
from race.peers import logistic_peers, ogive
from race.problem import Problem

Maker = Callable[[np.random.Generator, float], Problem]
Source = tuple[str, Callable[[], Problem]]  # A name for the cache, and how to make the problem.


@dataclass(frozen=True)
class Settings:
    size: float
    seed: int
    cache: Path

    def generated(self, maker: Maker, share: float = 1, name: str = "", seed: int = 0) -> Source:
        size, seed = self.size * share, self.seed + seed
        key = f"{name or maker.__name__}-{size:g}-{seed}".replace(".", "_")
        return key, lambda: maker(np.random.default_rng(seed), size)


def libsvm_file(name: str) -> Source:
    return name.replace(".", "_"), lambda: read_libsvm(public(f"libsvm/{name}"))


def table_file(name: str, label: str, separator: str = ",") -> Source:
    return name.replace(".", "_"), lambda: read_table(public(f"tables/{name}"), label, separator)


def everyone(problem: Problem) -> list[Entrant]:
    return [ogive.entrant(), *logistic_peers(problem)]


def logistic_contest(
    name: str,
    source: Source,
    target: float | None = None,
    entrants: Callable[[Problem], list[Entrant]] = everyone,
) -> Contest:
    return Contest(name, *source, entrants, judges.logistic, target, logistic=True)
