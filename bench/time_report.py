"""Times the HTML report on large problems. Run it where `ogive` can be imported."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import ogive
from scipy import sparse

REPEATS = 3


def problems() -> Iterator[tuple[str, Any, Any, Any]]:
    """A name, a model and its rows."""
    random = np.random.default_rng(0)
    x = random.random((10_000_000, 20), np.float32)
    y = x[:, 0] - x[:, 1] + random.random(len(x), np.float32)
    yield "10 million x 20, two classes", ogive.LogisticRegression(), x, y > 0.5
    yield "10 million x 20, linear", ogive.LinearRegression(), x, y
    labels = (10 * x[:, 0]).astype(int) * 10 + (10 * (y % 1)).astype(int) % 10
    yield "10 million x 20, 100 classes, naive Bayes", ogive.GaussianNB(), x, labels

    rows, each = 200_000, 50
    columns = (1_000_000 ** random.random(rows * each)).astype(np.int32)
    starts = np.arange(0, rows * each + 1, each)
    words = sparse.csr_array((np.ones(rows * each), columns, starts), (rows, 1_000_000))
    words.sum_duplicates()
    score = words @ random.normal(size=1_000_000)
    labels = score > np.median(score)
    yield "200,000 x 1 million, sparse", ogive.LogisticRegression(), words, labels
    labels = score.argsort().argsort() % 20
    yield "The same, 20 classes, naive Bayes", ogive.MultinomialNB(), words, labels
    x = random.random((100, 1_000_000), np.float32)
    yield "100 x 1 million, dense", ogive.LogisticRegression(), x, np.arange(100) % 2


def main() -> None:
    """Prints a Markdown table."""
    print("| Problem | Seconds | kB |\n| --- | --- | --- |")
    for name, model, x, y in problems():
        model.fit(x, y)
        times = []
        for _ in range(REPEATS):
            start = time.perf_counter()
            page = model.report()
            times.append(time.perf_counter() - start)
        print(f"| {name} | {min(times):.2f} | {len(page.encode()) / 1000:.0f} |", flush=True)


if __name__ == "__main__":
    main()
