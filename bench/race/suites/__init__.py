"""The contests, in the order in which they run."""

from race.suites import files, logistic, models, paths, width

SUITES = {
    "logistic": logistic.headline,
    "models": models.contests,
    "paths": paths.contests,
    "files": files.contests,
    "stochastic": logistic.stochastic,
    "scaling": logistic.scaling,
    "width": width.contests,
}
