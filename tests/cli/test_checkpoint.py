import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

# Takes millions of iterations, each of which depends on the point alone.
ENDLESS = ("--solver", "gradient", "--step", "1e-10", "--max-iter", "1000000000")
SAVED = ("--checkpoint", "saved")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_fixed_step_goes_on_exactly_where_it_stopped(ogive, churn):
    fixed = ("train", *churn, "--solver", "gradient", "--step", "1e-7", "--max-iter")
    ogive(*fixed, 7, *SAVED, status=3)
    resumed, straight = ogive.json(*fixed, 20, *SAVED, status=3), ogive.json(*fixed, 20, status=3)
    assert resumed["coefficients"] == straight["coefficients"]
    assert resumed["fit"]["iterations"] == 20
    assert ogive.json(*fixed, 1, *SAVED, status=3)["coefficients"] == straight["coefficients"]


@pytest.mark.parametrize(
    "options",
    [
        *(f"--solver {name}" for name in "stochastic momentum cg irls newton-cg lbfgs".split()),
        "--prior laplace",
        "--model naive-bayes --discriminative",
        "--cv 3 --c-count 4",
        "--path --c-count 4 --prior elastic-net",
    ],
)
def test_a_resumed_fit_reaches_the_same_optimum(ogive, churn, options):
    command = ("train", *churn, *options.split(), "--tol", "1e-12")
    ogive(*command, *SAVED, "--max-iter", 1, status=3)
    resumed = ogive.json(*command, *SAVED, "--threads", 1)
    assert any("resumed" in note for note in resumed["notes"])
    objective = ogive.json(*command)["fit"]["objective"]
    assert resumed["fit"]["objective"] == pytest.approx(objective, rel=1e-9)


def test_finished_folds_are_not_fitted_again(ogive, churn):
    command = ("train", *churn, "--cv", 3, "--c-count", 4, *SAVED)
    first = ogive.json(*command)
    # No fold could converge in no time.
    again = ogive.json(*command, "--time-limit", 1e-9, status=None)
    assert again["cv"] == first["cv"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_keeps_the_progress(ogive, churn, how):
    # Only a kill relies on saves along the way.
    seconds = ("--checkpoint-seconds", "0" if how == signal.SIGKILL else "1000")
    command = [ogive.path, "train", *churn, *ENDLESS, *SAVED, *seconds, "-o", "model.json"]
    default_signals = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command, cwd=ogive.folder, stderr=subprocess.PIPE, text=True, preexec_fn=default_signals
    ) as job:
        wait_for((ogive.folder / "saved").exists)
        time.sleep(0.5)
        # After a slow save, the next one waits longer.
        for _ in range(2 if how == signal.SIGKILL else 0):
            earlier = (ogive.folder / "saved").read_bytes()
            wait_for(lambda last=earlier: (ogive.folder / "saved").read_bytes() != last)
        job.send_signal(how)
        assert job.wait(60) == -how
        assert how == signal.SIGKILL or "resumes from saved" in job.stderr.read()
    assert not (ogive.folder / "model.json").exists()
    kept = ogive.json("train", *churn, *ENDLESS[:-1], 0, *SAVED, status=3)
    assert kept["fit"]["iterations"] > 0
    straight = ogive.json("train", *churn, *ENDLESS[:-1], kept["fit"]["iterations"], status=3)
    assert kept["coefficients"] == straight["coefficients"]


def test_other_data_or_options_are_refused(ogive):
    columns = {"x": [0, 0, 0, 1, 1, 1, 1, 1], "w": [1] * 8, "y": [1, 0, 0, 1, 1, 1, 1, 0]}
    command = ("train", ogive.table(**columns), "--label", "y", "--weight", "w", *SAVED)
    ogive(*command)
    saved = (ogive.folder / "saved").read_bytes()
    assert "-C was not set, and is now 2" in ogive.error(*command, "-C", 2)
    assert "--solver" in ogive.error(*command, "--solver", "cg")
    assert "--model" in ogive.error(*command, "--model", "linear")
    for change in [
        {"x": [0, 0, 0, 1, 1, 1, 1, 1 + 2**-52]},
        {"y": [0, 1, 0, 1, 1, 1, 1, 0]},
        {"w": [1] * 7 + [2]},
        {name: values[:-1] for name, values in columns.items()},
    ]:
        ogive.table(**columns | change)
        assert "other data" in ogive.error(*command)
    assert (ogive.folder / "saved").read_bytes() == saved


def test_a_damaged_or_foreign_file_is_refused_and_kept(ogive, churn):
    ogive("train", *churn, *SAVED)
    good = (ogive.folder / "saved").read_bytes()
    for content, words in [
        (good[:-1], "damaged"),
        (good[:10], "damaged"),
        (good[:-20] + bytes([good[-20] ^ 1]) + good[-19:], "damaged"),
        (good[:8] + b"\2" + good[9:], "version 2"),
        (b"x,y\n1,2\n", "not a checkpoint"),
    ]:
        ogive.write("saved", content)
        assert words in ogive.error("train", *churn, *SAVED)
        assert (ogive.folder / "saved").read_bytes() == content
    assert "plain file" in ogive.error("train", *churn, "--checkpoint", ".")
    assert "absent/saved" in ogive.error("train", *churn, "--checkpoint", "absent/saved")
    assert "would overwrite" in ogive.error("train", *churn, *SAVED, "-o", "./saved", status=2)


def test_version_1_still_resumes(ogive):
    shutil.copy(Path(__file__).parent / "data/version-1.checkpoint", ogive.folder / "saved")
    data = ogive.table(x=[0, 0, 0, 1, 1, 1, 1, 1], y=[1, 0, 0, 1, 1, 1, 1, 0])
    command = (
        "train",
        data,
        "--label",
        "y",
        "--prior",
        "none",
        "--solver",
        "gradient",
        "--step",
        0.5,
    )
    # Two steps from zero, by hand: to (0.5, 0.75), and then by half the gradient there.
    kept = ogive.json(*command, *SAVED, "--max-iter", 0, status=3)
    assert kept["fit"]["iterations"] == 2
    assert kept["coefficients"][0] == pytest.approx([0.123061, 0.806750], abs=1e-6)
