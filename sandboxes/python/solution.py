"""The entry point of a solution's process, for stdio and call cases."""

from __future__ import annotations

import _thread
from typing import NoReturn

from . import streams
from .calls import CallCases
from .cases import compile_solution, end_with, run_cases
from .stdio import StdioCases
from .values import loads

# Threads would otherwise get stacks as large as the main one.
_thread.stack_size(16 << 20)
streams.reopen(with_stderr=False)


def run(payload: bytes) -> NoReturn:
    settings, *lines = payload.split(b"\n")
    task = loads(settings)
    streams.keep_copies()
    program = compile_solution(task)
    if isinstance(program, dict):
        end_with(program)
    runner = (StdioCases if task["kind"] == "stdio" else CallCases)(program, task)
    run_cases(task, lines, runner.run, program.sharing.left_no_trace, task["cpuMs"] / 1000)
