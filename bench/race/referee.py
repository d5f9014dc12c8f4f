"""Runs one contest: Ogive, then a heat if the data is large, then the peers."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import joblib
import numpy as np

from race.contest import OGIVE, Contest, Entrant, Judge, Library, Outcome, Result, Stage
from race.problem import Problem
from race.search import Capped, Failed, Search
from race.worker import Host, Worker

# Data of more bytes than this has a heat, on one row in HEAT_STRIDE.
HEAT_ABOVE, HEAT_STRIDE = 100e6, 25
# A peer goes on from the heat if it took at most this many times as long as the winner.
HEAT_MARGIN = 2.0
# So that one peer's variants cannot fill a final.
MOST_VARIANTS = 2
# A first run is colder than the best of several, so it may exceed the time to beat by this much.
COLD_FACTOR, COLD_SECONDS = 1.2, 0.02
# Looser tolerances than Ogive's default, to draw its curve.
CURVE_TOLERANCES = (1e-2, 1e-4)


@dataclass
class Referee:
    cache: Path
    cap: float = 40
    finalists: int = 3
    effort: float = math.inf
    admits: Callable[[Entrant], bool] = lambda _: True
    log: Callable[[Result], None] = lambda _: None
    hosts: dict[Library, Host] = field(default_factory=dict)

    def stage(self, name: str, make: Callable[[], Problem]) -> Stage:
        path = self.cache / f"{name}.problem"
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            joblib.dump(make(), path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
        return Stage(joblib.load(path), path)

    def heat_stage(self, contest: Contest, problem: Problem) -> Stage | None:
        if not (contest.logistic and self.finalists and problem.bytes > HEAT_ABOVE):
            return None
        firsts = np.unique(problem.y, return_index=True)[1]  # Keeps every class.
        rows = np.union1d(firsts, np.arange(0, len(problem.y), HEAT_STRIDE))
        return self.stage(f"{contest.data}-heat", lambda: problem.take(rows))

    def _run(
        self,
        contest: Contest,
        entrant: Entrant,
        stage: Stage,
        judge: Judge,
        cap: float,
        best: float,
    ) -> Result:
        result = Result(entrant.name, entrant.variant)
        worker = Worker(self.hosts[entrant.library], entrant, stage.path, contest.logistic)
        search = Search(worker, judge.error, result, cap)
        try:
            if entrant.tolerance is None:
                search.with_defaults()
            elif not (worker.traces() and search.by_trace()):
                search.by_tolerance(entrant.tolerance)
            in_reach = HEAT_MARGIN * best + COLD_SECONDS if contest.logistic else math.inf
            if result.seconds and result.seconds < in_reach:
                search.repeat()
            if entrant.name == OGIVE and contest.logistic and contest.target and result.seconds:
                for tolerance in CURVE_TOLERANCES:
                    timing = worker.time(tolerance, cap)
                    result.curve.append((timing.seconds, judge.error(timing.answer)))
        except (Capped, Failed) as error:
            result.note = f"failed ({error or 'out of time'})"
        worker.close()
        if not (result.seconds or result.over or result.note):
            result.note = f"stops at a gap of {min((g for _, g in result.curve), default=1):.1e}"
        self.log(result)
        return result

    def _field(
        self, contest: Contest, peers: list[Entrant], stage: Stage, judge: Judge, heat: bool
    ) -> list[Result]:
        """Stops each peer once it can no longer be the fastest, or in a heat go on."""
        results, best, started = list[Result](), math.inf, time.monotonic()
        for peer in peers:
            if results and time.monotonic() - started > self.effort:
                results.append(Result(peer.name, peer.variant, note="not run (out of time)"))
                continue
            cap = self.cap / HEAT_STRIDE * HEAT_MARGIN if heat else self.cap
            if contest.logistic:
                cap = min(cap, best * (HEAT_MARGIN if heat else COLD_FACTOR) + COLD_SECONDS)
            else:  # These have had no warm-up.
                cap = min(cap, best * COLD_FACTOR + 2)
            results.append(self._run(contest, peer, stage, judge, cap, best))
            best = min(best, results[-1].seconds or best)
        return results

    def _qualify(self, peers: list[Entrant], outcome: Outcome) -> list[Entrant]:
        """The fastest of the heat. If none finished, those that came closest to the gap."""

        def rank(result: Result) -> tuple[float, float]:
            return result.seconds or math.inf, min((g for _, g in result.curve), default=math.inf)

        ranked = sorted(zip(peers, outcome.heat, strict=True), key=lambda pair: rank(pair[1]))
        limit, finalists = HEAT_MARGIN * rank(ranked[0][1])[0], list[Entrant]()
        for peer, result in ranked:
            room = len(finalists) < self.finalists
            variants = sum(other.name == peer.name for other in finalists)
            if room and variants < MOST_VARIANTS and rank(result)[0] <= limit:
                finalists.append(replace(peer, tolerance=result.tolerance or peer.tolerance))
            else:
                note = result.note or "out in the heat"
                outcome.results.append(Result(peer.name, peer.variant, note=note))
        return finalists

    def race(self, suite: str, contest: Contest) -> Outcome:
        stage = self.stage(contest.data, contest.make)
        problem, judge = stage.problem, contest.judge(stage)
        data = problem.describe()
        outcome = Outcome(suite, contest.name, data, problem.bytes, contest.target, judge.proof)
        entrants = [e for e in contest.entrants(problem) if e.name == OGIVE or self.admits(e)]
        for entrant in entrants:
            if not entrant.unsuited and entrant.library not in self.hosts:
                self.hosts[entrant.library] = Host(entrant.library)
        # Every library has loaded before anything is timed.
        absent = [e.unsuited or self.hosts[e.library].missing() for e in entrants]
        peers = []
        for entrant, reason in zip(entrants, absent, strict=True):
            if reason:
                outcome.results.append(Result(entrant.name, entrant.variant, note=reason))
            elif entrant.name == OGIVE:
                outcome.results.append(
                    self._run(contest, entrant, stage, judge, self.cap, math.inf)
                )
            else:
                peers.append(entrant)
        if len(peers) > self.finalists and (heat := self.heat_stage(contest, problem)):
            self.log(Result("Heat", note=heat.problem.describe()))
            outcome.heat = self._field(contest, peers, heat, contest.judge(heat), heat=True)
            peers = self._qualify(peers, outcome)
            self.log(Result("Final", note=data))
        outcome.results += self._field(contest, peers, stage, judge, heat=False)
        return outcome
