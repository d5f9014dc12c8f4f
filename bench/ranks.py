"""Times single-threaded MPI ranks against one process, and counts their messages."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

MPIRUN = ["mpirun", "--allow-run-as-root", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
REPEATS = 3
WORKLOADS = {
    "tall": ["tall.csv", "--label", "y"],
    "classes": ["classes.csv", "--label", "y"],
    "sparse": ["sparse.svm"],
}


def make(folder: Path) -> None:
    """Seeded rows, with labels drawn from the model."""
    rng = np.random.default_rng(0)
    for name, rows, columns, classes in [("tall", 4_000_000, 28, 2), ("classes", 500_000, 100, 10)]:
        x = (rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))).round(2)
        scores = x @ rng.normal(size=(columns, classes)) / np.sqrt(columns)
        y = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
        pl.DataFrame(x).with_columns(y=y).write_csv(folder / f"{name}.csv")
    # Each of 40 fields has one of 2,500 levels, of which the first are the most common.
    fields, levels = 40, 2500
    words = (levels ** rng.random((2_000_000, fields))).astype(int) + levels * np.arange(fields)
    scores = rng.normal(size=fields * levels)[words].sum(axis=1) / 4
    y = (scores - np.median(scores) + rng.logistic(size=len(words)) > 0).astype(int)
    cells = pl.DataFrame(words).select(pl.Series("y", y), pl.all().cast(pl.String) + ":1")
    cells.write_csv(folder / "sparse.svm", include_header=False, separator=" ")


def train(ogive: str, ranks: int, arguments: list[str], *launch: str) -> dict[str, Any]:
    """The fit's summary, with the whole run's seconds and what rank 0 sent."""
    command = [ogive, "train", *arguments, "--threads", "1", "--json"]
    if ranks > 1:
        command = [*MPIRUN, *launch, "-n", str(ranks), *command]
    began = time.perf_counter()
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"OGIVE_TRAFFIC": "1"}
    )
    wall = time.perf_counter() - began
    sent = re.search(r"rank 0 sent (\d+) bytes in (\d+) messages", done.stderr)
    if not done.stdout:
        sys.exit(done.stderr)
    fit: dict[str, Any] = json.loads(done.stdout)["fit"]
    return fit | {"wall": wall, "sent": np.array(sent.groups() if sent else (0, 0), int)}


def compare_times(ogive: str) -> None:
    """The best of a few runs, taken in turn."""
    for name, arguments in WORKLOADS.items():
        runs = [[train(ogive, ranks, arguments) for ranks in (1, 2)] for _ in range(REPEATS)]
        for key in ("seconds", "wall"):
            one, two = np.min([[fit[key] for fit in pair] for pair in runs], axis=0)
            print(f"{name} {key}: {one:.3f} alone, {two:.3f} on two ranks, {one / two:.2f}x")
        print(f"{name} passes: {[fit['passes'] for fit in runs[0]]}; sent: {runs[0][1]['sent']}")


def count_messages(ogive: str) -> None:
    """From the difference between runs that stop at two numbers of iterations."""
    with open("sparse.svm") as rows:
        Path("small.svm").write_text("".join(rows.readlines(1 << 24)))
    with open("tall.csv") as rows:
        Path("small.csv").write_text("".join(rows.readlines(1 << 22)))
    dense = ["small.csv", "--label", "y"]
    cases = [(["small.svm"], name) for name in ("lbfgs", "newton-cg", "stochastic")]
    for data, solver in [*cases, (dense, "gradient"), (dense, "newton"), (dense, "irls")]:
        first, last = (1, 3) if solver in ("newton", "irls") else (2, 12)
        for ranks in (2, 4, 8):
            fits = [
                train(
                    ogive,
                    ranks,
                    [*data, "--solver", solver, "--tol", "1e-15", "--max-iter", str(limit)],
                    "--oversubscribe",
                )
                for limit in (first, last)
            ]
            more = {key: fits[1][key] - fits[0][key] for key in ("iterations", "passes", "sent")}
            size, messages = more["sent"] / more["iterations"]
            passes = more["passes"] / more["iterations"]
            print(f"{data[0]} {solver} {ranks}: {passes=:.2f} {messages=:.1f} bytes={size:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["make", "time", "count"])
    parser.add_argument("folder", type=Path, help="where `make` writes the data")
    parser.add_argument("ogive", nargs="?", type=os.path.abspath, default="build-dev/ogive")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(given.folder)
    if given.action == "make":
        make(Path())
    else:
        {"time": compare_times, "count": count_messages}[given.action](given.ogive)


if __name__ == "__main__":
    main()
