"""Cases that nothing was tuned to. Ogive should be slower than no peer on any of them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from race import workloads
from race.contest import Contest
from race.problem import Problem
from race.suites.common import Settings, Source, libsvm_file, logistic_contest, table_file

SEED = 101  # Added to the race's seed, so that no case is a part of a headline workload.

LIBSVM_FILES = {
    "heart": "heart_scale",
    "ijcnn1": "ijcnn1.trn.gz",
    "agaricus": "agaricus.txt.train.gz",
    "dna": "dna.scale.gz",
    "news-binary": "news20-small.binary.gz",
}
TABLES = {
    "iris": ("iris.csv", "5"),
    "wine": ("wine.csv", "14"),
    "sonar": ("sonar.all-data", "61"),
    "spambase": ("spambase.data.gz", "spam_or_not"),
    "higgs": ("higgs.train.tsv.gz", "1", "\t"),
    "bank": ("bank-full.csv.gz", "y", ";"),
    "census": ("adult-train.csv.gz", "15"),
    "shuttle": ("shuttle.trn.gz", "10", " "),
    "letter": ("letterdata.csv.gz", "letter"),
    "covtype": ("covtype.20k.data.gz", "55"),
}


def _changed(source: Source, name: str, change: Callable[[Problem], Problem]) -> Source:
    return f"{source[0]}-{name}".replace(".", "_"), lambda: change(source[1]())


def _weighted(problem: Problem) -> Problem:
    return replace(problem, weights=np.random.default_rng(SEED).lognormal(size=len(problem.y)))


def _with_c(c: float) -> Callable[[Problem], Problem]:
    return lambda problem: replace(problem, c=c)


def contests(settings: Settings) -> list[Contest]:
    def shape(rows: int, columns: int, classes: int = 2, mean: float = 0) -> Source:
        def make(rng: np.random.Generator, size: float) -> Problem:
            count = max(int(rows * size), min(rows, 2000))
            return workloads.correlated(rng, count, columns, classes, mean)

        return settings.generated(make, name=f"{rows}x{columns}x{classes}{mean:+}", seed=SEED)

    dense, text = shape(60_000, 45), settings.generated(workloads.text, 0.03, seed=SEED)
    changes: list[tuple[str, Source, Callable[[Problem], Problem]]] = [
        ("sorted-labels", dense, lambda p: p.take(np.argsort(p.y, kind="stable"))),
        ("column-major", dense, lambda p: replace(p, x=np.asfortranarray(p.x))),
        ("float32", dense, lambda p: replace(p, x=p.x.astype(np.float32))),
        ("weights", dense, _weighted),
        ("dense-C-0.01", dense, _with_c(0.01)),
        ("dense-C-100", dense, _with_c(100)),
        ("text-C-0.01", text, _with_c(0.01)),
        ("text-C-100", text, _with_c(100)),
    ]
    sources = {
        "5-columns": shape(300_000, 5),
        "45-columns": dense,
        "300-columns": shape(10_000, 300),
        "more-columns-than-rows": shape(300, 3000),
        "rare-positives": shape(100_000, 30, mean=-8),
        "3-classes": shape(30_000, 30, 3),
        "20-classes": shape(8000, 40, 20),
        "100-classes": shape(5000, 20, 100),
        "small-raw": settings.generated(workloads.raw, 0.08, seed=SEED),
        "small-clicks": settings.generated(workloads.clicks, 0.02, seed=SEED),
        **{name: _changed(source, name, change) for name, source, change in changes},
        **{name: libsvm_file(file) for name, file in LIBSVM_FILES.items()},
        **{name: table_file(*how) for name, how in TABLES.items()},
    }
    return [logistic_contest(name, source, 1) for name, source in sources.items()]
