"""The other models, and predicting."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from race import judges, workloads
from race.contest import OGIVE, Contest, Entrant
from race.peers import estimators, ogive, scikit_learn
from race.peers.common import either_blas, model_of
from race.problem import Array, Foreign, Problem
from race.suites.common import Settings


def class_means(problem: Problem) -> Array:
    return np.array([problem.x[problem.y == label].mean(axis=0) for label in (0, 1)])


def class_moments(problem: Problem) -> Array:
    variances = [problem.x[problem.y == label].var(axis=0) for label in (0, 1)]
    return np.append(class_means(problem), variances)


def word_chances(problem: Problem) -> Array:
    counts = 1 + np.array([problem.x.T @ (problem.y == label) for label in (0, 1)])
    return np.asarray(np.log(counts / counts.sum(axis=1, keepdims=True)))


def fisher_direction(problem: Problem) -> Array:
    means = class_means(problem)
    centred = problem.x - means[problem.y.astype(int)]
    weights = np.linalg.solve(centred.T @ centred, means[1] - means[0])
    return np.asarray(weights / np.linalg.norm(weights))


def _fitters(
    path: str, answer: Callable[[Foreign], Array], solvers: tuple[str, ...] = ("",)
) -> Callable[[Problem], list[Entrant]]:
    """`path` names an estimator inside scikit-learn, which runs once with each of `solvers`."""

    def fit(where: str, solver: str = "") -> Foreign:
        return partial(estimators.prepare_fit, where, {"solver": solver} if solver else {}, answer)

    entrants = [Entrant(OGIVE, ogive.LIBRARY, fit(f"ogive.{path.split('.')[1]}"))]
    if path.startswith("linear_model"):
        entrants.append(Entrant("oneDAL", scikit_learn.ONEDAL, fit(f"sklearnex.{path}")))
    peers = [
        Entrant("scikit-learn", scikit_learn.LIBRARY, fit(f"sklearn.{path}", each), variant=each)
        for each in solvers
    ]
    return lambda _: entrants + (either_blas(peers) if solvers[0] else peers)


def _predictors(method: str, rows: int | None = None) -> Callable[[Problem], list[Entrant]]:
    prepare = estimators.prepare_prediction
    return lambda _: [
        Entrant(name, library, partial(prepare, f"{module}.LogisticRegression", method, rows))
        for name, library, module in (
            (OGIVE, ogive.LIBRARY, "ogive"),
            ("scikit-learn", scikit_learn.LIBRARY, "sklearn.linear_model"),
            ("oneDAL", scikit_learn.ONEDAL, "sklearnex.linear_model"),
        )
    ]


def contests(settings: Settings) -> list[Contest]:
    tall, text = settings.generated(workloads.tall), settings.generated(workloads.text)
    small = settings.generated(workloads.small)

    def reading(*names: str) -> Callable[[Foreign], Array]:
        return partial(estimators.attributes, names)

    gaussian = _fitters("naive_bayes.GaussianNB", reading("theta_", "var_"))
    multinomial = _fitters("naive_bayes.MultinomialNB", reading("feature_log_prob_"))
    analysis = "discriminant_analysis.{}DiscriminantAnalysis"
    shared = _fitters(analysis.format("Linear"), estimators.direction, ("lsqr", "eigen", "svd"))
    separate = _fitters(analysis.format("Quadratic"), reading("means_"), ("eigen", "svd"))
    linear = _fitters("linear_model.LinearRegression", model_of)
    ridge = _fitters("linear_model.Ridge", model_of, ("cholesky",))
    expect, exact = judges.statistics, judges.largest_error
    return [
        Contest("gaussian-nb", *tall, gaussian, partial(expect, class_moments), 40),
        Contest("multinomial-nb", *text, multinomial, partial(expect, word_chances), 4),
        Contest("lda", *tall, shared, partial(expect, fisher_direction), 20),
        Contest("qda", *tall, separate, partial(expect, class_means), 20),
        Contest("linear", *tall, linear, partial(judges.least_squares, 0), 4),
        Contest("ridge", *tall, ridge, partial(judges.least_squares, 1), 4),
        Contest("predict", *tall, _predictors("predict"), exact, 3),
        Contest("predict-proba", *tall, _predictors("predict_proba"), exact, 3),
        Contest("predict-one-row", *small, _predictors("predict", 1), exact, 10),
    ]
