"""Measures each command at a usual size and at ten times it, along one axis at a time.

    python bench/limits.py build/ogive [AXIS...]

docs/limits.md has the results. It needs GNU time, and no Python package.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

draw = random.Random(0)


def table(count: int, width: int, classes: int = 2) -> list[str]:
    """The label, then numbers, of which the first says something about it."""
    cells = [f"{draw.gauss(0, 1):.4f}" for _ in range(10_000)]
    lines = [",".join(["y", *(f"x{at}" for at in range(width))])]
    for _ in range(count):
        label = draw.randrange(classes)
        first = f"c{label},{label / classes + draw.gauss(0, 1):.4f}"
        lines.append(",".join([first, *draw.choices(cells, k=width - 1)]))
    return lines


def levels(count: int) -> Iterable[str]:
    yield "y,shop"
    for _ in range(500_000):
        shop = draw.randrange(count)
        yield f"{int(draw.random() < 0.3 + 0.4 * (shop % 2))},s{shop}"


def documents(words: int) -> Iterable[str]:
    vocabulary = [f"w{at}" for at in range(1000, 6000)]
    yield "y,text"
    for row in range(100):
        yield f"{row % 2},{' '.join(draw.choices(vocabulary, k=words))}"


def sparse(features: int) -> Iterable[str]:
    for row in range(20_000):
        indices = sorted(draw.sample(range(1, features), 50))
        yield f"{row % 2} " + " ".join(f"{index}:1" for index in indices)


# The usual size, the lines of each file at a size, and the options of training.
LABEL = ["--label", "y"]
AXES: dict[str, tuple[int, Callable[[int], list[Iterable[str]]], list[str]]] = {
    "rows": (100_000, lambda size: [table(size, 20)], LABEL),
    "columns": (2_000, lambda size: [table(300, size)], LABEL),
    "levels": (10_000, lambda size: [levels(size)], LABEL),
    "classes": (30, lambda size: [table(30_000, 10, size)], LABEL),
    "words in a line": (4_000, lambda size: [documents(size)], [*LABEL, "--text", "text"]),
    "weights": (100_000, lambda size: [sparse(size)], []),
    "files": (100, lambda size: [table(100, 20) for _ in range(size)], LABEL),
}


def measure(folder: Path, *command: str) -> str:
    """CPU seconds over all threads, and the peak resident set."""
    timer = ["/usr/bin/time", "-o", "time", "-f", "%U %S %M"]
    subprocess.run(
        [*timer, *command],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    user, system, peak = map(float, (folder / "time").read_text().split())
    return f"{user + system:.2f} s, {peak * 1024 / 1e6:.0f} MB"


def main(program: str, *chosen: str) -> None:
    ogive = str(Path(program).resolve())
    print("| Axis | Size | `train` | `predict` | `summary` | `evaluate --report` |")
    print("| --- " * 6 + "|")
    for axis in chosen or AXES:
        usual, make, options = AXES[axis]
        for size in (usual, 10 * usual):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                data = []
                for at, lines in enumerate(make(size)):
                    data.append(f"{at}.txt")
                    (folder / data[-1]).write_text("\n".join(lines) + "\n")
                commands = [
                    ["train", *data, *options, "-o", "model"],
                    ["predict", "model", *data],
                    ["summary", "model"],
                    ["evaluate", "model", *data, "--report", "page.html"],
                ]
                figures = [measure(folder, ogive, *command) for command in commands]
            print(f"| {axis.capitalize()} | {size:,} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
