"""The estimators follow scikit-learn's conventions and work in its tools."""

import inspect
import pickle

import joblib
import numpy as np
import ogive
import pytest
from sklearn import discriminant_analysis, linear_model, naive_bayes
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

TWINS = {
    name: getattr(module, name)
    for module, names in {
        linear_model: "LogisticRegression LogisticRegressionCV LinearRegression Ridge Lasso "
        "ElasticNet",
        naive_bayes: "GaussianNB MultinomialNB BernoulliNB CategoricalNB",
        discriminant_analysis: "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis",
    }.items()
    for name in names.split()
}
OWN = ["NaiveBayes", "GaussianBayes", "BayesClassifier"]
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("name", [*TWINS, *OWN])
def test_check_estimator(name):
    estimator_checks.check_estimator(getattr(ogive, name)())


@pytest.mark.parametrize("name", TWINS)
def test_column_names_are_checked(name):
    estimator_checks.check_dataframe_column_names_consistency(name, getattr(ogive, name)())


@pytest.mark.parametrize("name", TWINS)
def test_parameters_and_defaults_are_the_same(name):
    def described(kind):
        parameters = inspect.signature(kind).parameters.values()
        return [(own.name, own.default, own.kind) for own in parameters]

    theirs = described(TWINS[name])
    assert described(getattr(ogive, name))[: len(theirs)] == theirs


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", TWINS)
def test_attributes_have_the_same_shapes(name, classes, rng):
    x, y = rng.integers(0, 4, (90, 4)), np.arange(90) % classes
    ours, theirs = getattr(ogive, name)().fit(x, y), TWINS[name]().fit(x, y)
    differing = {("GaussianNB", "epsilon_"), ("Ridge", "n_iter_")}
    for attribute, value in vars(theirs).items():
        if attribute.endswith("_") and (name, attribute) not in differing:
            own = getattr(ours, attribute)
            if isinstance(value, dict):
                assert list(own) == list(value)
                own, value = list(own.values()), list(value.values())
            assert np.shape(own) == np.shape(value), attribute


@pytest.mark.parametrize("name", [*TWINS, *OWN])
def test_pickles_predict_the_same(name, rng):
    x, y = rng.integers(0, 3, (60, 3)), np.arange(60) % 3
    model = getattr(ogive, name)().fit(x, y)
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.predict(x), model.predict(x))
    assert copy.summary() == model.summary()
    assert copy.fit_summary_.trace == model.fit_summary_.trace


def test_grid_search_in_worker_processes(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", ogive.__path__[0] + "/..")
    x, y = sample(3)

    def search(model, jobs):
        grid = {"logisticregression__C": [1e-3, 0.1, 10]}
        pipeline = make_pipeline(StandardScaler(), model)
        return GridSearchCV(pipeline, grid, scoring="neg_log_loss", n_jobs=jobs).fit(x, y)

    ours = search(ogive.LogisticRegression(), 2)
    theirs = search(linear_model.LogisticRegression(tol=1e-10), 1)
    scores = [found.cv_results_["mean_test_score"] for found in (ours, theirs)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-6)
    joblib.dump(ours, tmp_path / "search")
    mapped = joblib.load(tmp_path / "search", mmap_mode="r")
    assert np.array_equal(mapped.predict_proba(x), ours.predict_proba(x))
    assert clone(ours.best_estimator_[-1]).C == theirs.best_estimator_[-1].C


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (ogive.LogisticRegression(C=-1), "'C' parameter"),
        (ogive.LogisticRegression(solver="newton"), "'solver' parameter"),
        (ogive.LogisticRegression(dual=True), "dual=False"),
        (ogive.LogisticRegression(solver="liblinear"), "multiclass"),
        (ogive.LogisticRegression(method="fast"), "one of auto"),
        (ogive.LogisticRegression(options={"colour": 1}), 'no option "colour"'),
        (ogive.LogisticRegression(options={"C": 2}), "estimator's parameters"),
        (ogive.LogisticRegression(options={"smoothing": 2}), "does not apply"),
        (ogive.LogisticRegression(options={"smoothing": [1, 2]}), "does not apply"),
        (ogive.LogisticRegression(options={"step": "big"}), "step cannot be 'big'"),
        (ogive.LogisticRegression(options={"label": "y"}), "arguments of fit"),
        (ogive.Ridge(options={"balance_classes": True}), "does not apply"),
        (ogive.GaussianNB(priors=[0.5, 0.5]), "Number of priors"),
        (ogive.LinearDiscriminantAnalysis(tol=0.1), "tol cannot be raised"),
        (ogive.LinearDiscriminantAnalysis(n_components=3), "n_components"),
        (ogive.LinearDiscriminantAnalysis("lsqr", covariance_estimator=StandardScaler()), "cannot"),
        (ogive.QuadraticDiscriminantAnalysis(solver="eigen", reg_param=0.1), "reg_param"),
    ],
)
def test_a_parameter_that_cannot_be_honoured_is_an_error(model, message, sample):
    with pytest.raises(ValueError, match=message):
        model.fit(*sample(3))


def test_a_remembered_parameter_does_not_excuse_an_equal_one_of_another_type(sample):
    ogive.LogisticRegression(max_iter=50).fit(*sample())
    with pytest.raises(ValueError, match="max_iter"):
        ogive.LogisticRegression(max_iter=50.0).fit(*sample())
