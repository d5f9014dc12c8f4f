"""Nothing is lost or misread on the way out."""

import json
import os
import pty
import resource
import signal
import subprocess

import pytest

EARLIER = "the earlier file"


@pytest.fixture
def earlier(ogive):
    """Checks, after the test, that model.json is as it was and that nothing lies beside it."""
    ogive.write("model.json", EARLIER)
    yield ("-o", "model.json")
    assert (ogive.files(), ogive.read("model.json")) == (["model.json"], EARLIER)


def test_an_unconverged_fit_replaces_nothing(ogive, churn, earlier):
    options = ("--solver", "gradient", "--max-iter", 1)
    assert "model.json was not written" in ogive.error(
        "train", *churn, *options, *earlier, status=3
    )


def test_a_full_disk_replaces_nothing(ogive, churn, earlier):
    def limit_files():
        # LLVM's OpenMP library needs a file of this size.
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    assert "model.json" in ogive.error("train", *churn, *earlier, preexec_fn=limit_files)


def test_a_report_that_cannot_be_written_replaces_nothing(ogive, churn, earlier):
    with open("/dev/full", "w") as full:
        assert "standard output" in ogive.error("train", *churn, *earlier, stdout=full)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_kill_replaces_nothing(ogive, churn, earlier, ending):
    """Also: progress shows on a terminal, and Ctrl-C wipes it."""
    screen, terminal = pty.openpty()
    endless = [
        "--solver",
        "gradient",
        "--step",
        "1e-12",
        "--min-change",
        "1e-300",
        "--max-iter",
        "1e12",
    ]
    with subprocess.Popen(
        [ogive.path, "train", *churn, *earlier, *endless, "--time-limit", "20"],
        cwd=ogive.folder,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"iteration" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(ending)
        assert process.wait(timeout=10) == -ending
    if ending == signal.SIGINT:
        assert os.read(screen, 100_000).endswith(b"\r\x1b[K")
    os.close(screen)


def test_output_may_not_be_an_input(ogive):
    data = ogive.table(x=[0, 0, 1, 1], y=[0, 1, 0, 1])
    before = ogive.read(data)
    (ogive.folder / "link").symlink_to(data)
    train = ("train", "--label", "y")
    ogive(*train, data, "-o", "model.json")
    ogive(*train, data, "-o", "./link", status=2)
    ogive(*train, "-", "--test", data, "-o", data, input=before, status=2)
    with open(ogive.folder / data) as file:
        ogive(*train, "-", "-o", data, stdin=file, status=2)
    ogive("predict", "model.json", data, "-o", data, status=2)
    ogive("predict", "model.json", data, "-o", "model.json", status=2)
    assert ogive.read(data) == before


@pytest.mark.parametrize("path", ["absent/model.json", ".", ""])
def test_an_unwritable_output_is_found_before_the_data_is_read(ogive, path):
    assert "cannot write" in ogive.error("train", "absent.csv", "-o", path)


def test_a_model_on_standard_output_stands_alone(ogive, churn):
    result = ogive("train", *churn, "-o", "/dev/stdout")
    assert json.loads(result.stdout)["format"] == "ogive-model"
    assert "Prior" in result.stderr


def test_a_closed_pipe_is_quiet(ogive, churn):
    reader, writer = os.pipe()
    os.close(reader)
    assert ogive("train", *churn, "-o", "model.json", stdout=writer).stderr == ""
    data = ogive.table(plan=["yearly"], months=[1], monthly_fee=[20], support_calls=[0])
    assert ogive("predict", "model.json", data, stdout=writer).stderr == ""
    os.close(writer)


def test_class_names_stay_text(ogive):
    names = ["=1+1", "@SUM(A1)", "-2+3", "-1", 'a "b", c', "<script>"]
    data = ogive.table(x=[f"level{at}" for at in range(6)] * 3, y=names * 3)
    ogive("train", data, "--label", "y", "-o", "model.json")
    found = [row["prediction"] for row in ogive.predict("model.json", data)[:6]]
    assert found == ["'=1+1", "'@SUM(A1)", "'-2+3", "-1", 'a "b", c', "<script>"]


def test_control_characters_never_reach_the_terminal(ogive):
    odd = "\x1b[2J\x9b\x7f"
    data = ogive.table(f"{odd}.csv", **{odd: [f"a{odd}", "b"] * 3, "y": [f"c{odd}", "d", "d"] * 2})
    train = ("train", data, "--label", "y", "--test", data)
    runs = [
        ogive(*train, "-o", odd),
        ogive(*train, "--json"),
        ogive("predict", odd, data),
        ogive("train", data, status=1),
        ogive("predict", data, data, status=1),
        ogive(*train, f"--{odd}", status=2),
    ]
    for run in runs:
        assert not set(run.stdout + run.stderr) & set("\x1b\x9b\x7f")
    assert json.loads(runs[1].stdout)["classes"][0] == f"c{odd}"
