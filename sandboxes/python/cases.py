"""Runs a task's cases in turn, for as long as they may share this process.

A task is a line of settings, then a line for each case. Each outcome is a line in the results file, written as its
case ends, and a last line of `null` says that the process stopped of its own accord. Nothing here enforces
the time limit: the supervisor does, from outside.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from time import monotonic, process_time
from typing import Any, NoReturn

from . import streams
from .program import FILENAME, Program, describe
from .values import dumps, loads

# Before Python 3.10, macOS has no clock for a thread.
thread_time: Callable[[], float] = getattr(time, "thread_time", process_time)
Outcome = dict[str, Any]
RESULTS = 3
# Below the room that the server leaves in the results file beyond one case's output.
_MAX_SHARED_BYTES = 1 << 20
_MAX_INLINE_OUTPUT = 1 << 16
# The wall clock runs for the whole process, so a case must not inherit much of the sleep of those before it.
_MAX_SHARED_SECONDS = 0.5


def stop() -> NoReturn:
    os.write(RESULTS, b"null\n")
    os._exit(0)


def end_with(outcome: Outcome) -> NoReturn:
    streams.write_all(RESULTS, dumps(outcome) + b"\n")
    stop()


def other_threads_micros() -> int:
    """Cases are timed by the thread's clock, because the process's is coarse under a limit on CPU time."""
    return max(0, int((process_time() - thread_time()) * 1e6))


def compile_solution(task: dict[str, Any]) -> Program | Outcome:
    options, probe = task.get("probe", {}), None
    if "fuel" in options or options.get("coverage") or options.get("lines"):
        probe = sys.modules["python.probe"].Probe(options)
    if task.get("hasFiles"):
        sys.path.insert(0, os.getcwd())
    sys.argv = [FILENAME]
    try:
        program = Program(task["code"], FILENAME, task["seed"], probe)
    except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError) as error:
        return {"status": "compile_error", "error": describe(error)}
    if "__file__" in program.bytecode.names and not os.path.exists(FILENAME):
        with open(FILENAME, "w", encoding="utf-8", errors="replace") as file:
            file.write(task["code"])
    if not program.bytecode.names.isdisjoint(("Manager", "SyncManager", "BaseManager")):
        __import__("python.managers")
    program.limit_memory(task["memoryMb"])
    return program


def run_cases(
    task: dict[str, Any],
    lines: list[bytes],
    run_case: Callable[[Any], Outcome],
    may_go_on: Callable[[], bool],
) -> NoReturn:
    pid, written = os.getpid(), 0
    inline = min(_MAX_INLINE_OUTPUT, task["outputBytes"])
    wants_stdout, wants_stderr, budget = task["kind"] == "stdio", task.get("stderr"), task["shareMs"] / 1000
    last, deadline = len(lines) - 1, monotonic() + _MAX_SHARED_SECONDS
    for index, line in enumerate(lines):
        case, started = loads(line), thread_time()
        outcome = run_case(case)
        streams.flush()
        if os.getpid() != pid:
            os._exit(outcome.get("exitCode", 0))
        now = thread_time()
        outcome["micros"] = int((now - started) * 1e6)
        if "probe" in task and not may_go_on():
            outcome["alone"] = True
        if index == last or now > budget or written > _MAX_SHARED_BYTES or monotonic() > deadline or not may_go_on():
            outcome["micros"] += other_threads_micros()
            end_with(outcome)
        stdout, stderr = streams.take_output(inline), streams.take_errors(inline)
        if wants_stdout and stdout is not None:
            outcome["stdout"] = stdout
        if wants_stderr and stderr is not None:
            outcome["stderr"] = stderr
        if stdout is None or stderr is None:
            end_with(outcome)
        frame = dumps(outcome) + b"\n"
        streams.write_all(RESULTS, frame)
        written += len(frame)
    stop()
