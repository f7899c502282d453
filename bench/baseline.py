"""The graders that the benchmark compares with: `baseline.py GRADER CORES`. None of them has a jail.

Jobs come on stdin and timings go to stdout. With no arguments it lists the graders that this interpreter has. It is in
Python because Node starts a process more slowly, which would flatter the product.
"""

from __future__ import annotations

import functools
import json
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from typing import TypedDict

RUN_SECONDS = 30


class Job(TypedDict):
    program: str
    # A function's tests are in its program, which then has one empty run.
    runs: list[dict[str, str]]


def passes(program: str, run: dict[str, str]) -> bool:
    command = [sys.executable, "-I", "-c", program]
    done = subprocess.run(command, input=run.get("input", "").encode(), capture_output=True)
    return done.returncode == 0 and ("output" not in run or done.stdout.split() == run["output"].encode().split())


def fresh_interpreter() -> Callable[[Job], bool]:
    def grade(job: Job) -> bool:
        # A time-out in subprocess.run polls, and would add a millisecond to every run.
        program = f"import _signal; _signal.alarm({RUN_SECONDS}); exec({job['program']!r})"
        passed = [passes(program, run) for run in job["runs"]]
        return all(passed)

    return grade


def evalplus() -> Callable[[Job], bool]:
    """All of a function's asserts count as one of its tests, which spares it a timer for each."""
    check = import_module("evalplus.eval").untrusted_check

    def grade(job: Job) -> bool:
        program = job["program"] + "\ndef reached_the_end(): return True"
        return bool(check("humaneval", program, [[]], "reached_the_end", [True], 0, [RUN_SECONDS / 4])[0] == "pass")

    return grade


def verl() -> Callable[[Job], bool]:
    """Loaded apart from the rest of verl, whose PyTorch would make each of its forks slower."""
    package = find_spec("verl")
    assert package and package.origin
    sys.path.append(os.path.join(os.path.dirname(package.origin), "utils", "reward_score"))
    compute_score = import_module("prime_code").compute_score

    def grade(job: Job) -> bool:
        is_stdio = "output" in job["runs"][0]
        runs = job["runs"] if is_stdio else [{"input": "", "output": "passed"}]
        tests = {"inputs": [run["input"] for run in runs], "outputs": [run["output"] for run in runs]}
        program = job["program"] if is_stdio else f"exec({job['program']!r}, {{}})\nprint('passed')"
        return bool(compute_score(program, tests, continuous=True)[0] == 1)

    return grade


LOADERS = {"fresh interpreter": fresh_interpreter, "EvalPlus": evalplus, "verl": verl}


@functools.cache
def load(grader: str) -> Callable[[Job], bool]:
    return LOADERS[grader]()


def is_installed(grader: str) -> bool:
    try:
        load(grader)
    except (ImportError, AssertionError):
        return False
    return True


def timed(grader: str, job: Job) -> tuple[bool, float]:
    start = time.perf_counter()
    return load(grader)(job), (time.perf_counter() - start) * 1000


def main(grader: str, cores: int) -> None:
    jobs: list[Job] = json.load(sys.stdin.buffer)
    # The graders print as they go.
    report = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    load(grader)
    pool: Executor = ThreadPoolExecutor(cores)
    if grader != "fresh interpreter":
        # Both projects run their grader in a pool of processes.
        multiprocessing.set_start_method("fork")
        pool = ProcessPoolExecutor(cores)
    with pool, report:
        list(pool.map(time.sleep, [0.05] * cores))
        start = time.perf_counter()
        accepted, latencies = zip(*pool.map(functools.partial(timed, grader), jobs))
        json.dump({"accepted": accepted, "latencies": latencies, "seconds": time.perf_counter() - start}, report)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        main(sys.argv[1], int(sys.argv[2]))
    else:
        print(json.dumps([grader for grader in LOADERS if is_installed(grader)]))
