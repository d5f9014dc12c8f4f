"""A model of what `read` or pandas returned finds the same columns in another file."""

import io
import json
import pickle

import numpy as np
import ogive
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.special import expit
from sklearn.utils import resample

MODELS = [ogive.LogisticRegression, ogive.GaussianNB]


@pytest.fixture
def patients(rng):
    frame = pd.DataFrame({"dose": rng.normal(size=60), "age": rng.normal(50, 9, 60)}).round(3)
    frame.insert(1, "cured", np.where(frame["dose"] + rng.logistic(size=60) > 0, "yes", "no"))
    return frame


def predicted(command, *arguments):
    return pd.read_csv(io.StringIO(command("predict", *arguments))).iloc[:, 1:].to_numpy()


@pytest.mark.parametrize("kind", MODELS)
def test_an_array_keeps_the_names_of_its_file(kind, patients, command, tmp_path):
    patients.assign(id=range(60)).to_csv(tmp_path / "a.csv", index=False)
    patients.iloc[:, ::-1].to_csv(tmp_path / "b.csv", index=False)
    with pytest.warns(ogive.DataWarning, match="id"):
        x, y = ogive.read(tmp_path / "a.csv", "cured")
    assert type(x) is np.ndarray
    model = kind().fit(x, y)
    assert model.term_names_.tolist() == ["dose", "age"]
    assert model.report(plot=[1, "dose"])
    model.save(tmp_path / "m.json")

    expected = pytest.approx(kind().fit(x.copy(), y).predict_proba(x.copy()))
    assert predicted(command, "m.json", "b.csv") == expected
    assert json.loads(command("evaluate", "m.json", "b.csv", "--json"))["rows"] == 60
    for same in (model, pickle.loads(pickle.dumps(model)), ogive.load(tmp_path / "m.json")):
        assert same.predict_proba(ogive.read(tmp_path / "b.csv", "cured")[0]) == expected
        assert same.predict_proba(ogive.read(tmp_path / "b.csv", model=same)[0]) == expected
        assert same.predict_proba(patients[["age", "dose"]]) == expected
        assert same.predict_proba(x.copy()) == expected
    with pytest.raises(ValueError, match="dose"):
        model.predict(patients[["age"]].assign(other=1))


def test_options_name_the_columns_of_such_an_array(patients, tmp_path):
    patients.assign(age=np.arange(60) % 3).to_csv(tmp_path / "a.csv", index=False)
    x, y = ogive.read(tmp_path / "a.csv", "cured")
    model = ogive.LogisticRegression(None, options={"categorical": "age", "level": 0.5}).fit(x, y)
    assert (model.infer().terms, model.infer().level) == (
        ["(intercept)", "dose", "age=1", "age=2"],
        0.5,
    )


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("reader", ["ogive", "pandas"])
def test_a_label_in_the_middle_of_a_file_with_no_header(reader, text, patients, command, tmp_path):
    frame = patients.assign(ward=["yes", "no"] * 30) if text else patients
    frame.to_csv(tmp_path / "a.csv", index=False, header=False)
    if reader == "pandas":
        x = pd.read_csv(tmp_path / "a.csv", header=None)
        y = x.pop(1)
    else:
        x, y = ogive.read(tmp_path / "a.csv", 2)
    model = ogive.LogisticRegression().fit(x, y)
    model.save(tmp_path / "m.json")
    assert predicted(command, "m.json", "a.csv") == pytest.approx(model.predict_proba(x))


@pytest.mark.filterwarnings("ignore:ignored 1")
@pytest.mark.parametrize("kind", [ogive.LogisticRegression, ogive.MultinomialNB])
@pytest.mark.parametrize(
    ("first", "extra"), [("0:1", ""), ("", "0:5"), ("3000000000:1", "")], ids=str
)
def test_an_index_means_the_same_in_both_files(kind, first, extra, command, tmp_path):
    (tmp_path / "a").write_text(f"1 {first} 2:2\n0 2:1 4:1\n1 2:3\n0 4:2\n")
    (tmp_path / "b").write_text(f"0 {extra} 2:1 4:1\n")
    x, y = ogive.read(tmp_path / "a")
    model = kind().fit(x, y)
    model.save(tmp_path / "m.json")
    expected = pytest.approx(model.predict_proba(x[1]))
    assert predicted(command, "m.json", "b") == expected
    for same in (model, ogive.load(tmp_path / "m.json")):
        assert same.predict_proba(ogive.read(tmp_path / "b", model=same)[0]) == expected
        with pytest.raises(ValueError, match="model="):
            same.predict(ogive.read(tmp_path / "b")[0])


@pytest.mark.parametrize("reader", ["ogive", "pandas"])
def test_bounds_and_distributions_go_by_name(reader, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,y\n0,1,1\n1,0,0\n2,2,1\n3,1,0\n")
    x, y = ogive.read(tmp_path / "a.csv", "y")
    x = pd.read_csv(tmp_path / "a.csv")[["a", "b"]] if reader == "pandas" else x
    for kind in (ogive.LogisticRegression, ogive.LinearRegression, ogive.Lasso):
        assert np.ravel(kind(options={"lower": {"b": 9}}).fit(x, y).coef_)[1] == 9
    assert ogive.NaiveBayes({"b": "poisson"}).fit(x, y).distributions_ == ["gaussian", "poisson"]


def test_libsvm_features_with_targets_from_elsewhere(command, tmp_path):
    (tmp_path / "a").write_text("1 1:1\n0 1:2\n0 1:4\n")
    x, _ = ogive.read(tmp_path / "a")
    ogive.LinearRegression().fit(x, [[1, 2], [2, 4], [4, 8]]).save(tmp_path / "m.json")
    assert predicted(command, "m.json", "a").ravel() == pytest.approx([2, 4, 8])


def test_features_that_training_never_saw_are_counted(tmp_path):
    (tmp_path / "a").write_text("1 1:1\n0 2:1\n")
    (tmp_path / "b").write_text("1 1:1 7:1 8:1\n")
    model = ogive.LogisticRegression().fit(*ogive.read(tmp_path / "a"))
    with pytest.warns(ogive.DataWarning, match="ignored 2"):
        assert ogive.read(tmp_path / "b", model=model)[0].toarray().tolist() == [[1, 0]]


@pytest.mark.parametrize(
    "part",
    [
        lambda x: x.copy(),
        lambda x: x[:2],
        lambda x: x[[0, 1], :],
        lambda x: resample(x, replace=False),
    ],
)
def test_some_rows_keep_their_indices(part, tmp_path):
    (tmp_path / "a").write_text("1 0:1 1:2\n0 1:1 2:1\n")
    (tmp_path / "b").write_text("1 1:5 2:7\n")
    x, y = ogive.read(tmp_path / "a")
    model = ogive.LogisticRegression().fit(pickle.loads(pickle.dumps(part(x))), y)
    assert ogive.read(tmp_path / "b", model=model)[0].toarray().tolist() == [[0, 5, 7]]
    assert x[:, ::-1].toarray().tolist() == [[0, 2, 1], [1, 1, 0]]
    assert x[0, 1] == 2


@pytest.mark.parametrize(
    "frame",
    [pd.DataFrame, lambda cells: pd.DataFrame(cells, dtype="Int64"), pl.DataFrame, pa.table],
)
def test_long_codes_stay_apart(frame):
    x = frame({"account": [2**60, 2**60 + 1] * 4})
    model = ogive.LogisticRegression(options={"categorical": "account"}).fit(x, [0, 1] * 4)
    assert model.term_names_.tolist() == [f"account={2**60}", f"account={2**60 + 1}"]
    assert model.predict(x).tolist() == [0, 1] * 4


def test_a_changed_matrix_is_a_plain_one(tmp_path):
    (tmp_path / "a").write_text("1 0:1 1:2\n0 1:1 2:1\n")
    x, y = ogive.read(tmp_path / "a")
    x.resize(2, 2)
    model = ogive.LogisticRegression().fit(x, y)
    model.save(tmp_path / "m.json")
    chances = expit(x @ model.coef_[0] + model.intercept_)
    assert ogive.load(tmp_path / "m.json").predict_proba(x)[:, 1] == pytest.approx(chances)


def test_an_open_file_is_refused_by_name():
    with pytest.raises(TypeError, match="path"):
        ogive.read(io.StringIO("a,b\n1,2\n"))


def test_a_loaded_firth_model_refits_as_one(patients, tmp_path):
    x, y = patients[["dose"]], patients["cured"]
    model = ogive.LogisticRegression("firth").fit(x, y)
    model.save(tmp_path / "m.json")
    assert ogive.load(tmp_path / "m.json").fit(x, y).coef_ == pytest.approx(model.coef_)
