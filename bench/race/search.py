"""Finds, in few runs, the cheapest setting at which an entrant reaches the gap."""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from race.contest import GAP, Result
from race.problem import Array

Setting = float | None  # A tolerance, a number of iterations, or None for the defaults.

TIGHTEST, LOOSEST = 1e-14, 0.5
# A search ends once a miss took this share of the time to beat, since little is left to gain.
CLOSE_ENOUGH = 0.9
# A trace is judged each time that it has run this much longer, and bisected at the end.
JUDGE_EVERY = 1.15
# A run this long is its own warm-up, and is not repeated.
LONG_RUN = 4.0


class Capped(Exception):
    """The run was stopped at its time cap."""


class Failed(Exception):
    """The entrant raised an error or crashed."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    answer: Array
    extra_bytes: int = 0


class Timer(Protocol):
    def time(
        self, setting: Setting, cap: float, counted: bool = False, repeats: int = 0
    ) -> Timing: ...
    def trace(self, cap: float, proceed: Callable[[Timing], bool]) -> None: ...


class Search:
    """Fills in a result. Only a run whose answer the judge passed can set its time."""

    def __init__(
        self, timer: Timer, error: Callable[[Array], float], result: Result, cap: float
    ) -> None:
        self.timer, self.error, self.result, self.cap = timer, error, result, cap
        self.setting: Setting = None
        self.counted = False

    def _judge(self, timing: Timing, setting: Setting) -> float:
        result, gap = self.result, self.error(timing.answer)
        gap = math.inf if math.isnan(gap) else gap
        result.curve.append((timing.seconds, gap))
        if gap <= GAP and (result.seconds is None or timing.seconds < result.seconds):
            result.seconds, result.gap, result.over = timing.seconds, gap, None
            self.setting = setting
            unit = f"{setting} iterations" if self.counted else f"tolerance {setting or 0:.2g}"
            result.setting = "defaults" if setting is None else unit
        return gap

    def _capped(self) -> None:
        if self.result.seconds is None:
            self.result.over = self.cap

    def with_defaults(self) -> None:
        try:
            timing = self.timer.time(None, self.cap)
            self.result.extra_bytes = timing.extra_bytes
            self._judge(timing, None)
        except Capped:
            self._capped()

    def by_tolerance(self, tolerance: float) -> None:
        """Brackets between a tolerance that misses, and one that reaches the gap or the cap."""
        tight: float | None = None
        loose: float | None = None
        spent = 0.0
        for _ in range(12):
            try:
                timing = self.timer.time(tolerance, self.cap)
                seconds, gap = timing.seconds, self._judge(timing, tolerance)
            except Capped:
                self._capped()
                seconds, gap = self.cap, GAP / 1e4
            spent += seconds
            to_beat = self.result.seconds or self.cap
            if gap <= GAP:
                tight = tolerance
            else:
                loose = tolerance
                if seconds >= CLOSE_ENOUGH * to_beat:
                    self._capped()
                    break
            # A peer that is in the running gets more tries than one that keeps meeting the cap.
            if self.result.seconds and spent > max(3.5 * to_beat, 2):
                break
            if self.result.over and not self.result.seconds and spent >= 2 * self.cap:
                break
            if tight and loose:
                if loose / tight < 1.3:
                    break
                tolerance = math.sqrt(tight * loose)
            elif tolerance == (LOOSEST if tight else TIGHTEST):
                break
            else:
                # Most tolerances bound a gradient or a step, whose square the gap follows.
                factor = math.sqrt(GAP / min(max(gap, 1e-10), 1e-2))
                factor = max(factor, 2) if tight else min(factor, 1) / 3
                tolerance = min(max(tolerance * factor, TIGHTEST), LOOSEST)
        self.result.tolerance = self.setting

    def by_trace(self) -> bool:
        """One run shows the first iteration that reaches the gap. False if it showed nothing."""
        self.counted = True
        unjudged: list[tuple[Timing, int]] = []
        count, judged_at = 0, 0.0

        def settle() -> None:
            if unjudged and self._judge(*unjudged.pop()) <= GAP:
                bisect.bisect_left(unjudged, True, key=lambda seen: self._judge(*seen) <= GAP)
            unjudged.clear()

        def proceed(iterate: Timing) -> bool:
            nonlocal count, judged_at
            count += 1
            unjudged.append((iterate, count))
            if iterate.seconds >= JUDGE_EVERY * judged_at:
                judged_at = iterate.seconds
                settle()
            if iterate.seconds >= self.cap:
                self._capped()
            return self.result.seconds is None and iterate.seconds < self.cap

        try:
            self.timer.trace(self.cap, proceed)
        except Capped:
            self._capped()
        settle()
        self.counted = bool(self.result.seconds or self.result.over)
        if not self.counted:
            self.result.curve.clear()
        return self.counted

    def repeat(self) -> None:
        """Takes the best of more runs at the setting found."""
        seconds = self.result.seconds
        if seconds is None or seconds >= LONG_RUN:
            return
        try:
            repeats = 3 if seconds < 0.3 else 2 if seconds < 1 else 1
            timing = self.timer.time(self.setting, 3 * seconds + 1, self.counted, repeats)
        except Capped:
            return
        self._judge(timing, self.setting)
