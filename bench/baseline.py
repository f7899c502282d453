"""The benchmark's baseline: a fresh interpreter, with no jail, for each run. Jobs come on stdin, timings go to stdout.

It is in Python because Node starts a process more slowly, which would flatter the product.
"""

from __future__ import annotations

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

RUN_SECONDS = 30


class Job(TypedDict):
    program: str
    runs: list[dict[str, str]]


def passes(program: str, run: dict[str, str]) -> bool:
    command = [sys.executable, "-I", "-c", program]
    done = subprocess.run(command, input=run.get("input", "").encode(), capture_output=True)
    return done.returncode == 0 and ("output" not in run or done.stdout.split() == run["output"].encode().split())


def grade(job: Job) -> tuple[bool, float]:
    start = time.perf_counter()
    # A time-out in subprocess.run polls, and would add a millisecond to every run.
    program = f"import _signal; _signal.alarm({RUN_SECONDS}); exec({job['program']!r})"
    passed = [passes(program, run) for run in job["runs"]]
    return all(passed), (time.perf_counter() - start) * 1000


def main() -> None:
    jobs: list[Job] = json.load(sys.stdin.buffer)
    start = time.perf_counter()
    with ThreadPoolExecutor(int(sys.argv[1])) as pool:
        accepted, latencies = zip(*pool.map(grade, jobs))
    json.dump({"accepted": accepted, "latencies": latencies, "seconds": time.perf_counter() - start}, sys.stdout)


if __name__ == "__main__":
    main()
