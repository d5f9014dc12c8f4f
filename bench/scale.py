"""Times training on data larger than --memory, beside Vowpal Wabbit. docs/scale.md has results.

It needs NumPy, Polars and, for `vw`, the package vowpalwabbit. The files stay in FOLDER for the
next run: about 15 GB at the default size.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from string import ascii_letters

import numpy as np
import polars as pl

STEPS = ["convert", "shards-in-memory", "shards", "text-in-memory", "text", "evaluate", "vw"]
BLOCK = 500_000


def numbers(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """28 correlated columns with five decimals, and their scores."""
    model = np.random.default_rng(0)
    x = random.standard_normal((BLOCK, 28), np.float32)
    x += 0.5 * random.standard_normal((BLOCK, 1), np.float32)
    return x, x @ model.normal(0, 0.3, 28)


def clicks(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """20 categories of 4 to 20,000 levels, of which a few are common, and their scores."""
    model = np.random.default_rng(0)
    levels = np.geomspace(4, 20_000, 20)
    x = (levels ** random.random((BLOCK, 20), np.float32)).astype(np.int32)
    return x, model.normal(0, 0.3, (20, 20_001))[np.arange(20), x].sum(axis=1) - 1


DATA = {"numbers": numbers, "clicks": clicks}


def write(stem: Path, draw: Callable[..., tuple[np.ndarray, np.ndarray]], rows: int) -> None:
    """The same rows as CSV and in Vowpal Wabbit's format."""
    random = np.random.default_rng(rows)
    with stem.with_suffix(".part").open("wb") as csv, stem.with_suffix(".vw").open("wb") as vw:
        for first in range(0, rows, BLOCK):
            x, scores = draw(random)
            y = np.where(random.logistic(size=BLOCK) < scores, 1, -1)
            names = list(ascii_letters[: x.shape[1]])
            table = pl.DataFrame(x, names).select(pl.lit(y).alias("label"), pl.all())
            if x.dtype.kind == "f":
                table = table.with_columns(pl.col(names).cast(pl.Float64).round(5))
                cells = [name + ":" + pl.col(name).cast(pl.String) for name in names]
            else:
                table = table.with_columns((n + pl.col(n).cast(pl.String)).alias(n) for n in names)
                cells = [pl.col(name) for name in names]
            table = table.head(rows - first)
            table.write_csv(csv, include_header=first == 0)
            line = pl.concat_str("label", pl.lit("|"), *cells, separator=" ")
            table.select(line).write_csv(vw, include_header=False, quote_style="never")
    stem.with_suffix(".part").rename(stem.with_suffix(".csv"))


def run(name: str, *command: object) -> str:
    """Prints the time and peak resident memory, and returns the output."""
    start = time.perf_counter()
    words = list(map(str, command))
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout is not None
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(output)
    seconds = time.perf_counter() - start
    print(f"{name:18} {seconds:6.2f} s {usage.ru_maxrss * 1024 / 1e6:6.0f} MB", flush=True)
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ogive", default="ogive")
    parser.add_argument("--data", choices=DATA, default="numbers")
    parser.add_argument("--rows", type=int, default=18_000_000)
    parser.add_argument("--memory", default="512M")
    parser.add_argument("--steps", nargs="*", choices=STEPS, default=STEPS)
    parser.add_argument("--vw", default="", help="more options for Vowpal Wabbit's training")
    given = parser.parse_args()
    train = given.folder / f"{given.data}-{given.rows}"
    test = given.folder / f"{given.data}-held-out"
    for stem, rows in ((train, given.rows), (test, 2 * BLOCK)):
        if not stem.with_suffix(".csv").exists():
            # A child starts with the peak memory of its parent, so this one must stay small.
            if os.fork() == 0:
                write(stem, DATA[given.data], rows)
                os._exit(0)
            os.wait()
    csv, shards, model = (train.with_suffix(suffix) for suffix in (".csv", ".shards", ".json"))
    limit = ("--memory", given.memory)
    for step in given.steps:
        if step == "convert":
            run(step, given.ogive, "convert", csv, shards, *limit)
        elif step == "evaluate":
            run(step, given.ogive, "evaluate", model, csv)
        elif step == "vw":
            vw = (sys.executable, "-m", "vowpalwabbit", "--loss_function", "logistic", "-d")
            weights = train.with_suffix(".weights")
            run(step, *vw, train.with_suffix(".vw"), "--quiet", "-f", weights, *given.vw.split())
            report = run("  to evaluate", *vw, test.with_suffix(".vw"), "-t", "-i", weights)
            print("  held-out loss", re.findall(r"average loss = (\S+)", report)[0])
        else:
            data = shards if step.startswith("shards") else csv
            options = ("--label", "label", "--json", "-o", model)
            report = run(step, given.ogive, "train", data, *options, *limit * ("-in-" not in step))
            print("  fit", json.loads(report)["fit"])
            command = [given.ogive, "evaluate", model, test.with_suffix(".csv"), "--json"]
            print("  held-out loss", json.loads(subprocess.check_output(command))["nll"])


if __name__ == "__main__":
    main()
