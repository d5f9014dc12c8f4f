"""A fault in any write, read or allocation loses nothing, leaves nothing, and is named."""

import fcntl
import gzip
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import Program

TRAIN = "train ../rows.csv --label y"
# Each writes the file `out.html`, a name that a report may have too.
WRITES = {
    "model": f"{TRAIN} -o",
    "predictions": "predict ../model ../rows.csv -o",
    "onnx": "export ../model --to onnx -o",
    "liblinear": "export ../sparse-model --to liblinear -o",
    "shards": "convert ../rows.csv -o",
    "checkpoint": f"{TRAIN} --solver gradient --step 0.01 --min-change 1e-3 --checkpoint",
    "training report": f"{TRAIN} --report",
    "evaluation report": "evaluate ../model ../rows.csv --report",
    "comparison report": "compare ../rows.csv --label y --report",
}
OUT = "out.html"
READS = {
    "rows.csv": TRAIN,
    "rows.libsvm": "train ../rows.libsvm",
    "rows.gz": "convert ../rows.gz",
    "test.csv": f"{TRAIN} --test ../test.csv",
    "start": f"{TRAIN} --warm-start ../start",
    "rows.shards": "train ../rows.shards --label y",
    "model": "predict ../model ../rows.csv",
    "checkpoint": f"{TRAIN} --checkpoint ../checkpoint",
}
FITS = [
    "train ../large.csv --label y --report /dev/null",
    "train ../large.csv --label y --cv 2 --c-count 2 --memory 1M",
    "train ../large.csv --label y --model naive-bayes",
    "train ../large.csv --label y --model linear --prior laplace",
    "train ../large.csv --label y --model gaussian-bayes",
    "train ../large.csv --label y --model bayes",
    "predict ../model ../large.csv",
    "convert ../large.csv",
]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    ogive = Program(tmp_path_factory.mktemp("faults"))
    draw = random.Random(1).randrange
    rows = [(draw(2), draw(9), draw(9)) for _ in range(60)]
    lines = "".join(f"{y},{a},{b}\n" for y, a, b in rows)
    ogive.write("rows.csv", "y,a,b\n" + lines)
    ogive.write("large.csv", "y,a,b\n" + lines * 5000)
    ogive.write("rows.libsvm", "".join(f"{y} 1:{a} 2:{b}\n" for y, a, b in rows))
    ogive("train", "rows.csv", "--label", "y", "-o", "model", "--checkpoint", "checkpoint")
    ogive("train", "rows.libsvm", "-o", "sparse-model")
    ogive("convert", "rows.csv", "rows.shards")
    ogive.write("rows.gz", gzip.compress(ogive.read("rows.csv").encode()))
    ogive.write("test.csv", ogive.read("rows.csv"))
    ogive.write("start", ogive.read("model"))
    return ogive.folder


@pytest.fixture
def ogive(inputs, tmp_path):
    """In an empty folder beside the inputs."""
    (inputs / tmp_path.name).mkdir()
    return Program(inputs / tmp_path.name)


def contents(ogive):
    return {path.name: path.read_bytes() for path in ogive.folder.iterdir()}


def limit(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


@pytest.fixture(scope="module")
def strace():
    if not shutil.which("strace") or subprocess.run(["strace", "-qenone", "true"]).returncode != 0:
        pytest.skip("strace cannot run here")

    def run(ogive, command, calls, fault, path=None, nameless=True):
        options = [f"--trace-path={path}"] if path else []
        # Without /proc, a file has a name from the start, as on NFS.
        options += [] if nameless else ["--inject=/^(access|faccessat)$:error=ENOENT"]
        tracer = [
            "strace",
            "-qqq",
            "-o/dev/null",
            f"--inject={calls}:{fault}",
            *options,
            ogive.path,
        ]
        # A background job would otherwise ignore these.
        tracer[:0] = ["env", "--default-signal=INT,HUP"]
        return subprocess.run([*tracer, *command], cwd=ogive.folder, capture_output=True, text=True)

    return run


@pytest.fixture(params=WRITES)
def write(request):
    return [*WRITES[request.param].split(), OUT]


def leave_earlier_file(ogive, write):
    """Only a checkpoint of the same job may be replaced."""
    if "--checkpoint" in write:
        ogive(*write, "--max-iter", 1, status=3)
    else:
        ogive.write(OUT, "the earlier file")
    return contents(ogive)


def test_a_full_disk(ogive, write):
    def fill_at(size):
        error = ogive.error(*write, preexec_fn=limit(resource.RLIMIT_FSIZE, size))
        assert error == f"ogive: cannot write {OUT}: File too large\n"
        return contents(ogive)

    assert fill_at(0) == {}
    earlier = leave_earlier_file(ogive, write)
    assert fill_at(70) == earlier


def test_a_disk_that_fails_while_the_file_is_put_in_place(ogive, write, strace):
    earlier = leave_earlier_file(ogive, write)
    for calls in ("fsync", "linkat", "/^rename"):
        result = strace(ogive, write, calls, "error=ENOSPC")
        assert result.stderr == f"ogive: cannot write {OUT}: No space left on device\n"
        assert (result.returncode, contents(ogive)) == (1, earlier)


def test_a_kill(ogive, write, strace):
    def kill_at(calls):
        assert strace(ogive, write, calls, "signal=KILL").returncode == -signal.SIGKILL
        return contents(ogive)

    assert kill_at("write") == kill_at("linkat") == {}
    earlier = leave_earlier_file(ogive, write)
    assert kill_at("write") == kill_at("fsync") == kill_at("linkat") == earlier
    # No call both names a file and replaces another, so here a hidden file is left, for a time.
    left = kill_at("/^rename")
    assert (left[OUT], len(left)) == (earlier[OUT], 2)
    ogive(*write, status=None)
    assert ogive.files() == [OUT]


def test_a_signal_while_the_file_has_a_hidden_name(ogive, write, strace):
    earlier = leave_earlier_file(ogive, write)
    result = strace(ogive, write, "linkat", "signal=TERM")
    assert (result.returncode, ogive.files()) == (-signal.SIGTERM, [OUT])
    # A run with a checkpoint saves its progress first.
    assert contents(ogive) == earlier or "--checkpoint" in write


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "KILL"])
def test_a_signal_where_no_file_can_be_nameless(ogive, strace, name):
    write = [*WRITES["model"].split(), OUT]
    earlier = leave_earlier_file(ogive, write)
    result = strace(ogive, write, "fsync", f"signal={name}", nameless=False)
    assert result.returncode == -signal.Signals[f"SIG{name}"]
    assert contents(ogive)[OUT] == earlier[OUT]
    assert len(ogive.files()) == (2 if name == "KILL" else 1)
    assert strace(ogive, write, "mkdir", "error=EIO", nameless=False).returncode == 0
    assert ogive.files() == [OUT]


def test_a_write_spares_the_hidden_file_of_a_living_one(ogive, strace):
    write = [*WRITES["model"].split(), OUT]
    ogive.write(OUT, "the earlier file")
    strace(ogive, write, "/^rename", "signal=KILL")
    files = ogive.files()
    with open(ogive.folder / files[0]) as hidden:
        fcntl.flock(hidden, fcntl.LOCK_EX)
        ogive(*write)
    assert ogive.files() == files


@pytest.mark.parametrize("call", ["fsync", "linkat"])
def test_a_model_and_its_report_are_replaced_together(ogive, strace, call):
    ogive.write("model", "the earlier model")
    write = [*TRAIN.split(), "-o", "model", "--report", OUT]
    earlier = leave_earlier_file(ogive, write)
    for file in (1, 2):
        result = strace(ogive, write, call, f"error=ENOSPC:when={file}")
        assert (result.returncode, contents(ogive)) == (1, earlier)


@pytest.mark.parametrize("name", [name for name in WRITES if name.endswith("report")])
def test_a_report_waits_for_the_results_to_be_printed(ogive, name):
    write = [*WRITES[name].split(), OUT]
    earlier = leave_earlier_file(ogive, write)
    with open("/dev/full", "w") as full:
        assert "cannot write standard output" in ogive.error(*write, stdout=full)
    assert contents(ogive) == earlier


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM], ids=lambda kind: kind.name)
def test_a_signal_during_a_fit_on_temporary_files(ogive, ending):
    ogive.write(OUT, "the earlier file")
    endless = "--solver gradient --step 1e-12 --max-iter 1e9 --time-limit 60 --memory 1M"
    command = f"train ../large.csv --label y {endless} -o {OUT} --report new.html".split()
    environment = {**os.environ, "TMPDIR": str(ogive.folder)}
    with subprocess.Popen([ogive.path, *command], cwd=ogive.folder, env=environment) as job:
        while (
            job.poll() is None
            and str(ogive.folder) not in Path(f"/proc/{job.pid}/maps").read_text()
        ):
            time.sleep(0.01)
        time.sleep(0.2)
        job.send_signal(ending)
    assert (job.returncode, contents(ogive)) == (-ending, {OUT: b"the earlier file"})


def test_a_new_file_never_has_another_name(ogive, write, strace):
    strace(ogive, write, "/^rename", "signal=KILL")
    # A checkpoint is saved twice, and so also replaces a file.
    assert OUT in ogive.files() if "--checkpoint" in write else ogive.files() == [OUT]


PRINTS = {
    **{
        name: f"{WRITES[name]} -"
        for name in ("model", "predictions", "onnx", "liblinear", "shards")
    },
    "training": TRAIN,
    "summary": "summary ../model --json",
    "evaluation": "evaluate ../model ../rows.csv",
    "comparison": "compare ../rows.csv --label y",
    "draws": "estimate ../rows.csv --column a --distribution poisson --sample 9",
}


@pytest.mark.parametrize("name", PRINTS)
def test_standard_output_that_is_closed_or_full(ogive, name):
    command = PRINTS[name].split()
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe, open("/dev/full", "w") as full:
        assert "ogive:" not in ogive(*command, stdout=pipe).stderr
        assert "cannot write standard output: No space" in ogive.error(*command, stdout=full)
    assert "cannot write standard output" in ogive.error(*command, preexec_fn=lambda: os.close(1))
    assert ogive.files() == []


@pytest.mark.parametrize("name", READS)
def test_an_unreadable_input(ogive, inputs, strace, name):
    ogive.write(OUT, "the earlier file")
    command = [word.replace("..", str(inputs)) for word in f"{READS[name]} -o {OUT}".split()]
    for calls, error, cause in [
        ("openat", "EACCES", "Permission denied"),
        ("read", "EIO", "Input/output error"),
    ]:
        result = strace(ogive, command, calls, f"error={error}", inputs / name)
        assert result.stderr == f"ogive: cannot read {inputs / name}: {cause}\n"
        assert (result.returncode, contents(ogive)) == (1, {OUT: b"the earlier file"})


def test_an_input_that_is_cut_short_while_it_is_mapped(ogive, inputs):
    shutil.copy(inputs / "large.csv", ogive.folder)
    command = [ogive.path, "predict", "../model", "large.csv", "--memory", "1M"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ogive.folder, text=True, **pipes) as job:
        # It cannot get far before the pipe is full.
        job.stdout.readline()
        os.truncate(ogive.folder / "large.csv", 0)
        assert "was cut short" in job.communicate(timeout=60)[1]
    assert job.returncode == 1


def test_no_room_for_temporary_files(ogive):
    ogive.write(OUT, "the earlier file")
    command = ("train", "../large.csv", "--label", "y", "--memory", "1M", "-o", OUT)
    environment = {**os.environ, "TMPDIR": str(ogive.folder)}
    # The first stops the parsed batches, and the second the matrix.
    for size in (10_000, 2_000_000):
        error = ogive.error(
            *command, env=environment, preexec_fn=limit(resource.RLIMIT_FSIZE, size)
        )
        assert "a temporary file" in error
        assert "set TMPDIR" in error
        assert contents(ogive) == {OUT: b"the earlier file"}


@pytest.fixture(scope="module")
def least_memory(inputs):
    """In MiB, with which the program's libraries load."""
    for size in range(32, 1024, 2):
        cap = limit(resource.RLIMIT_AS, size << 20)
        if Program(inputs)("--version", status=None, preexec_fn=cap).returncode == 0:
            return size
    return pytest.skip("the program cannot run under a limit, as with AddressSanitizer")


@pytest.mark.plain_build
@pytest.mark.parametrize("fit", FITS)
def test_a_failed_allocation(ogive, least_memory, fit):
    command = (*fit.split(), "--threads", 2, "-o", OUT)
    ogive(*command)
    whole = contents(ogive)
    ogive.write(OUT, "the earlier file")
    for size in range(least_memory, 4096, 4):
        result = ogive(*command, status=None, preexec_fn=limit(resource.RLIMIT_AS, size << 20))
        if result.returncode == 0:
            break
        assert (result.returncode, contents(ogive)) == (1, {OUT: b"the earlier file"})
        assert "not enough memory" in result.stderr
    assert size > least_memory
    assert contents(ogive) == whole
