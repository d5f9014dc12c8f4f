import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import ogive
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def sample(rng):
    """Makes correlated, off-centre features, and labels drawn from a softmax or a linear model."""

    def make(classes=2, rows=300, columns=5):
        x = rng.normal(size=(rows, columns)) @ (np.eye(columns) + 0.2) + 1
        scores = (x - 1) @ rng.normal(size=(columns, max(classes, 1))) / 2
        if classes == 0:
            return x, scores[:, 0] + 3 + rng.normal(size=rows)
        return x, np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)

    return make


@pytest.fixture
def customers(rng):
    """A frame with a number, a number with gaps and a category, and text labels."""
    frame = pd.DataFrame(
        {
            "age": rng.normal(40, 10, 400),
            "spend": np.where(rng.random(400) < 0.1, np.nan, rng.normal(5, 1, 400)),
            "plan": rng.choice(["basic", "plus", "pro"], 400),
        }
    )
    score = (frame["age"] - 40) / 10 + (frame["plan"] == "plus") + rng.logistic(size=400)
    return frame, pd.Series(np.where(score > 0, "yes", "no"), name="churned")


@pytest.fixture
def command(tmp_path):
    program = Path(os.environ.get("OGIVE_PROGRAM", ROOT / "build-dev/ogive")).resolve()

    def run(*arguments):
        line = [program, *map(str, arguments)]
        return subprocess.check_output(line, cwd=tmp_path, text=True, timeout=60)

    return run


@pytest.fixture
def python(tmp_path):
    """Returns what a program prints in a new interpreter, which imports the same package."""
    environment = os.environ | {"PYTHONPATH": str(Path(ogive.__file__).parents[1])}

    def run(program):
        line = [sys.executable, "-c", program]
        return subprocess.check_output(line, cwd=tmp_path, env=environment, text=True, timeout=60)

    return run
