import gc
import pickle
import re
import weakref

import numpy as np
import ogive
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context, metrics
from sklearn.pipeline import make_pipeline


def problem(rows=300, columns=4):
    random = np.random.default_rng(0)
    x = random.poisson(2, size=(rows, columns)).astype(float)
    return x, np.where(x[:, 0] - x[:, 1] + random.logistic(size=rows) > 0, "yes", "no")


def area(page):
    return float(re.search(r"AUC (\d\.\d{4})", page)[1])


@pytest.mark.parametrize(
    "name",
    "LogisticRegression LogisticRegressionCV GaussianNB MultinomialNB BernoulliNB CategoricalNB "
    "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis NaiveBayes GaussianBayes "
    "BayesClassifier".split(),
)
def test_a_classifier_draws_its_training_rows(name, tmp_path):
    x, y = problem()
    model = getattr(ogive, name)().fit(x.copy(), y)
    assert model.report(tmp_path / "report.html") is None
    page = (tmp_path / "report.html").read_text()
    assert "On all 300 training rows" in page
    assert "Decision boundary" in page
    true = metrics.roc_auc_score(y, np.diff(model.predict_log_proba(x)).ravel())
    assert area(page) == pytest.approx(true, abs=1e-4)


@pytest.mark.parametrize("name", ["LinearRegression", "Ridge", "Lasso", "ElasticNet"])
def test_a_regression_draws_its_residuals_with_their_offsets(name):
    x, _ = problem()
    y, offset = x[:, 0] + x[:, 1] ** 2, np.arange(300.0) % 7
    model = getattr(ogive, name)().fit(x, y, offset=offset)
    spread = np.std(y - model.predict(x, offset=offset))
    assert f"standard deviation {spread:.4g}." in model.report()


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, pd.DataFrame])
def test_large_input_is_not_kept_alive(form, monkeypatch):
    monkeypatch.setattr("ogive._training_rows.MOST_KEPT_CELLS", 50_000)
    x, y = problem(5000, 20)
    x = form(x)
    model = ogive.LogisticRegression().fit(x, y)
    assert "On all 5,000 training rows" in model.report()
    watch = weakref.ref(x)
    del x
    gc.collect()
    assert watch() is None
    with pytest.warns(ogive.DataWarning, match="pass X and y"):
        page = model.report()
    assert "Coefficients" in page
    assert "ROC" not in page


def test_rows_that_changed_or_are_not_the_whole_fit_are_not_drawn():
    x, y = problem(5000, 20)
    changed = ogive.LogisticRegression().fit(x, y)
    small = ogive.LogisticRegression().fit(x[:100], y[:100])
    before = area(small.report())
    x *= -2
    assert area(small.report()) == before
    updated = ogive.GaussianNB().fit(x[:50], y[:50]).partial_fit(x[50:99], y[50:99])
    for model in (changed, updated, pickle.loads(pickle.dumps(small))):
        with pytest.warns(ogive.DataWarning, match="pass X and y"):
            assert "ROC" not in model.report()


def test_given_rows_features_and_path(tmp_path):
    x, y = problem()
    frame = pd.DataFrame(x, columns=["a", "b", "<c>", "d"]).assign(kind=["p", "q", "r"] * 100)
    model = ogive.LogisticRegression().fit(frame[:200], y[:200])
    fits = model.fit_path(frame[:200], y[:200], c_count=5)
    page = model.report(None, frame[200:], y[200:], plot=[2, "kind"], fits=fits)
    assert "On all 100 test rows" in page
    assert area(page) == round(
        metrics.roc_auc_score(y[200:], model.decision_function(frame[200:])), 4
    )
    assert re.search(r"class=title[^>]*>&#60;c&#62;</text><text[^>]*>kind<", page)
    assert "Regularization path" in page
    with pytest.raises(ogive.OptionError, match="one or two"):
        model.report(plot=[0, 1, 2])
    with pytest.raises(ValueError, match="both"):
        model.report(None, frame)
    model.save(tmp_path / "model.json")
    with pytest.raises(ogive.OptionError, match="overwrite"):
        model.report(tmp_path / "model.json")
    with pytest.raises(OSError, match="absent"):
        model.report(tmp_path / "absent/report.html")


@pytest.mark.parametrize("name", ["LogisticRegression", "GaussianNB"])
def test_features_far_from_zero_are_still_the_strongest(name):
    x, y = problem()
    frame = pd.DataFrame(x[:, ::-1] + 4e9, columns=["d", "c", "b", "a"])
    page = getattr(ogive, name)().fit(frame, y).report()
    assert re.search(r"class=title[^>]*>[ab]</text><text[^>]*>[ab]<", page)


def test_a_notebook_shows_the_summary_under_the_diagram():
    x, y = problem()
    model = ogive.LogisticRegression(C=2)
    assert "Log-odds" not in model._repr_mimebundle_()["text/html"]
    model.fit(pd.DataFrame(x, columns=["<script>", "b", "c", "d"]), y)
    bundle = model._repr_mimebundle_()
    assert bundle["text/plain"] == "LogisticRegression(C=2)"
    diagram, summary = bundle["text/html"].rsplit("<pre", 1)
    assert "sk-top-container" in diagram
    assert "\n&lt;script&gt; " in summary
    assert model._repr_html_().endswith(summary)
    assert "LogisticRegression" in make_pipeline(model)._repr_html_()
    with config_context(display="text"):
        assert list(model._repr_mimebundle_()) == ["text/plain"]
