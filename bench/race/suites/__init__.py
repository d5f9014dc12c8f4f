"""The contests, in the order in which they run."""

from race.suites import files, inference, logistic, models, paths, width

SUITES = {
    "logistic": logistic.headline,
    "models": models.contests,
    "inference": inference.contests,
    "paths": paths.contests,
    "files": files.contests,
    "stochastic": logistic.stochastic,
    "scaling": logistic.scaling,
    "width": width.contests,
}
