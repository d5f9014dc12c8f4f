"""Work that starts from a file. The file is in the page cache for every entrant."""

from __future__ import annotations

import json
import shutil
import subprocess
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from race.contest import Library, Runner
from race.problem import Array, Foreign, Problem


def _require(command: str) -> None:
    if not shutil.which(command):
        raise FileNotFoundError(f"no {command} on the PATH")


# The readers are imported after the fork, because an import may start their threads.
POLARS, PYARROW = Library("polars", dict), Library("pyarrow", dict)
OGIVE_COMMAND = Library("ogive", partial(_require, "ogive"))
LIBLINEAR_COMMAND = Library("liblinear-train", partial(_require, "liblinear-train"))


def prepare_reader(package: str, path: Path, _problem: Problem) -> Runner:
    """The answer is each feature's sum. No table is turned into a matrix on the clock."""
    module = import_module(package)
    if package == "ogive":
        return Runner(
            lambda _: module.read(path, label="label"), lambda read: np.asarray(read[0]).sum(axis=0)
        )
    return Runner(
        lambda _: module.read_csv(path),
        lambda table: np.array([column.to_numpy().sum() for column in _columns(table)[1:]]),
    )


def _columns(table: Foreign) -> list[Foreign]:
    return list(table.get_columns() if hasattr(table, "get_columns") else table.columns)


def _run(*command: object) -> None:
    # The command must end when the time cap ends this process.
    words = ["setpriv", "--pdeathsig", "KILL", *map(str, command)]
    subprocess.run(words, check=True, capture_output=True)


def _padded(weights: Foreign, problem: Problem) -> Array:
    """A file does not show trailing columns that are all zero, and there is no intercept."""
    return np.pad(np.asarray(weights, float), (0, problem.x.shape[1] + 1 - len(weights)))


def prepare_ogive_train(path: Path, problem: Problem) -> Runner:
    saved = path.with_suffix(".ogive.json")

    def answer(_: None) -> Array:
        return _padded(json.loads(saved.read_text())["parameters"]["weights"][0], problem)

    return Runner(lambda _: _run("ogive", "train", path, "--no-intercept", "-o", saved), answer)


def prepare_liblinear_train(path: Path, problem: Problem) -> Runner:
    saved = path.with_suffix(".liblinear")

    def answer(_: None) -> Array:
        header, weights = saved.read_text().split("\nw\n")
        sign = 1 if "label 1 " in header else -1  # The weights score its first label.
        return sign * _padded(weights.split(), problem)

    return Runner(
        lambda tolerance: _run("liblinear-train", "-q", "-s", 0, "-e", tolerance, path, saved),
        answer,
    )
