"""Draws the gap against time, with a panel for each contest."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from race.contest import GAP, OGIVE, Outcome

FLOOR = 1e-10  # Smaller gaps are drawn here, since the optimum is not known more closely.


def draw(path: Path, outcomes: list[Outcome]) -> None:
    names = sorted({r.name for outcome in outcomes for r in outcome.results if r.curve} - {OGIVE})
    colours = {name: colormaps["tab20"](at % 20) for at, name in enumerate(names)}
    columns = min(3, len(outcomes))
    rows = math.ceil(len(outcomes) / columns)
    figure = Figure(figsize=(4.2 * columns + 2.4, 3.2 * rows), layout="constrained")
    legend = {}
    for at, outcome in enumerate(outcomes, 1):
        axes = figure.add_subplot(rows, columns, at, xscale="log", yscale="log")
        axes.set_title(outcome.name, parse_math=False)
        axes.set(xlabel="seconds", ylabel="relative gap", ylim=(FLOOR / 2, 2))
        axes.axhline(GAP, color="grey", linestyle="--", linewidth=0.8)
        for result in outcome.results:
            if result.curve:
                times, gaps = zip(*sorted(result.curve), strict=True)
                best_so_far = np.maximum(np.minimum.accumulate(gaps), FLOOR)
                colour = colours.get(result.name, "black")
                (legend[result.name],) = axes.plot(times, best_so_far, ".-", color=colour)
    figure.legend(legend.values(), legend.keys(), loc="outside right upper")
    figure.savefig(path, dpi=90)
