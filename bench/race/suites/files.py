"""Reading a numeric CSV file, and going from a LIBSVM file to a saved model."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from sklearn.datasets import dump_svmlight_file

from race import judges, workloads
from race.contest import OGIVE, Contest, Entrant
from race.peers import files, ogive
from race.problem import Array, Problem
from race.suites.common import Settings


def _written(path: Path, write: Callable[[str], None]) -> Path:
    if not path.exists():
        write(f"{path}.partial")
        Path(f"{path}.partial").replace(path)
    return path


def csv_table(rng: np.random.Generator, size: float) -> Problem:
    problem = workloads.tall(rng, size / 4)
    return replace(problem, x=problem.x.round(6))


def libsvm_text(rng: np.random.Generator, size: float) -> Problem:
    problem = workloads.text(rng, size / 5)
    problem.x.data = problem.x.data.round(6)
    return replace(problem, intercept=False)


def column_sums(problem: Problem) -> Array:
    return np.asarray(problem.x.sum(axis=0))


def contests(settings: Settings) -> list[Contest]:
    table, text = settings.generated(csv_table), settings.generated(libsvm_text)

    def readers(problem: Problem) -> list[Entrant]:
        columns = {"label": problem.y, **{f"x{at}": x for at, x in enumerate(problem.x.T)}}
        path = _written(
            settings.cache / f"{table[0]}.csv",
            lambda name: pyarrow.csv.write_csv(pa.table(columns), name),
        )
        return [
            Entrant(OGIVE, ogive.LIBRARY, partial(files.prepare_reader, "ogive", path)),
            Entrant("Polars", files.POLARS, partial(files.prepare_reader, "polars", path)),
            Entrant("PyArrow", files.PYARROW, partial(files.prepare_reader, "pyarrow.csv", path)),
        ]

    def trainers(problem: Problem) -> list[Entrant]:
        write = partial(dump_svmlight_file, problem.x, problem.y, zero_based=False)
        path = _written(settings.cache / f"{text[0]}.libsvm", write)
        theirs = partial(files.prepare_liblinear_train, path)
        return [
            Entrant(OGIVE, files.OGIVE_COMMAND, partial(files.prepare_ogive_train, path)),
            Entrant("liblinear-train", files.LIBLINEAR_COMMAND, theirs, 1e-3),
        ]

    return [
        Contest("read-csv", *table, readers, partial(judges.statistics, column_sums), 1.5),
        Contest("libsvm-to-model", *text, trainers, judges.logistic, 10),
    ]
