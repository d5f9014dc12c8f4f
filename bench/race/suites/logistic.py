"""The headline workloads, `stochastic` against SAGA, and Ogive against itself."""

from __future__ import annotations

from race import workloads
from race.contest import Contest, Entrant
from race.peers import ogive, scikit_learn
from race.problem import Problem
from race.suites.common import Settings, libsvm_file, logistic_contest, table_file


def headline(settings: Settings) -> list[Contest]:
    return [
        logistic_contest("small", settings.generated(workloads.small), 4),
        logistic_contest("adult", libsvm_file("a9a.gz"), 4),
        logistic_contest("raw", settings.generated(workloads.raw), 20),
        logistic_contest("tall", settings.generated(workloads.tall), 50),
        logistic_contest("wide", settings.generated(workloads.wide), 20),
        logistic_contest("text", settings.generated(workloads.text), 10),
        logistic_contest("news", libsvm_file("news20-multiclass.gz"), 10),
        logistic_contest("clicks", settings.generated(workloads.clicks), 30),
        logistic_contest("fashion", settings.generated(workloads.fashion), 20),
    ]


def stochastic(_settings: Settings) -> list[Contest]:
    def entrants(problem: Problem) -> list[Entrant]:
        return [ogive.entrant(method="stochastic"), *scikit_learn.entrants(problem, "saga")]

    higgs = table_file("higgs.train.tsv.gz", "1", "\t")
    return [
        logistic_contest("stochastic-adult", libsvm_file("a9a.gz"), 3, entrants),
        logistic_contest("stochastic-higgs", higgs, 3, entrants),
    ]


def scaling(settings: Settings) -> list[Contest]:
    """The report compares each workload's three contests."""
    return [
        logistic_contest(f"{maker.__name__}/{case}", settings.generated(maker, share), None, alone)
        for maker in (workloads.tall, workloads.wide, workloads.text, workloads.clicks)
        for case, share, alone in (
            ("all", 1, lambda _: [ogive.entrant()]),
            ("one-thread", 1, lambda _: [ogive.entrant(threads=1)]),
            ("tenth", 0.1, lambda _: [ogive.entrant()]),
        )
    ]
