"""The entry point of a solution's process, for stdio and call cases."""

from __future__ import annotations

from typing import NoReturn

from . import streams
from .calls import CallCases
from .cases import compile_solution, end_with, run_cases
from .interpreter import SAMPLE, rehearse
from .program import FILENAME, Program
from .stdio import StdioCases
from .values import dumps, loads


def run(payload: bytes) -> NoReturn:
    settings, *lines = payload.split(b"\n")
    task = loads(settings)
    streams.keep_copies()
    program = compile_solution(task)
    if isinstance(program, dict):
        end_with(program)
    runner = (StdioCases if task["kind"] == "stdio" else CallCases)(program, task)
    run_cases(task, lines, runner.run, program.sharing.left_no_trace)


def _sample_call() -> None:
    program = Program(SAMPLE, FILENAME, 0)
    dumps(CallCases(program, {"entryPoint": "sample"}).run(loads(b'[[[1.5, {"$float": "2.0"}]], {}]')))
    program.sharing.left_no_trace()
    streams.reopen(with_stderr=False)


rehearse(_sample_call)
