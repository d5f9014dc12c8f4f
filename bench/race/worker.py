"""Runs entrants in child processes, where a time cap can end them even inside native code.

Each library has one host process, which imports it once and forks a child for each entrant. So no
two peers share a process or a thread pool, and a capped run costs no second import.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import re
import signal
import time
import warnings
from collections.abc import Callable
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

import joblib
from threadpoolctl import ThreadpoolController

from race.contest import Entrant, Library, Runner
from race.problem import Array, Foreign, miniature
from race.search import Capped, Failed, Setting, Timing

SETUP_CAP = 300
# Short runs are repeated for this long, in the child, so that caches and threads stay warm.
REPEAT_SECONDS = 0.05


@cache
def _thread_pools() -> Foreign:
    """Finding them is slow, so a host does it once for all its children."""
    return ThreadpoolController()


def _memory(field: str) -> int:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024


def _alarm(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_REAL, seconds)  # The signal's default action ends the process.


def _time(runner: Runner, setting: Setting, counted: bool, cap: float, repeats: int) -> Timing:
    run = runner.run_iterations if counted and runner.run_iterations else runner.run
    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before, times, fitted = _memory("VmRSS"), list[float](), None
    deadline = time.perf_counter() + REPEAT_SECONDS * (repeats > 0)
    while len(times) < max(repeats, 1) or time.perf_counter() < deadline:
        del fitted
        _alarm(cap)
        start = time.perf_counter()
        fitted = run(setting)
        times.append(time.perf_counter() - start)
    _alarm(0)
    extra_bytes = _memory("VmHWM") - before
    return Timing(min(times), runner.answer(fitted), extra_bytes)


def _trace(pipe: Connection, runner: Runner, cap: float) -> None:
    """Sends each iterate, with the clock stopped, until told to stop. Then sends None."""
    elapsed, resumed = 0.0, time.perf_counter()

    def show(model: Array) -> None:
        nonlocal elapsed, resumed
        elapsed += time.perf_counter() - resumed
        _alarm(0)
        pipe.send(Timing(elapsed, model))
        if not pipe.recv():
            raise Capped
        _alarm(max(cap - elapsed, 1e-3))
        resumed = time.perf_counter()

    assert runner.trace
    _alarm(cap)
    with contextlib.suppress(Capped):
        runner.trace(show)
    _alarm(0)


def _child(pipe: Connection, entrant: Entrant, path: Path, warm_up: bool) -> None:
    if entrant.threads:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: entrant.threads])
    if entrant.blas_threads:
        _thread_pools().limit(limits=entrant.blas_threads, user_api="blas")
    _alarm(SETUP_CAP)
    problem = joblib.load(path)
    if warm_up:
        tiny = miniature(min(problem.classes, 3), hasattr(problem.x, "nnz"))
        entrant.prepare(tiny).run(entrant.tolerance and 0.1)
    runner = entrant.prepare(problem)
    _alarm(0)
    pipe.send(runner.trace is not None)
    while request := pipe.recv():
        action, *arguments = request
        if action == "time":
            pipe.send(_time(runner, *arguments))
        else:
            _trace(pipe, runner, *arguments)
            pipe.send(None)


def _host(pipe: Connection, library: Library) -> None:
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    try:
        library.load()
    except Exception as error:
        pipe.send(f"not installed ({error})")
        return
    _thread_pools()
    pipe.send("")
    while True:
        try:
            job = pipe.recv()
        except EOFError:
            return
        if (child := os.fork()) == 0:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            try:
                _child(pipe, *job)
            except Exception as error:
                pipe.send(Failed(f"{type(error).__name__}: {error}".splitlines()[0][:200]))
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        pipe.send(ChildProcessError(status))


class Host:
    def __init__(self, library: Library) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        context.Process(target=_host, args=(theirs, library), daemon=True).start()
        theirs.close()
        self._missing: str | None = None

    def missing(self) -> str:
        """Waits for the library to load, and says why it did not."""
        if self._missing is None:
            try:
                self._missing = str(self.pipe.recv())
            except EOFError:
                self._missing = "not installed (it crashes on import)"
        return self._missing


class Worker:
    """One entrant on one problem. After a capped run, the next request starts a new child."""

    def __init__(self, host: Host, entrant: Entrant, path: Path, warm_up: bool) -> None:
        self._pipe, self._job = host.pipe, (entrant, path, warm_up)
        self._alive = self._traces = False

    def _receive(self) -> Foreign:
        reply = self._pipe.recv()
        if isinstance(reply, Failed):
            self._pipe.recv()
        elif isinstance(reply, ChildProcessError):
            status = reply.args[0]
            reply = Capped() if status == -signal.SIGALRM else Failed(f"exit status {status}")
        else:
            return reply
        self._alive = False
        raise reply

    def _start(self) -> None:
        if not self._alive:
            self._pipe.send(self._job)
            self._traces, self._alive = self._receive(), True

    def traces(self) -> bool:
        self._start()
        return self._traces

    def time(self, setting: Setting, cap: float, counted: bool = False, repeats: int = 0) -> Timing:
        self._start()
        self._pipe.send(("time", setting, counted, cap, repeats))
        timing: Timing = self._receive()
        return timing

    def trace(self, cap: float, proceed: Callable[[Timing], bool]) -> None:
        self._start()
        self._pipe.send(("trace", cap))
        while iterate := self._receive():
            self._pipe.send(proceed(iterate))

    def close(self) -> None:
        if self._alive:
            self._pipe.send(None)
            self._pipe.recv()
            self._alive = False
