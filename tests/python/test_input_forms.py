import tracemalloc

import numpy as np
import ogive
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse


def packed(x):
    record = np.zeros(x.shape, [("pad", "u1"), ("value", "f8")])
    record["value"] = x
    return record["value"]


def wide_indices(x):
    matrix = sparse.csr_array(x)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


BORROWED = {
    "rows": np.ascontiguousarray,
    "columns": np.asfortranarray,
    "float32": lambda x: x.astype(np.float32),
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "reversed": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "csr": sparse.csr_matrix,
    "csr-int64": wide_indices,
    "pandas": pd.DataFrame,
}
CONVERTED = {
    "lists": np.ndarray.tolist,
    "integers": lambda x: x.astype(np.int16),
    "big-endian": lambda x: x.astype(">f8"),
    "unaligned": packed,
    "csc": sparse.csc_array,
    "coo": sparse.coo_array,
    "sparse-counts": lambda x: sparse.csr_array(x.astype(int)),
    "polars": pl.DataFrame,
    "arrow": lambda x: pa.table(dict(zip("abcde", x.T, strict=True))),
}


@pytest.mark.parametrize("form", [*BORROWED, *CONVERTED])
@pytest.mark.parametrize("name", ["LogisticRegression", "GaussianNB"])
def test_every_form_gives_the_same_model(name, form, sample):
    x, y = sample(3)
    x = np.round(x * 3)
    given = (BORROWED | CONVERTED)[form](x)
    expected = getattr(ogive, name)().fit(x, y).predict_proba(x)
    assert getattr(ogive, name)().fit(given, y).predict_proba(given) == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("form", BORROWED)
@pytest.mark.parametrize("name", ["LogisticRegression", "LinearRegression", "GaussianNB"])
def test_python_copies_neither_features_nor_labels(name, form, sample):
    x, y = sample(rows=100_000)
    given, model = BORROWED[form](x), getattr(ogive, name)()
    tracemalloc.start()
    model.fit(given, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(y)


@pytest.mark.parametrize(
    "classes",
    [
        np.array([-1, 1], np.int8),
        np.array([1.0, 2.0]),
        np.array([3, 9], np.uint64),
        np.array([False, True]),
        np.array([2**60, 2**60 + 1]),
        np.array(["no", "yes"]),
        np.array(["10", "9"], object),
    ],
)
@pytest.mark.parametrize("name", ["LogisticRegression", "GaussianNB"])
def test_labels_come_back_as_they_went_in(name, classes, sample):
    x, y = sample()
    make = getattr(ogive, name)
    predicted = make().fit(x, classes[y]).predict(x)
    assert predicted.dtype == classes.dtype
    assert np.array_equal(predicted, classes[make().fit(x, y).predict(x)])


def test_a_fraction_late_in_the_labels_is_found(sample):
    x, y = sample()
    with pytest.raises(ValueError, match="Unknown label type: continuous"):
        ogive.LogisticRegression().fit(x, np.append(y[:-1], 0.5))


@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (np.inf, "infinity")])
def test_a_bad_value_is_named_and_placed(value, word, sample):
    x, y = sample()
    model = ogive.LogisticRegression().fit(x, y)
    x[17, 3] = value
    for call in (model.predict, lambda x: model.fit(x, y), lambda x: model.fit(x.tolist(), y)):
        with pytest.raises(ValueError, match=rf"Input X contains {word}.*row 17, column 3"):
            call(x)


@pytest.mark.parametrize("name", ["LogisticRegression", "MultinomialNB", "BayesClassifier"])
def test_a_damaged_sparse_matrix_is_refused(name):
    for part, message in [("indices", "outside 0 to 3"), ("indptr", "indptr")]:
        x = sparse.csr_array(np.eye(4))
        getattr(x, part)[-1] = 1 << 30
        with pytest.raises(ValueError, match=message):
            getattr(ogive, name)().fit(x, [0, 1, 0, 1])


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        pa.Table.from_pandas,
        pa.RecordBatch.from_pandas,
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.astype({"plan": "category"}),
        lambda frame: pl.from_pandas(frame.astype({"plan": "category"})),
        lambda frame: pa.concat_tables(
            pa.Table.from_pandas(part.astype({"plan": "category"}), preserve_index=False)
            for part in (frame[:3], frame[3:])
        ),
    ],
)
def test_frames_with_text_agree(convert, customers):
    frame, y = customers
    frame.loc[::9, "plan"] = None
    expected = ogive.LogisticRegression().fit(frame, y)
    model = ogive.LogisticRegression().fit(convert(frame), y)
    assert model.term_names_[-1] == "plan=(missing)"
    assert np.array_equal(model.coef_, expected.coef_)
    reordered = convert(frame[frame.columns[::-1]])
    assert np.array_equal(model.predict_proba(reordered), expected.predict_proba(frame))


def test_what_the_encoder_leaves_out_or_never_saw_is_a_warning(customers):
    frame, y = customers
    with pytest.warns(ogive.DataWarning, match="left out column \"id\".*the option keep='id'"):
        model = ogive.LogisticRegression().fit(frame.assign(id=range(1, 401)), y)
    with pytest.warns(ogive.DataWarning, match="unseen level"):
        model.predict(frame.assign(plan="gold"))
    with pytest.raises(ValueError, match='lacks the column "age"'):
        model.predict(frame.drop(columns="age"))


def test_weights_count_as_repeated_rows_in_the_encoder_too(customers, rng):
    frame, y = customers
    weights = rng.integers(1, 4, len(y))
    repeated = frame.index.repeat(weights)
    expected = ogive.LogisticRegression().fit(frame.loc[repeated], y[repeated]).coef_
    assert ogive.LogisticRegression().fit(frame, y, weights).coef_ == pytest.approx(expected)
