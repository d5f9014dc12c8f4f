"""Ogive: logistic regression, linear regression and Bayes classifiers, fitted in parallel.

The estimators replace scikit-learn's of the same names.
"""

import importlib

from ogive._core import FileError, InputError, OptionError
from ogive._core import version as __version__

# Most of these need scikit-learn, which is slow to import, so each is loaded on first use.
_NAMES = {
    "_discriminant": "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis",
    "_elastic_net": "ElasticNet Lasso",
    "_estimate": "Estimate Parameter estimate",
    "_files": "read",
    "_least_squares": "LinearRegression Ridge",
    "_linear": "CrossValidation",
    "_load": "load",
    "_logistic": "LogisticRegression",
    "_logistic_cv": "LogisticRegressionCV",
    "_maximize": "Maximum maximize",
    "_mixed_bayes": "BayesClassifier GaussianBayes NaiveBayes",
    "_naive_bayes": "BernoulliNB CategoricalNB GaussianNB MultinomialNB",
    "_options": "describe_options",
    "_results": "DataWarning FitSummary Iteration",
    "_table": "Table",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = ["FileError", "InputError", "OptionError", "__version__"]
__all__ += _HOMES


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'ogive' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"ogive.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
