"""From a model file to the estimator that suits it."""

import os
from typing import Any

import numpy as np

import ogive
from ogive import _core
from ogive._bayes import BayesEstimator
from ogive._estimator import Estimator
from ogive._layout import Layout
from ogive._linear import LinearEstimator
from ogive._results import parse_classes

L1_RATIOS = {"gaussian": 0.0, "laplace": 1.0, "none": 0.0}


def load(path: str | os.PathLike[str]) -> Any:  # noqa: ANN401
    """Reads a model that Python, the command line, C or C++ saved, as a fitted estimator.

    A model that was trained on a table takes frames, and matches their columns by name.
    """
    model = _core.load(os.fsencode(path))
    options = model.options
    estimator: Estimator
    if options["model"] in ("logistic", "linear"):
        estimator = _regression(model, options)
    elif options["model"] == "one-versus-rest":
        raise _core.InputError(
            "no estimator holds LIBLINEAR's one-versus-rest models; use ogive predict"
        )
    else:
        estimator = _bayes(options["model"], _core.describe_bayes(model))
        estimator._complete = False  # Other interfaces take NaN for a missing value.
    estimator._adopt(model)
    estimator.n_features_in_ = model.width
    if encoder := model.encoder:
        layout = Layout(*encoder.layout)
        if layout.indices:
            estimator._layout = layout
        elif layout.columns:
            estimator._use_encoder(encoder)
    if model.classes:
        estimator.classes_ = parse_classes(model.classes)
    return estimator


def _regression(model: _core.Model, options: dict[str, Any]) -> LinearEstimator:
    weights, intercepts = model.coefficients()
    prior, c = options["prior"], options["C"]
    ratio = L1_RATIOS.get(prior, options["l1_ratio"])
    shared = {"fit_intercept": options["intercept"], "standardize": options["standardize"]}
    estimator: LinearEstimator
    if options["model"] == "logistic":
        c = np.inf if prior == "none" else c
        chosen = {"penalty": prior} if prior == "firth" else {"C": c, "l1_ratio": ratio}
        estimator = ogive.LogisticRegression(**chosen, **shared)
        estimator.n_iter_ = np.array([model.iterations], np.int32)
    elif prior == "none":
        estimator = ogive.LinearRegression(fit_intercept=options["intercept"])
    elif prior == "gaussian":
        estimator = ogive.Ridge(1 / c, **shared)
    else:
        # alpha goes with the number of rows, which a file need not hold. C says the same.
        kind = ogive.Lasso if prior == "laplace" else ogive.ElasticNet
        estimator = kind(np.nan, **shared)
        estimator.l1_ratio = ratio
        estimator.C_ = c
    if options["model"] == "linear" and len(weights) == 1:
        weights, intercepts = weights[0], intercepts[0]
    estimator.coef_, estimator.intercept_ = weights, intercepts
    return estimator


def _bayes(family: str, found: dict[str, Any]) -> BayesEstimator:
    priors = np.asarray(found["class_priors"]) if found["given_priors"] else None
    smoothing = found["smoothing"] or [1.0]
    alpha = smoothing[0] if len(smoothing) == 1 else np.array(smoothing)
    counts: dict[str, Any] = {"alpha": alpha, "class_prior": priors}
    mixed: dict[str, Any] = {"smoothing": alpha, "class_prior": priors}
    shrinkage = "auto" if found["auto-shrinkage"] else found["shrinkage"] or None
    match family, *sorted(set(found["asked"])):
        case "bayes", *_:
            return ogive.BayesClassifier(**mixed)
        case "gaussian-bayes", "gaussian" if found["covariance"] == "full" and found["shared"]:
            solver = "eigen" if found["pool-by-priors"] else "svd"
            return ogive.LinearDiscriminantAnalysis(solver, shrinkage, priors)
        case "gaussian-bayes", "gaussian" if found["covariance"] == "full":
            kind = ogive.QuadraticDiscriminantAnalysis
            if shrinkage is None or found["shrink-target"] == "identity":
                return kind(priors=priors, reg_param=found["shrinkage"])
            return kind(solver="eigen", shrinkage=shrinkage, priors=priors)
        case "gaussian-bayes", *_:
            return ogive.GaussianBayes(found["covariance"], shared=found["shared"], **mixed)
        case _, "gaussian":
            return ogive.GaussianNB(priors=priors, var_smoothing=found["variance-floor"])
        case _, "multinomial":
            return ogive.MultinomialNB(**counts)
        case _, "bernoulli":
            return ogive.BernoulliNB(binarize=found["binarize"], **counts)
        case _, "categorical":
            return ogive.CategoricalNB(**counts)
    return ogive.NaiveBayes(**mixed)
