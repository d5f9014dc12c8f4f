"""A fit that cannot fit in memory, and a save that fails, lose nothing and say why."""

import os
import resource
import signal
from contextlib import contextmanager

import numpy as np
import ogive
import pytest
from scipy import sparse


@contextmanager
def limited(kind, size):
    usual = resource.getrlimit(kind)
    resource.setrlimit(kind, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, usual)


def wide(rows, columns):
    return sparse.csr_array((np.ones(rows), np.arange(rows), np.arange(rows + 1)), (rows, columns))


@pytest.mark.parametrize(
    ("model", "x", "classes", "need"),
    [
        # Terabytes, which no allocator would grant if the check were to fail.
        (ogive.LogisticRegression(), wide(60_000, 10**7), 30_000, "30000 x 10000000 weights"),
        (ogive.MultinomialNB(), wide(200, 100_000), 100, "a model of 10000100 numbers"),
        (ogive.QuadraticDiscriminantAnalysis(), np.eye(4, 2000), 2, r"a model of 80\d{5} numbers"),
    ],
    ids=["weights", "counts", "covariance"],
)
@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_a_fit_that_cannot_fit(model, x, classes, need):
    with limited(resource.RLIMIT_RSS, 300_000_000), pytest.raises(MemoryError, match=need):
        model.fit(x, np.arange(x.shape[0]) % classes)
    assert not hasattr(model, "coef_")


@pytest.fixture(params=["model", "report", "shards"])
def save(request, sample, tmp_path_factory):
    x, y = sample()
    model = ogive.LogisticRegression().fit(x, y)
    rows = tmp_path_factory.mktemp("rows") / "rows.csv"
    np.savetxt(rows, x, delimiter=",")
    return {
        "model": model.save,
        "report": lambda path: model.report(path, x, y),
        "shards": lambda path: ogive.convert(rows, path),
    }[request.param]


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "out.html"
    path.write_text("the earlier file")
    yield path
    assert [file.read_text() for file in tmp_path.iterdir()] == ["the earlier file"]


def test_a_full_disk(save, earlier):
    with pytest.raises(OSError, match="File too large"), limited(resource.RLIMIT_FSIZE, 70):
        save(earlier)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_in_the_middle_of_a_write(save, earlier):
    if (child := os.fork()) == 0:
        try:
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            with limited(resource.RLIMIT_CORE, 0), limited(resource.RLIMIT_FSIZE, 70):
                save(earlier)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGXFSZ
