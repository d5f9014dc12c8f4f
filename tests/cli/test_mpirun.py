import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from report_page import parse

# Tests run as root in CI, on fewer cores than ranks.
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
# Probing for fabrics, and waiting for ranks to die, would take most of the time.
MPIRUN += "--mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1".split()
MPIRUN += "--mca odls_base_sigkill_timeout 0".split()
ENDLESS = ("--solver", "gradient", "--step", "1e-10", "--checkpoint", "saved", "--max-iter")


@pytest.fixture
def mpirun(ogive):
    if not shutil.which("mpirun") or not (ogive.path.parent / "ogive-mpi.so").exists():
        pytest.skip("needs Open MPI, and a build tree that was built with it")

    def run(ranks, *arguments, status=0, program=ogive.path, **options):
        command = [*MPIRUN, "-n", *map(str, (ranks, program, *arguments))]
        result = subprocess.run(
            command, cwd=ogive.folder, capture_output=True, text=True, timeout=120, **options
        )
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture
def sorted_table(ogive):
    """Sorted by label, so that ranks lack classes; only the last rows have one level, or gaps."""
    rng = np.random.default_rng(3)
    x = rng.normal(size=(2, 900))
    y = np.argmax(np.array([x[0], x[1], -x[0]]) + rng.gumbel(size=(3, 900)), axis=0)
    x, y = x[:, np.argsort(y)].round(3), np.sort(y)
    return ogive.table(
        a=[*x[0, :-9], *[""] * 9],
        b=x[1],
        level=[*rng.choice(["p", "q"], 880), *["r"] * 20],
        count=rng.poisson(1 + y),
        y=np.array(["low", "mid", "top"])[y],
    )


def numbers_in(value):
    if isinstance(value, dict):
        return [number for key in sorted(value) for number in numbers_in(value[key])]
    if isinstance(value, list):
        return [number for entry in value for number in numbers_in(entry)]
    return [value]


@pytest.mark.parametrize(
    "options",
    [
        "--label y --solver lbfgs",
        "--label y --prior laplace --cv 3 --c-count 3",
        "--label b --model linear",
        "--label y --ignore level,a --prior none",
        "--label y --model naive-bayes --cv 3",
        "--label y --model bayes --ignore a,b",
    ],
)
def test_1_2_and_4_ranks_agree(ogive, mpirun, sorted_table, options):
    command = ("train", sorted_table, "--test", sorted_table, *options.split(), "--tol", 1e-12)
    one = ogive.json(*command)
    objective = one.pop("fit")["objective"]
    for ranks in (2, 4):
        many = json.loads(mpirun(ranks, *command, "--json", "-o", "model.json").stdout)
        assert many.pop("fit")["objective"] == pytest.approx(objective, rel=1e-9)
        assert many.keys() == one.keys()
        for key in one:
            assert numbers_in(many[key]) == pytest.approx(numbers_in(one[key]), abs=1e-4), key
    saved = ogive.json("evaluate", "model.json", sorted_table)
    assert numbers_in({key: saved[key] for key in many["test"]}) == pytest.approx(
        numbers_in(many["test"])
    )


def test_default_tolerance_and_more_ranks_than_files(ogive, mpirun, churn):
    one, many = ogive.json("train", *churn), json.loads(mpirun(3, "train", *churn, "--json").stdout)
    assert many["rows"] == one["rows"]
    assert many["fit"]["objective"] == pytest.approx(one["fit"]["objective"], rel=1e-6)


def test_more_ranks_than_rows(ogive, mpirun):
    ogive.write("few.svm", "1 1:1\n-1 2:1\n")
    many = json.loads(mpirun(4, "train", "few.svm", "--test", "few.svm", "--json").stdout)
    assert many["test"]["auc"] == 1
    assert many["fit"]["objective"] == pytest.approx(
        ogive.json("train", "few.svm")["fit"]["objective"]
    )


@pytest.mark.parametrize(
    ("cell", "options"),
    [("4O", ()), ("-1", ("--model", "naive-bayes", "--distribution", "poisson"))],
)
def test_bad_input_on_the_last_rank_is_named_once(ogive, mpirun, cell, options):
    data = ogive.table(x=[*[1, 2, 3] * 99, cell, 2, 3], y=[0, 1] * 150)
    ogive.write("model.json", "earlier")
    result = mpirun(4, "train", data, "--label", "y", *options, "-o", "model.json", status=1)
    assert result.stderr.count("ogive: ") == 1
    assert 'data.csv:299: column "x"' in result.stderr
    assert ogive.read("model.json") == "earlier"


def test_a_dead_rank_ends_the_job_and_other_ranks_resume_it(ogive, mpirun, churn):
    script = 'echo $$ > rank$OMPI_COMM_WORLD_RANK; exec "$@"'
    command = [*MPIRUN, "-n", "2", "sh", "-c", script, "sh", ogive.path, "train", *churn]
    command += [*ENDLESS, "1000000000", "--checkpoint-seconds", "0", "-o", "model.json"]
    saved = ogive.folder / "saved"
    with subprocess.Popen(command, cwd=ogive.folder, stderr=subprocess.PIPE, text=True) as job:
        seen = set()
        deadline = time.monotonic() + 60
        # The first save has no point, and the second may have the start.
        while len(seen) < 3 and time.monotonic() < deadline:
            time.sleep(0.01)
            seen |= {saved.read_bytes()} if saved.exists() else set()
        os.kill(int(ogive.read("rank1")), signal.SIGKILL)
        assert "rank 1" in job.communicate(timeout=60)[1]
    assert job.returncode != 0
    assert not (ogive.folder / "model.json").exists()

    done = ogive.json("train", *churn, *ENDLESS, 0, status=3)["fit"]["iterations"]
    assert done > 0
    resumed = json.loads(mpirun(3, "train", *churn, *ENDLESS, done + 5, "--json", status=3).stdout)
    straight = ogive.json("train", *churn, *ENDLESS[:4], "--max-iter", done + 5, status=3)
    assert resumed["coefficients"][0] == pytest.approx(straight["coefficients"][0], rel=1e-9)


def test_other_commands_run_once(ogive, mpirun, churn):
    ogive("train", *churn, "-o", "model.json")
    command = ("predict", "model.json", churn[0])
    assert mpirun(2, *command).stdout == ogive(*command).stdout


def test_a_program_without_mpi_refuses_to_train_copies(ogive, churn):
    ogive.path = Path(shutil.copy(ogive.path, ogive.folder))
    launched = os.environ | {"OMPI_COMM_WORLD_RANK": "0", "OMPI_COMM_WORLD_SIZE": "4"}
    assert "this build has no MPI" in ogive.error("train", *churn, env=launched, status=2)
    ogive("train", *churn, env=launched | {"OGIVE_MPI": "0"})


@pytest.mark.plain_build
def test_a_program_passes_its_communicator(ogive, mpirun):
    lines = mpirun(3, program=ogive.path.parent / "examples/fit_on_ranks").stdout.splitlines()
    assert sorted(lines) == [f"rank {n}: intercept -0.693147, slope 2.079442" for n in range(3)]


@pytest.mark.plain_build
def test_python_passes_its_communicator(ogive, mpirun):
    program = """
import numpy as np, ogive
from mpi4py import MPI
own = slice(0, 3) if MPI.COMM_WORLD.rank == 0 else slice(3, 8)
x, y = np.array([[0.0, 0, 0, 1, 1, 1, 1, 1]]).T, np.array([1, 0, 0, 1, 1, 1, 1, 0])
model = ogive.on_ranks(MPI.COMM_WORLD, ogive.LogisticRegression(C=np.inf).fit, x[own], y[own])
# In one write, or two ranks could mix their lines.
print(f"{model.intercept_[0]:.6f} {model.coef_[0, 0]:.6f}\\n", end="")
"""
    environment = os.environ | {"PYTHONPATH": str(ogive.path.parent / "python")}
    result = mpirun(2, "-c", program, program=sys.executable, env=environment)
    assert result.stdout.splitlines() == ["-0.693147 2.079442"] * 2


def test_the_report_draws_the_rows_of_all_ranks(ogive, mpirun, sorted_table):
    arguments = ("train", sorted_table, "--label", "y", "--report")
    ogive(*arguments, "one.html")
    mpirun(3, *arguments, "three.html")
    one, three = (parse(ogive.read(name)) for name in ("one.html", "three.html"))
    assert "On all 900 training rows" in three.text
    assert three.chart("ROC").figures("AUC") == pytest.approx(
        one.chart("ROC").figures("AUC"), abs=2e-4
    )
