"""Writes the results as Markdown and JSON."""

from __future__ import annotations

import contextlib
import json
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from race.contest import GAP, Outcome, Result, cores
from race.standings import ours, standing, verdict

PACKAGES = """ogive numpy scipy scikit-learn scikit-learn-intelex liblinear-multicore glum snapml
    skglm statsmodels polars pyarrow"""


def environment(command: str) -> dict[str, str]:
    processor = Path("/proc/cpuinfo").read_text()
    name = re.findall(r"model name\s*: (.*)", processor) or [platform.machine()]
    vectors = [flag for flag in ("avx512f", "avx2", "sve", "asimd") if flag in processor.split()]
    versions = [f"Python {platform.python_version()}"]
    for package in PACKAGES.split():
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions.append(f"{package} {metadata.version(package)}")
    if shutil.which("Rscript"):
        code = 'cat("glmnet", format(packageVersion("glmnet")))'
        versions.append(
            subprocess.run(["Rscript", "-e", code], capture_output=True).stdout.decode()
        )
    return {
        "Command": command,
        "Hardware": ", ".join([name[0], f"{cores()} cores", *vectors[:1]]),
        "Versions": ", ".join(filter(None, versions)),
    }


def _table(header: str, rows: Iterable[list[str]]) -> list[str]:
    names = header.split(", ")
    lines = [names, ["---"] * len(names), *rows]
    return ["| " + " | ".join(c.replace("|", r"\|") for c in line) + " |" for line in lines] + [""]


def summary(outcome: Outcome) -> list[str]:
    found, target = standing(outcome), outcome.target
    peer, ratio, met = "none", "", ""
    if found.peer:
        peer = f"{found.peer.name}, {verdict(found.peer)}"
    if found.peer and found.ratio:
        ratio = f"{'' if found.peer.seconds else 'over '}{found.ratio:,.1f}x"
        if target:
            met = "yes" if found.ratio >= target else "no" if found.peer.seconds else "not shown"
    unproved = " (optimum not proved)" if (outcome.proof or 0) > GAP / 10 else ""
    ogive, goal = verdict(ours(outcome)), f"{target:g}x" if target else ""
    return [outcome.name, outcome.data + unproved, ogive, peer, ratio, goal, met]


def _scaling(outcomes: list[Outcome]) -> list[str]:
    results = {outcome.name: ours(outcome) for outcome in outcomes}

    def ratio(above: float | None, below: float | None) -> str:
        return f"{above / below:.2f}x" if above and below else ""

    rows = []
    for outcome in outcomes:
        name, case = outcome.name.split("/")
        if case == "all":
            full = ours(outcome)
            one, tenth = (results.get(f"{name}/{c}", Result("")) for c in ("one-thread", "tenth"))
            extra = full.extra_bytes
            memory = (
                "" if extra is None else f"{extra / 1e6:.0f} MB, {extra / outcome.data_bytes:.1%}"
            )
            growth = [ratio(full.seconds, tenth.seconds), ratio(extra, tenth.extra_bytes)]
            rows.append([name, verdict(full), ratio(one.seconds, full.seconds), memory, *growth])
    header = "Workload, Ogive, All threads against one, Memory beyond the data"
    return _table(f"{header}, Time for 10 times the rows, Memory for 10 times the rows", rows)


def _details(outcome: Outcome) -> list[str]:
    heat = {(result.name, result.variant): verdict(result) for result in outcome.heat}
    ranked = sorted(outcome.results, key=lambda r: (not r.seconds, not r.over, r.seconds or 0))
    rows = [
        [
            result.name,
            result.variant,
            verdict(result),
            result.setting,
            "" if result.gap is None else f"{result.gap:.1e}",
            heat.get((result.name, result.variant), ""),
        ]
        for result in ranked
    ]
    proof = [] if outcome.proof is None else [f"The optimum is proved to {outcome.proof:.0e}.", ""]
    return [
        f"### {outcome.name}",
        "",
        *proof,
        *_table("Entrant, Variant, Time, Setting, Gap, Heat", rows),
    ]


def write(folder: Path, about: dict[str, str], outcomes: list[Outcome], skipped: list[str]) -> None:
    record = {"version": 1, **about, "skipped": skipped, "contests": list(map(asdict, outcomes))}
    # JSON has no infinity, which is the gap of a fit that diverged.
    finite = json.loads(json.dumps(record), parse_constant=lambda _: None)
    (folder / "results.json").write_text(json.dumps(finite, indent=1))
    lines = ["# Race results", "", *(f"- {key}: {value}" for key, value in about.items())]
    lines += [*(f"- Skipped {reason}" for reason in skipped), ""]
    for suite in dict.fromkeys(outcome.suite for outcome in outcomes):
        chosen = [outcome for outcome in outcomes if outcome.suite == suite]
        header = "Workload, Data, Ogive, Fastest peer, Ratio, Target, Met"
        table = _scaling(chosen) if suite == "scaling" else _table(header, map(summary, chosen))
        lines += [f"## {suite}", "", *table]
    lines += ["## Every entrant", "", *(line for each in outcomes for line in _details(each))]
    (folder / "results.md").write_text("\n".join(lines))
