"""Every later release must read the files in data/, which are never edited.

Each test gives the rows that its file was made from, and derives what is expected from those. The
first model, shard and checkpoint files are tested in test_model_file.py, test_shards.py and
test_checkpoint.py.
"""

import json
import re
import shutil
from math import exp, factorial, prod, sqrt
from pathlib import Path
from statistics import NormalDist, mean

import pytest
from xxhash import xxh3_64_intdigest

DATA = Path(__file__).parent / "data"
L = {"x": [0, 1, 2, 3], "y": [1, 3, 5, 8]}
# Least squares gives 0.8 + 2.3 x, with these.
RESIDUALS = [0.2, -0.1, -0.4, 0.3]
# Made from LIBSVM rows with one index each: labels 1 2 3 3 for 7, and 1 2 2 2 3 for 4000000000.
SHARES = [[1 / 4, 1 / 4, 2 / 4], [1 / 5, 3 / 5, 1 / 5]]


def leverage(x):
    return 1 / 4 + (x - 1.5) ** 2 / 5


def predict(ogive, name, text, *options):
    """The numbers of each row of predictions, without a class."""
    rows = ogive.predict(DATA / f"version-1-{name}.json", ogive.write("new", text), *options)
    skipped = any(key.startswith("p_") for key in rows[0])
    return [[float(cell) for cell in list(row.values())[skipped:]] for row in rows]


def shares(*weights):
    return pytest.approx([weight / sum(weights) for weight in weights], rel=1e-6)


def test_every_family_has_a_file(ogive):
    offered = ogive.error("train", "absent", "--model", "?", status=2)
    families = set(re.search("one of (.*), not", offered)[1].split(", "))
    kept = {json.loads(path.read_text())["options"]["model"] for path in DATA.glob("*.json")}
    assert kept == families | {"one-versus-rest"}


def test_linear_with_its_covariance(ogive):
    # Student's t with 2 degrees of freedom, at 0.975.
    reach = 4.302653 * sqrt(sum(r * r for r in RESIDUALS) / 2 * leverage(5))
    assert predict(ogive, "linear", "x\n5\n", "--interval", "confidence") == [
        pytest.approx([12.3, 12.3 - reach, 12.3 + reach], rel=1e-6)
    ]


def test_softmax_on_listed_indices(ogive):
    rows = predict(ogive, "softmax", "1 7:1\n1 4000000000:1\n")
    assert rows == [shares(*row) for row in SHARES]


def test_hashed_levels(ogive):
    y = {"ant": 1, "bee": 2, "cat": 4, "dog": 8, "eel": 16, "fox": 32}
    bucket = {level: xxh3_64_intdigest(level.encode()) % 4 for level in y}
    means = [mean(y[other] for other in y if bucket[other] == bucket[level]) for level in y]
    rows = predict(ogive, "hashed", "\n".join(["c", *y]))
    assert [row[0] for row in rows] == pytest.approx(means)


def test_one_versus_rest(ogive):
    sigmoids = [1 / (1 + exp(-score)) for score in (2, -1, 0)]
    assert predict(ogive, "one-versus-rest", "x\n2\n") == [shares(*sigmoids)]


def test_naive_bayes_with_every_distribution(ogive):
    """g,b,c,p,e,u,t,y
    0,1,red,1,1,0,ab ab cd,A
    2,0,blue,3,3,4,ab,A
    4,1,red,4,2,1,cd,B
    6,1,red,6,6,3,cd cd ab,B
    """

    def likelihood(centre, one, blue, count, wait, width, ab):
        # One pseudo-row at the mean of all four.
        rate, scale = (count + 3.5) / 3, (wait + 3) / 3
        poisson = rate**2 * exp(-rate) / factorial(2)
        densities = [NormalDist(centre, 1).pdf(2.5), exp(-5 / scale) / scale, 1 / width]
        return prod([*densities, one, blue, poisson, ab * ab * (1 - ab)])

    expected = shares(
        likelihood(1, 2 / 4, 2 / 4, 4, 4, 4, 4 / 6), likelihood(5, 3 / 4, 1 / 4, 10, 8, 2, 2 / 6)
    )
    assert predict(ogive, "naive", "g,b,c,p,e,u,t\n2.5,1,blue,2,5,2,ab cd ab\n") == [expected]


@pytest.mark.parametrize("name", ["gaussian", "pairwise"])
def test_full_covariances(ogive, name):
    """A has (0,0) (2,2) (0,2) (2,0), and B has (4,1) (6,3) (4,3) (6,5). In the pairwise file, A
    also has x = 0 and x = 2 with no z."""
    a = (4 if name == "gaussian" else 6) * NormalDist(1, 1).pdf(2.5)
    b = 4 * NormalDist(5, 1).pdf(2.5)
    # In B, z is x - 2 with noise of variance 1.
    both = shares(a * NormalDist(1, 1).pdf(2), b * NormalDist(0.5, 1).pdf(2))
    assert predict(ogive, name, "x,z\n2.5,2\n2.5,\n") == [both, shares(a, b)]


def test_automatic_shrinkage(ogive):
    """A has 0 and 2, and B has 4 and 6. One column has nothing to shrink."""
    assert predict(ogive, "shrunk", "x\n2.5\n") == [shares(1, exp(-2))]


@pytest.mark.parametrize(("name", "error"), [("joint", 1e-12), ("discriminative", 1e-3)])
def test_models_that_reach_the_frequencies(ogive, name, error):
    """Of 3 rows with x = 0, one has the label 1; of 5 with x = 1, four do."""
    rows = predict(ogive, name, "x\n0\n1\n")
    assert [row[1] for row in rows] == pytest.approx([1 / 3, 4 / 5], abs=error)


def test_a_shard_file_of_libsvm_data(ogive):
    rows = ogive.predict(DATA / "version-1-softmax.json", DATA / "version-1-libsvm.shards")
    assert [float(row["p_2"]) for row in rows] == pytest.approx([1 / 4] * 4 + [3 / 5] * 5)
    fit = ogive.json("train", DATA / "version-1-libsvm.shards", "--prior", "none", "--no-intercept")
    assert fit["train"]["accuracy"] == pytest.approx(5 / 9)
    assert fit["terms"][-2:] == ["7", "4000000000"]


def test_a_checkpoint_of_finished_folds(ogive):
    shutil.copy(DATA / "version-1-folds.checkpoint", ogive.folder / "saved")
    options = "--label y --model linear --prior none --cv 4 --checkpoint saved --max-iter 0"
    # With no iteration allowed, the scores can only come from the file.
    report = ogive.json("train", ogive.table(**L), *options.split(), status=None)
    left_out = [r / (1 - leverage(x)) for x, r in zip(L["x"], RESIDUALS, strict=True)]
    assert report["cv"]["mse"] == pytest.approx(mean(r * r for r in left_out))
