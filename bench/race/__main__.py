"""Races Ogive against its peers. bench/run-race installs them and then runs this."""

from __future__ import annotations

import argparse
import hashlib
import math
import shlex
import sys
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from race import plots, report, spans
from race.contest import Contest, Entrant, Outcome, Result
from race.files import read_libsvm, read_table
from race.problem import Problem
from race.referee import Referee
from race.standings import verdict
from race.suites import SUITES
from race.suites.common import Settings, logistic_contest

BUILD = Path(__file__).resolve().parents[2] / "build-race"


def _parser() -> argparse.ArgumentParser:
    def names(text: str) -> list[str]:
        return text.lower().split(",")

    parser = argparse.ArgumentParser("bench/run-race", description="Races Ogive against its peers.")
    add = parser.add_argument
    add("--suites", type=names, help=f"of {', '.join(SUITES)}; the default is all")
    add("--workloads", type=names, help="only these; --list names them")
    add("--peers", type=names, help="only peers whose names hold one of these words")
    add("--skip", type=names, default=[], help="leave out these workloads or peers")
    add("--file", type=Path, help="race on this LIBSVM file, or with --label this table")
    add("--label", help="a column's name, or its position from 1 if there is no header")
    add("--quick", action="store_true", help="the logistic suite with --size 0.02 --cap 2")
    add("--size", type=float, help="multiplies the rows of generated data (default 1)")
    add("--seed", type=int, default=0)
    add("--cap", type=float, help="the seconds at which a run is stopped (default 40)")
    add("--finalists", type=int, default=3, help="how many peers a heat passes; 0 for no heats")
    add("--effort", type=float, default=math.inf, help="seconds after which a heat or a final "
        "starts no further peer")  # fmt: skip
    add("--prepare", action="store_true", help="only make the data and find the optima")
    add("--spans", type=Path, help="only time Ogive's tasks, with this build of bench/spans.cpp")
    add("--list", action="store_true", help="only name the workloads")
    add("--cache", type=Path, default=BUILD / "cache", help="where data and optima are kept")
    add("--output", type=Path, default=BUILD / "results", help="where results are written")
    return parser


def _own_contest(path: Path, label: str | None) -> Contest:
    def make() -> Problem:
        problem = read_table(path, label) if label else read_libsvm(path)
        if not 2 <= problem.classes <= len(problem.y) / 2:
            raise ValueError(f"{problem.classes} distinct labels do not look like classes")
        return problem

    identity = f"{path.resolve()} {path.stat().st_mtime_ns} {label}"
    return logistic_contest(path.name, (hashlib.sha256(identity.encode()).hexdigest()[:16], make))


def _choose(options: argparse.Namespace) -> list[tuple[str, Contest]]:
    if options.file:
        return [("file", _own_contest(options.file, options.label))]
    settings = Settings(options.size or (0.02 if options.quick else 1), options.seed, options.cache)
    suites = options.suites or (["logistic"] if options.quick and not options.workloads else SUITES)
    if unknown := set(suites) - set(SUITES):
        raise ValueError(f"no suite {', '.join(unknown)}; there are {', '.join(SUITES)}")
    every = [(suite, contest) for suite in suites for contest in SUITES[suite](settings)]
    known = {contest.name.lower() for _, contest in every}
    if unknown := set(options.workloads or []) - known:
        raise ValueError(f"no workload {', '.join(unknown)}; --list names them")
    wanted = set(options.workloads or known) - set(options.skip)
    return [(suite, contest) for suite, contest in every if contest.name.lower() in wanted]


def _prepare(referee: Referee, contest: Contest) -> None:
    stage = referee.stage(contest.data, contest.make)
    alone = len(contest.entrants(stage.problem)) == 1  # Writes any files that the entrants read.
    heat = None if alone else referee.heat_stage(contest, stage.problem)
    for each in filter(None, [stage, heat]):
        proof = contest.judge(each).proof
        print(f"  {each.problem.describe()}", "" if proof is None else f"(proved to {proof:.0e})")


def _log(result: Result) -> None:
    print(f"  {result.name:30}{result.variant:40}{verdict(result):14} {result.setting}")


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    try:
        contests = _choose(options)
    except (OSError, ValueError) as error:
        parser.error(str(error))

    def admits(entrant: Entrant) -> bool:
        name = f"{entrant.name} {entrant.library.package}".lower()
        chosen = any(word in name for word in options.peers or [""])
        return chosen and not any(word in name for word in options.skip)

    cap = options.cap or (2 if options.quick else 40)
    referee = Referee(options.cache, cap, options.finalists, options.effort, admits, _log)
    about = report.environment(shlex.join(["bench/run-race", *sys.argv[1:]]))
    outcomes, skipped, started = list[Outcome](), list[str](), time.monotonic()
    for suite, contest in contests:
        print(f"[{time.monotonic() - started:4.0f} s] {suite}: {contest.name}")
        if options.list:
            continue
        try:
            referee.stage(contest.data, contest.make)
        except (OSError, ValueError) as error:
            skipped.append(f"{contest.name}: {error}")
            print(f"  skipped: {error}")
            continue
        if options.prepare:
            _prepare(referee, contest)
        elif options.spans:
            problem = referee.stage(contest.data, contest.make).problem
            print(f"  {spans.HEADER}\n  {spans.measure(options.spans, problem)}")
        else:
            # The judge's BLAS threads would still be spinning during the next timed run.
            with threadpool_limits(1):
                outcomes.append(referee.race(suite, contest))
            print("  =", " | ".join(report.summary(outcomes[-1])))
            options.output.mkdir(parents=True, exist_ok=True)
            report.write(options.output, about, outcomes, skipped)
    if outcomes:
        report.write(options.output, about, outcomes, skipped)
        for suite in {o.suite for o in outcomes} & {"logistic", "stochastic", "width", "file"}:
            plots.draw(options.output / f"{suite}.png", [o for o in outcomes if o.suite == suite])
        print(f"Results are in {options.output}")
    elif skipped and not options.prepare:
        sys.exit(1)


if __name__ == "__main__":
    main()
