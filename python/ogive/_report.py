"""The HTML report, and what a notebook shows."""

import html
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ogive import _core
from ogive._inputs import Rows, numbers, row_weights
from ogive._results import DataWarning, warn
from ogive._training_rows import recall
from ogive._types import Data

if TYPE_CHECKING:
    from ogive._estimator import Estimator

FORGOTTEN = (
    "the report has no curves, since the training rows are no longer at hand as they were; "
    "pass X and y"
)


def write_report(
    estimator: "Estimator",
    path: str | os.PathLike[str] | None,
    given: tuple[Data, Data, Data, Data],
    plot: Sequence[str | int] | str | int,
    fits: Sequence["Estimator"],
) -> str:
    """`Estimator.report`. `given` is X, y, the weights and the offsets."""
    model = estimator._explained_model()
    tested = given[0] is not None
    if tested != (given[1] is not None):
        raise ValueError("the report needs both X and y, or neither")
    inputs = given if tested else recall(estimator._training_rows)
    rows = None
    if inputs is None:
        warn(FORGOTTEN, DataWarning)
    else:
        X, y, weights, offsets = inputs
        x = estimator._features(X)
        offsets = None if offsets is None else numbers(offsets, "offset")
        weights = row_weights(weights, x.shape[0])
        if weights is not None and np.ndim(y) == 1 and weights.any() and not weights.all():
            # A class whose rows all have weight 0 is not among the classes.
            y = np.asarray(y)[np.where(weights == 0, weights.argmax(), np.arange(len(weights)))]
        rows = Rows(x, estimator._truth(y), weights, offsets)
    names = [_name(estimator, one) for one in ([plot] if isinstance(plot, str | int) else plot)]
    along = [fit._whole_model() for fit in fits]
    page: str = estimator._guarded(model.html, rows, tested, names, along, estimator._threads)
    if path is not None:
        _core.save_report(page, os.fsencode(path))
    return page


def notebook_summary(estimator: "Estimator") -> str:
    """What goes under scikit-learn's diagram."""
    try:
        text = estimator._explained_model().report(None, estimator._threads)
    except (ValueError, AttributeError):  # Not fitted, or with attributes that were set in part.
        return ""
    return f'<pre style="overflow-x:auto;white-space:pre">{html.escape(text)}</pre>'


def _name(estimator: "Estimator", feature: Data) -> str:
    """The engine numbers an array's columns from 1."""
    if isinstance(feature, str):
        return feature
    position = range(estimator.n_features_in_)[feature]
    names = getattr(estimator, "feature_names_in_", None)
    if names is None and estimator._encoder is None:
        names = estimator.term_names_
    return str(position + 1 if names is None else names[position])
