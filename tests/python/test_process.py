"""Living with the rest of a Python program: threads, signals, forks and imports."""

import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import ogive
import pytest

ROOT = Path(__file__).resolve().parents[2]


def test_ctrl_c_from_another_thread_stops_a_fit(sample):
    """The timer's thread can run only if the fit has released the GIL."""
    x, y = sample(rows=50_000)
    endless = {"step": 1e-12, "time_limit": 20}
    model = ogive.LogisticRegression(method="gradient", max_iter=10**9, options=endless)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(x, y)
    signal.signal(signal.SIGINT, usual)
    assert not hasattr(model, "coef_")


def test_threads_change_no_bit(sample):
    x, y = sample(3, rows=50_000)

    def chances(jobs):
        return ogive.LogisticRegression(n_jobs=jobs).fit(x, y).predict_proba(x)

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(chances, [1, 2, -1, None])
    assert all(np.array_equal(first, other) for other in others)


def test_a_forked_child_can_fit(python):
    program = """
import os, numpy as np, ogive
x = np.random.default_rng(0).normal(size=(100_000, 8))
fit = lambda: ogive.Ridge().fit(x, x[:, 0]).coef_
first = fit()
if os.fork() == 0:
    os._exit(0 if np.array_equal(fit(), first) else 1)
print(os.wait()[1])
"""
    assert python(program) == "0\n"


def test_import_loads_no_heavy_library(python):
    program = "import sys, ogive; print({'numpy', 'sklearn'} & set(sys.modules), ogive.__version__)"
    assert re.fullmatch(r"set\(\) \d+\.\d+\.\d+\n", python(program))


def test_every_public_name_exists_and_is_documented():
    names = set(ogive.__all__) - {"__version__"}
    assert [name for name in names if not getattr(ogive, name).__doc__] == []
