"""Ogive: logistic regression, linear regression and Bayes classifiers, fitted in parallel.

The estimators replace scikit-learn's of the same names.
"""

import importlib
from typing import TYPE_CHECKING

from ogive._core import FileError, InputError, OptionError
from ogive._core import version as __version__

if TYPE_CHECKING:
    from ogive._discriminant import LinearDiscriminantAnalysis as LinearDiscriminantAnalysis
    from ogive._discriminant import QuadraticDiscriminantAnalysis as QuadraticDiscriminantAnalysis
    from ogive._elastic_net import ElasticNet as ElasticNet
    from ogive._elastic_net import Lasso as Lasso
    from ogive._estimate import Estimate as Estimate
    from ogive._estimate import Parameter as Parameter
    from ogive._estimate import estimate as estimate
    from ogive._files import convert as convert
    from ogive._files import read as read
    from ogive._inference import Inference as Inference
    from ogive._least_squares import LinearRegression as LinearRegression
    from ogive._least_squares import Ridge as Ridge
    from ogive._linear import CrossValidation as CrossValidation
    from ogive._load import load as load
    from ogive._logistic import LogisticRegression as LogisticRegression
    from ogive._logistic_cv import LogisticRegressionCV as LogisticRegressionCV
    from ogive._maximize import Maximum as Maximum
    from ogive._maximize import maximize as maximize
    from ogive._mixed_bayes import BayesClassifier as BayesClassifier
    from ogive._mixed_bayes import GaussianBayes as GaussianBayes
    from ogive._mixed_bayes import NaiveBayes as NaiveBayes
    from ogive._naive_bayes import BernoulliNB as BernoulliNB
    from ogive._naive_bayes import CategoricalNB as CategoricalNB
    from ogive._naive_bayes import GaussianNB as GaussianNB
    from ogive._naive_bayes import MultinomialNB as MultinomialNB
    from ogive._options import describe_options as describe_options
    from ogive._ranks import on_ranks as on_ranks
    from ogive._results import DataWarning as DataWarning
    from ogive._results import FitSummary as FitSummary
    from ogive._results import Iteration as Iteration
    from ogive._table import Table as Table

# Most of these need scikit-learn, which is slow to import, so each is loaded on first use.
_NAMES = {
    "_discriminant": "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis",
    "_elastic_net": "ElasticNet Lasso",
    "_estimate": "Estimate Parameter estimate",
    "_files": "convert read",
    "_inference": "Inference",
    "_least_squares": "LinearRegression Ridge",
    "_linear": "CrossValidation",
    "_load": "load",
    "_logistic": "LogisticRegression",
    "_logistic_cv": "LogisticRegressionCV",
    "_maximize": "Maximum maximize",
    "_mixed_bayes": "BayesClassifier GaussianBayes NaiveBayes",
    "_naive_bayes": "BernoulliNB CategoricalNB GaussianNB MultinomialNB",
    "_options": "describe_options",
    "_ranks": "on_ranks",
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
