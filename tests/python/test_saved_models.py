"""Files: `read`, and models that pass between Python and the command line."""

import io
import json
import pickle

import numpy as np
import ogive
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

CLASSIFIERS = [
    ogive.LogisticRegression(C=0.3, l1_ratio=0.5),
    ogive.GaussianNB(),
    ogive.MultinomialNB(alpha=0),
    ogive.BernoulliNB(binarize=1),
    ogive.CategoricalNB(),
    ogive.LinearDiscriminantAnalysis("eigen", 0.1),
    ogive.QuadraticDiscriminantAnalysis(reg_param=0.1),
    ogive.NaiveBayes(),
    ogive.GaussianBayes("diagonal"),
    ogive.BayesClassifier(),
]


def printed(text):
    return pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
@pytest.mark.parametrize("named", [False, True])
def test_a_saved_classifier_loads_here_and_on_the_command_line(
    model, named, command, tmp_path, rng
):
    frame = pd.DataFrame(rng.integers(0, 4, (80, 3)), columns=["a", "b", "c"])
    x, y = frame if named else frame.to_numpy(), rng.choice(["x", "y", "z"], 80)
    model.fit(x, y).save(tmp_path / "model.json")
    loaded = ogive.load(tmp_path / "model.json")
    assert type(loaded) is type(model)
    assert np.array_equal(loaded.predict(x), model.predict(x))
    assert loaded.predict_proba(x) == pytest.approx(model.predict_proba(x), abs=1e-12)
    (frame[["c", "a", "b"]] if named else frame).to_csv(tmp_path / "x.csv", index=False)
    found = printed(command("predict", "model.json", "x.csv"))
    assert found[["p_x", "p_y", "p_z"]].to_numpy() == pytest.approx(model.predict_proba(x))


@pytest.mark.parametrize("name", ["LinearRegression", "Ridge", "Lasso", "ElasticNet"])
def test_a_saved_regression_keeps_its_encoding_and_label(name, customers, command, tmp_path):
    frame, _ = customers
    x, y = frame[["spend", "plan"]], frame["age"]
    model = getattr(ogive, name)().fit(x, y)
    model.save(tmp_path / "model.json")
    loaded = ogive.load(tmp_path / "model.json")
    assert type(loaded) is type(model)
    assert np.array_equal(loaded.predict(x), model.predict(x))
    frame.to_csv(tmp_path / "x.csv", index=False)
    found = json.loads(command("evaluate", "model.json", "x.csv", "--json"))
    assert found["r2"] == pytest.approx(model.score(x, y), abs=1e-9)


@pytest.mark.parametrize("family", ["logistic", "naive-bayes", "gaussian-bayes"])
def test_a_model_from_the_command_line_loads(family, customers, command, tmp_path):
    frame, y = customers
    frame.assign(churned=y).to_csv(tmp_path / "x.csv", index=False)
    command("train", "x.csv", "--label", "churned", "--model", family, "-o", "model.json")
    expected = printed(command("predict", "model.json", "x.csv"))
    model = pickle.loads(pickle.dumps(ogive.load(tmp_path / "model.json")))
    table, labels = ogive.read(tmp_path / "x.csv", "churned", model=model)
    assert labels.tolist() == y.tolist()
    for x in (frame, table):
        assert model.predict_proba(x)[:, 1] == pytest.approx(expected["p_yes"].to_numpy())
        assert model.predict(x).tolist() == expected["prediction"].tolist()
    if family == "naive-bayes":
        assert model.partial_fit(frame, y).class_count_.sum() == 800


@pytest.mark.parametrize("classes", [[-1, 1], [1.0, 2.0], [False, True], ["007", "a"]])
def test_classes_keep_their_type(classes, sample, tmp_path):
    x, y = sample()
    ogive.LogisticRegression().fit(x, np.array(classes)[y]).save(tmp_path / "model.json")
    assert repr(ogive.load(tmp_path / "model.json").classes_.tolist()) == repr(classes)


@pytest.mark.parametrize("header", [False, True])
def test_a_model_of_a_file_knows_where_its_label_is(header, customers, command, tmp_path):
    frame, y = customers
    frame.insert(1, "churned", y)
    frame.to_csv(tmp_path / "x.csv", index=False, header=header)
    table, labels = ogive.read(tmp_path / "x.csv", 2)
    model = ogive.LogisticRegression().fit(table, labels)
    model.save(tmp_path / "model.json")
    expected = model.score(table, labels)
    assert json.loads(command("evaluate", "model.json", "x.csv", "--json"))["accuracy"] == expected
    assert model.score(*ogive.read(tmp_path / "x.csv", 2, model=model)) == expected
    assert ogive.load(tmp_path / "model.json").score(table, labels) == expected
    assert any(line.startswith(("plan=pro", "4=pro")) for line in model.summary().splitlines())


def test_errors_about_files(tmp_path):
    with pytest.raises(OSError, match=r"absent\.json"):
        ogive.load(tmp_path / "absent.json")
    (tmp_path / "x.csv").write_text("a,y\n" + "1,0\n2,1\n" * 20 + "4O,1\n")
    with pytest.raises(ValueError, match="not an Ogive model"):
        ogive.load(tmp_path / "x.csv")
    with pytest.raises(ValueError, match=r'x\.csv:42: column "a"'):
        ogive.read(tmp_path / "x.csv", "y")


def test_read_numbers(tmp_path):
    (tmp_path / "x.csv").write_text("a;y;b\n1,5;2,5;7\n-2;;8\n3;1;4\n")
    with pytest.warns(ogive.DataWarning, match="1 row"):
        x, y = ogive.read(tmp_path / "x.csv", 2)
    assert (x.tolist(), y.tolist()) == ([[1.5, 7], [3, 4]], [2.5, 1])
    x, y = ogive.read(tmp_path / "x.csv", ignore="y")
    assert (x.shape, y) == ((3, 2), None)
    model = ogive.Ridge().fit(x, [1, 2, 3])
    assert np.array_equal(ogive.read(tmp_path / "x.csv", model=model)[0], x)
    assert "Rows" not in model.summary()


def test_read_libsvm(tmp_path):
    (tmp_path / "train").write_text("+1 1:2 3:1\n-1 2:1\n")
    (tmp_path / "test").write_text("-1 2:1\n")
    x, y = ogive.read(tmp_path / "train")
    assert (x.format, x.toarray().tolist(), y.tolist()) == ("csr", [[2, 0, 1], [0, 1, 0]], [1, -1])
    model = ogive.LogisticRegression().fit(x, y)
    assert model.score(*ogive.read(tmp_path / "test", model=model)) == 1


def test_a_table_from_a_file_is_as_good_as_a_frame(customers, tmp_path):
    frame, y = customers
    frame.assign(churned=y).to_csv(tmp_path / "x.csv", index=False)
    table, labels = ogive.read(tmp_path / "x.csv", "churned")
    assert (table.shape, table.columns) == ((400, 3), ["age", "spend", "plan"])
    assert np.asarray(table).shape == (400, 6)
    for model in (ogive.LogisticRegression(), ogive.NaiveBayes(), ogive.LogisticRegressionCV(Cs=2)):
        expected = cross_val_score(model, frame, y, scoring="neg_log_loss")
        assert cross_val_score(model, table, labels, scoring="neg_log_loss") == pytest.approx(
            expected
        )
