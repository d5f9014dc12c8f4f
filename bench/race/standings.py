"""Who won a contest, and by how much."""

from __future__ import annotations

from dataclasses import dataclass

from race.contest import OGIVE, Outcome, Result


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e-3)):
        if seconds >= 0.9995 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def verdict(result: Result) -> str:
    if result.seconds:
        return duration(result.seconds)
    return f"over {duration(result.over)}" if result.over else result.note


def ours(outcome: Outcome) -> Result:
    return next(result for result in outcome.results if result.name == OGIVE)


@dataclass(frozen=True)
class Standing:
    peer: Result | None  # The fastest, or if none finished, the one that was stopped soonest.
    ratio: float | None  # A lower bound, if that peer did not finish.


def standing(outcome: Outcome) -> Standing:
    peers = [r for r in outcome.results if r.name != OGIVE and (r.seconds or r.over)]
    peer = min(peers, key=lambda r: (r.seconds is None, r.seconds or r.over), default=None)
    theirs, seconds = peer and (peer.seconds or peer.over), ours(outcome).seconds
    return Standing(peer, theirs / seconds if theirs and seconds else None)
