import json

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB

NAIVE = ("--model", "naive-bayes")
GAUSSIAN = ("--model", "gaussian-bayes")
JOINT = ("--model", "bayes")
PRIORS = ("--class-prior", "0=0.5,1=0.2")


def posteriors(ogive, data, *options, new=None):
    ogive("train", data, "--label", "y", "-o", "model.json", *options)
    rows = ogive.predict("model.json", new or data)
    return np.array([[float(row[key]) for key in row if key != "prediction"] for row in rows])


def sample(counts):
    random = np.random.default_rng(3)
    y = random.integers(3, size=240)
    if counts:
        return random.poisson(1 + 0.4 * y[:, None] * [1, 0, 2, 0.5]), y
    noise = random.normal(size=(240, 4)) @ random.normal(size=(4, 4))
    return (noise * (1 + 0.3 * y[:, None]) + y[:, None]) * [1, 30, 0.1, 2], y


@pytest.mark.parametrize(
    ("peer", "options"),
    [
        (GaussianNB(var_smoothing=0), (*NAIVE, "--variance-floor", 0)),
        (MultinomialNB(alpha=0.3), (*NAIVE, "--distribution", "multinomial", "--smoothing", 0.3)),
        (BernoulliNB(binarize=1, class_prior=[0.5, 0.2, 0.3]), (*NAIVE, "--binarize", 1, *PRIORS)),
        (
            CategoricalNB(fit_prior=False),
            (*NAIVE, "--distribution", "categorical", "--class-prior", "uniform"),
        ),
        (LinearDiscriminantAnalysis(priors=[0.5, 0.2, 0.3]), (*GAUSSIAN, "--shared", *PRIORS)),
        (
            LinearDiscriminantAnalysis("lsqr", 0.1),
            (*GAUSSIAN, "--shared", "--shrinkage", 0.1, "--shrink-target", "spherical"),
        ),
        (
            LinearDiscriminantAnalysis("lsqr", "auto", priors=[0.5, 0.2, 0.3]),
            (*GAUSSIAN, "--shared", "--auto-shrinkage", "--pool-by-priors", *PRIORS),
        ),
        (QuadraticDiscriminantAnalysis(tol=0), GAUSSIAN),
        (
            QuadraticDiscriminantAnalysis(reg_param=0.2),
            (*GAUSSIAN, "--shrinkage", 0.2, "--shrink-target", "identity"),
        ),
    ],
    ids=str,
)
def test_posteriors_match_scikit_learn(ogive, peer, options):
    x, y = sample(counts=hasattr(peer, "alpha"))
    if isinstance(peer, CategoricalNB):
        x = np.minimum(x, 3)
    data = ogive.table(y=y, **dict(zip("abcd", x.T, strict=True)))
    expected = peer.fit(x, y).predict_proba(x)
    assert posteriors(ogive, data, *options) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("options", [NAIVE, GAUSSIAN, (*GAUSSIAN, "--shared")], ids=str)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-8, 0), (1, 4e9)])
def test_scale_and_offset_change_no_posterior(ogive, options, scale, offset):
    data = ogive.table(x=[value * scale + offset for value in (0, 2, 4, 6)], y="AABB")
    new = ogive.table("new.csv", x=[2.5 * scale + offset])
    assert posteriors(ogive, data, *options, new=new)[0, 1] == pytest.approx(0.119203, abs=1e-6)


@pytest.mark.parametrize("solver", ["gradient", "stochastic", "momentum", "newton", "cg"])
def test_a_solver_lands_on_the_closed_form(ogive, churn, solver):
    closed = ogive.json("train", *churn, *GAUSSIAN)
    solved = ogive.json("train", *churn, *GAUSSIAN, "--solver", solver)
    assert solved["fit"]["solver"] == solver
    assert solved["fit"]["iterations"] > 0
    assert solved["fit"]["objective"] == pytest.approx(closed["fit"]["objective"], abs=0.01)
    assert solved["train"]["nll"] == pytest.approx(closed["train"]["nll"], abs=1e-3)


def test_discriminative_shared_gaussians_are_logistic_regression(ogive):
    x, y = sample(counts=False)
    data = ogive.table(y=y, a=x[:, 0], b=x[:, 1])
    expected = posteriors(ogive, data, "--prior", "none")
    assert abs(posteriors(ogive, data, *GAUSSIAN, "--shared") - expected).max() > 0.01
    trained = posteriors(ogive, data, *GAUSSIAN, "--shared", "--discriminative")
    assert trained == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("options", [NAIVE, JOINT], ids=str)
def test_missing_cells_and_new_levels_are_marginalised(ogive, options):
    data = ogive.table(colour=["red", "red", "", "blue", "blue"], size=[0, 0, 1, 1, 1], y="AAABB")
    new = ogive.table("new.csv", colour=["", "green", "green"], size=[1, 1, 7])
    found = posteriors(ogive, data, *options, "--smoothing", 0, new=new)
    assert found[:, 0] == pytest.approx([1 / 3, 1 / 3, 3 / 5])
    notes = ogive("predict", "model.json", new).stderr
    assert 'unseen levels in "colour"' in notes
    assert "treated as missing: 1 value" in notes


def test_a_probability_of_zero_survives_the_model_file(ogive):
    data = ogive.table(colour=["red", "red", "blue", "red"], y="AABB")
    found = posteriors(ogive, data, *NAIVE, "--smoothing", 0)
    assert found[2].tolist() == [0, 1]
    assert found[0] == pytest.approx([2 / 3, 1 / 3])


def test_linear_weights_name_each_level(ogive):
    data = ogive.table(colour=["red", "red", "blue", "red"], y="AABB")
    report = ogive.json("train", data, "--label", "y", *NAIVE)
    assert report["terms"] == ["(intercept)", "colour=blue", "colour=red"]
    assert report["coefficients"][0] == pytest.approx([0, np.log(2), np.log(2 / 3)])
    assert report["distributions"]["categorical"]["p"][0] == pytest.approx([1 / 4, 3 / 4])
    assert (report["free_parameters"], report["boundary"]) == (3, "linear")


def test_a_singular_covariance_is_mended_and_named(ogive):
    x, y = sample(counts=False)
    data = ogive.table(y=y, a=x[:, 0], again=x[:, 0], b=x[:, 1])
    notes = ogive.json("train", data, "--label", "y", *GAUSSIAN)["notes"]
    assert any("singular" in note and '"again"' in note for note in notes)
    expected = posteriors(ogive, data, *GAUSSIAN, "--ignore", "again")
    assert posteriors(ogive, data, *GAUSSIAN) == pytest.approx(expected, abs=1e-9)


def test_a_long_document_does_not_underflow(ogive):
    data = ogive.table(words=["win cash win", "see you soon"], y=["spam", "ham"])
    new = ogive.table("new.csv", words=["cash " * 50_001 + "soon " * 50_000])
    found = posteriors(ogive, data, *NAIVE, "--text", "words", new=new)
    assert found[0] == pytest.approx([1 / 3, 2 / 3])


def test_mistakes_are_named(ogive):
    data = ogive.table(
        x=[1, 2, -3.5, *np.arange(20) / 7], kind=["a", "b", "c"] * 7 + ["a"] * 2, y="AB" * 11 + "A"
    )
    train = ("train", data, "--label", "y")
    assert 'data.csv:4: column "x": -3.5' in ogive.error(
        *train, *NAIVE, "--distribution", "x=poisson"
    )
    assert "3 levels" in ogive.error(*train, *NAIVE, "--distribution", "kind=gaussian", status=2)
    assert '"x" is continuous' in ogive.error(*train, *JOINT)
    assert "--covariance" in ogive.error(*train, *NAIVE, "--covariance", "diagonal", status=2)
    assert "--smoothing" in ogive.error(*train, "--smoothing", 2, status=2)
    ogive(*train, *NAIVE, "-o", "model.json")
    model = json.loads(ogive.read("model.json"))
    model["parameters"]["columns"][0]["count"] = 10**12
    assert "damaged" in ogive.error("predict", ogive.write("huge.json", json.dumps(model)), data)


def test_compare_ranks_models_by_what_they_can_express(ogive):
    random = np.random.default_rng(1)
    a, b = random.integers(2, size=(2, 2000))
    y = a ^ b ^ (random.random(2000) < 0.1)
    report = ogive.json("compare", ogive.table(a=a, b=b, y=y), "--label", "y")
    models = {model["name"]: model for model in report["models"]}
    assert [model["free_parameters"] for model in models.values()] == [3, 5, 7, 9, 8, 11, 7]
    assert models["logistic"]["accuracy"] < 0.6
    assert models["naive-bayes"]["accuracy"] < 0.6
    # The table reaches the Bayes error, which is the share of flipped labels.
    assert models["bayes"]["accuracy"] == pytest.approx(np.mean(y == a ^ b))
    assert models["gaussian-bayes"]["boundary"] == "quadratic"


def test_compare_says_why_a_model_does_not_suit(ogive, churn):
    text = ogive("compare", *churn, "--smoothing", 0.5, "-C", 2).stdout
    assert "is continuous" in text
    assert "independent within a class" in text


def test_text_messages_reach_98_percent(ogive, public_data):
    data = public_data / "text/SMSSpamCollection.gz"
    report = ogive.json("train", data, "--label", 1, "--text", 2, *NAIVE, "--cv", 10)
    assert report["cv"]["accuracy"] >= 0.98


@pytest.mark.parametrize(
    ("name", "label", "rows", "accuracy"),
    [
        ("penguins.csv", "species", 344, 0.96),
        ("house-votes-84.data", 1, 435, 0.89),
        ("mushrooms.csv.gz", "type", 8124, 0.94),
    ],
)
def test_public_tables_need_no_preparation(ogive, public_data, name, label, rows, accuracy):
    report = ogive.json("train", public_data / "tables" / name, "--label", label, *NAIVE, "--cv", 5)
    assert report["rows"] == rows
    assert report["cv"]["accuracy"] >= accuracy
