"""Each difference from scikit-learn that docs/scikit-learn.md lists, on both sides."""

import numpy as np
import ogive
import pandas as pd
import pytest
from sklearn import discriminant_analysis, linear_model, naive_bayes
from sklearn.exceptions import ConvergenceWarning

T_X, T_Y = np.array([[0.0], [0], [0], [1], [1], [1], [1], [1]]), [1, 0, 0, 1, 1, 1, 1, 0]


@pytest.mark.parametrize("x", [T_X * 1e-8, T_X + 1e6])
def test_default_stopping_reaches_the_optimum(x):
    def chances(kind):
        return kind(C=np.inf).fit(x, T_Y).predict_proba(x)[[0, -1], 1]

    assert chances(ogive.LogisticRegression) == pytest.approx([1 / 3, 0.8], abs=1e-7)
    assert chances(linear_model.LogisticRegression) != pytest.approx([1 / 3, 0.8], abs=1e-2)


def test_the_default_max_iter_is_no_limit_but_another_is(sample):
    x, y = sample()
    slow = {"method": "gradient", "options": {"step": 1e-3}}
    model = ogive.LogisticRegression(**slow).fit(x, y)
    assert model.fit_summary_.converged
    assert model.n_iter_[0] > 100
    with pytest.warns(ConvergenceWarning, match="did not converge") as caught:
        model = ogive.LogisticRegression(max_iter=99, **slow).fit(x, y)
    assert (model.n_iter_[0], model.fit_summary_.stop) == (99, "iteration-limit")
    assert caught[0].filename == __file__


def test_a_given_tol_is_the_relative_gap(sample):
    last = ogive.LogisticRegression(tol=1e-2).fit(*sample()).fit_summary_.trace[-1]
    assert last.target_gap == pytest.approx(1e-2 * last.objective, rel=0.05)


def test_separation_warns_and_returns():
    x, y = [[1], [2], [3], [4]], [0, 0, 1, 1]
    with pytest.warns(ConvergenceWarning, match="no finite optimum"):
        model = ogive.LogisticRegression(C=np.inf).fit(x, y)
    assert model.predict(x).tolist() == y


def test_the_variance_floor_follows_each_column():
    x, y = [[0, -1e9], [2, 1e9], [4, -1e9], [6, 1e9]], ["A", "A", "B", "B"]
    ours, theirs = ogive.GaussianNB().fit(x, y), naive_bayes.GaussianNB().fit(x, y)
    assert ours.predict_proba([[2.5, 0]])[0, 1] == pytest.approx(0.119203, abs=1e-6)
    assert theirs.predict_proba([[2.5, 0]])[0, 1] == pytest.approx(0.5, abs=1e-6)
    assert ours.epsilon_ == pytest.approx([5e-9, 1e9])


def test_full_rank_data_loses_no_direction(rng):
    x = rng.normal(size=(50, 2)) * [1e8, 1]
    y = x @ [1e-8, 2]
    assert ogive.LinearRegression().fit(x, y).coef_ == pytest.approx([1e-8, 2])
    assert linear_model.LinearRegression().fit(x, y).coef_[1] == pytest.approx(0, abs=1e-6)


def test_a_singular_covariance_is_mended(sample):
    x, y = sample()
    repeated = np.column_stack([x, x[:, 0]])
    model = ogive.QuadraticDiscriminantAnalysis().fit(repeated, y)
    theirs = discriminant_analysis.QuadraticDiscriminantAnalysis()
    assert model.predict_proba(repeated) == pytest.approx(theirs.fit(x, y).predict_proba(x))
    assert model.notes_
    with pytest.raises(np.linalg.LinAlgError):
        theirs.fit(repeated, y)


def test_an_unseen_level_is_missing():
    x, y = np.array([[0, 0], [1, 0], [1, 1], [1, 1]]), [0, 0, 1, 1]
    with pytest.warns(ogive.DataWarning, match="unseen"):
        chances = ogive.CategoricalNB().fit(x, y).predict_proba([[7, 1]])
    assert chances[0] == pytest.approx([0.25, 0.75])
    with pytest.raises(IndexError):
        naive_bayes.CategoricalNB().fit(x, y).predict([[7, 1]])


def test_any_solver_name_takes_any_prior(sample):
    x, y = sample()
    weights = [
        ogive.LogisticRegression(l1_ratio=1, solver=name).fit(x, y).coef_
        for name in ("lbfgs", "saga")
    ]
    assert np.array_equal(*weights)
    with pytest.raises(ValueError, match="supports only"):
        linear_model.LogisticRegression(l1_ratio=1).fit(x, y)


def test_results_of_float32_features_are_float64():
    x = np.tile(T_X + 4096, (1000, 1)).astype(np.float32)
    model = ogive.LogisticRegression(C=np.inf).fit(x, T_Y * 1000)
    assert model.coef_.dtype == model.predict_proba(x).dtype == np.float64
    assert model.predict_proba(x)[[0, -1], 1] == pytest.approx([1 / 3, 0.8], abs=1e-5)


def test_a_class_with_no_weight_is_left_out(sample):
    x, y = sample(3)
    expected = ogive.LogisticRegression().fit(x[y != 1], y[y != 1])
    for model in (
        ogive.LogisticRegression().fit(x, y, y != 1),
        ogive.LogisticRegression(class_weight={1: 0}).fit(x, y),
    ):
        assert model.classes_.tolist() == [0, 2]
        assert model.coef_ == pytest.approx(expected.coef_)


def test_values_that_have_no_probability_are_errors(sample):
    x, y = sample()
    with pytest.raises(ValueError, match=r"row 0 .*not negative"):
        ogive.LogisticRegression().fit(x, y, -np.ones(len(y)))
    with pytest.raises(ValueError, match="0 or 1"):
        ogive.BernoulliNB(binarize=None).fit(x, y)
    with pytest.raises(ValueError, match="Negative values"):
        ogive.MultinomialNB().fit(abs(x), y).predict(x)


def test_text_columns_are_encoded(customers):
    frame, y = customers
    filled = frame["spend"].fillna(frame["spend"].mean())
    terms = np.column_stack(
        [frame["age"], filled, frame["spend"].isna(), pd.get_dummies(frame["plan"])]
    )
    theirs = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12)
    ours = ogive.LogisticRegression().fit(frame, y)
    assert ours.coef_ == pytest.approx(theirs.fit(terms, y).coef_, abs=1e-6)
    assert ours.term_names_.tolist()[2:4] == ["spend (missing)", "plan=basic"]


def test_the_attributes_of_bayes_models_cannot_be_changed(sample):
    model = ogive.GaussianNB().fit(*sample())
    with pytest.raises(AttributeError, match="cannot be set"):
        model.class_prior_ = np.array([0.5, 0.5])
    with pytest.raises(ValueError, match="read-only"):
        model.theta_[0, 0] = 1


def test_the_rank_of_a_large_array_needs_that_array(sample, monkeypatch):
    monkeypatch.setattr("ogive._training_rows.MOST_KEPT_CELLS", 0)
    x, y = sample(0, rows=30_000)
    assert ogive.LinearRegression().fit(x, y).rank_ == 5
    model = ogive.LinearRegression().fit(x.copy(), y)
    with pytest.raises(AttributeError, match="array that was fitted"):
        _ = model.rank_


def test_few_rows_get_fewer_folds():
    x, y = np.arange(6.0)[:, None], [0, 1, 0, 1, 0, 1]
    assert ogive.LogisticRegressionCV(Cs=2).fit(x, y).scores_[1].shape == (3, 2)
