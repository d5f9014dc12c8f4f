import numpy as np
import pytest
from scipy import stats

VALUES = np.array([2, 0, 3, 1, 1, 4, 2, 2, 5, 1, 3, 2])
SQUARES = ((VALUES - 2) ** 2).sum()


def estimate(ogive, options, **columns):
    return ogive.json("estimate", ogive.table(**columns), *options.split())


@pytest.mark.parametrize(
    ("options", "posterior", "mode", "likeliest"),
    [
        (
            "poisson --shape 3 --rate 4",
            stats.gamma(29, scale=1 / 16),
            28 / 16,
            stats.poisson(26 / 12),
        ),
        ("exponential", stats.gamma(13, scale=1 / 26), 12 / 26, stats.expon(scale=26 / 12)),
        ("uniform --shape 2 --scale 6", stats.pareto(14, scale=6), 6, stats.uniform(0, 5)),
        (
            "gaussian --known-covariance 2 --mean -1 --mean-covariance 0.5",
            stats.norm(11 / 8, 8**-0.5),
            11 / 8,
            stats.norm(26 / 12, 2**0.5),
        ),
        (
            "gaussian --known-mean 2 --shape 3 --scale 2",
            stats.invgamma(9, scale=2 + SQUARES / 2),
            (2 + SQUARES / 2) / 10,
            stats.norm(2, (SQUARES / 12) ** 0.5),
        ),
    ],
)
def test_estimates_match_scipy(ogive, options, posterior, mode, likeliest):
    report = estimate(ogive, f"--column x --level 0.9 --distribution {options}", x=VALUES)
    (found,) = report["parameters"]
    assert [found["map"], found["mean"]] == pytest.approx([mode, posterior.mean()])
    assert [found["lower"], found["upper"]] == pytest.approx(posterior.interval(0.9))
    log_density = getattr(likeliest, "logpmf", None) or likeliest.logpdf
    assert report["log_likelihood"] == pytest.approx(log_density(VALUES).sum())


def test_words_weights_and_missing_cells(ogive):
    options = "--column coin --weight times --distribution bernoulli --concentration 2,3"
    report = estimate(ogive, options, coin=["yes", "no", "NA"], times=[5, 3, 2])
    assert report["posterior"] == {"family": "beta", "proper": True, "concentration": [7, 6]}
    assert (report["parameters"][0]["name"], report["missing"]) == ("p(yes)", 2)


def test_levels_are_named_and_a_flat_prior_gives_the_mle(ogive):
    report = estimate(ogive, "--column x --distribution categorical", x=[10, 10, 10, -1])
    assert [(p["name"], p["mle"], p["map"]) for p in report["parameters"]] == [
        ("p(-1)", 0.25, 0.25),
        ("p(10)", 0.75, 0.75),
    ]


def test_vectors_follow_the_order_of_the_columns_asked_for(ogive):
    a, b = VALUES, VALUES[::-1] * 10
    report = estimate(ogive, "--column b,a --distribution gaussian --known-mean 20,2", a=a, b=b)
    assert {p["name"]: p["mle"] for p in report["parameters"]} == pytest.approx(
        {
            "variance(b)": np.mean((b - 20) ** 2),
            "covariance(b, a)": np.mean((b - 20) * (a - 2)),
            "variance(a)": np.mean((a - 2) ** 2),
        }
    )


def test_draws_are_seeded_csv(ogive):
    command = ("estimate", ogive.table(x="aaab"), "--column", "x", "--distribution", "categorical")
    lines = ogive(*command, "--sample", 4000).stdout.split()
    assert lines[0] == "x"
    assert lines.count("a") == pytest.approx(3000, abs=100)
    assert ogive(*command, "--sample", 4000).stdout.split() == lines
    assert ogive(*command, "--sample", 4000, "--seed", 1).stdout.split() != lines
    draws = ogive(*command, "--sample-posterior", 2000).stdout.split()
    assert draws[0] == "p(a),p(b)"
    shares = [float(line.split(",")[0]) for line in draws[1:]]
    assert stats.kstest(shares, stats.beta(4, 2).cdf).pvalue > 0.01


def test_boundaries_and_mistakes_are_named(ogive):
    command = ("estimate", ogive.table(x=[1, 1, 2.5], heads=[1, 1, 1]), "--column")
    assert "boundary" in ogive(*command, "heads", "--distribution", "bernoulli").stdout
    assert 'data.csv:4: column "x": 2.5' in ogive.error(*command, "x", "--distribution", "poisson")
    assert "rate" in ogive.error(*command, "x", "--distribution", "gaussian", "--rate", 1, status=2)
