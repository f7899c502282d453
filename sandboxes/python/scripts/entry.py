"""The entry point of a process that runs scripts. `src/sandbox/scripts/report.ts` reads what it writes.

A task is a line of settings, then a line for each script. The solution can write to the results file too, so a
script's report is signed with a secret of the task's.
"""

from __future__ import annotations

import re
from _blake2 import blake2b
from os import _exit, getpid, write
from time import monotonic, process_time
from typing import Any, NoReturn

from .. import streams
from ..cases import RESULTS, compile_solution
from ..interpreter import SAMPLE, rehearse
from ..program import FILENAME, Program, describe
from ..values import dumps, loads
from . import BUILTINS, collect, guard
from .guard import owners
from .guard.reach import Reach
from .parts import Parts
from .script import Script

globals()["__builtins__"] = BUILTINS

_IMPORTS_PYTEST = re.compile(r"^ *(?:import (?:\w+, *)*|from )pytest\b|__import__\(.pytest", re.MULTILINE).search
_MAX_SHARED_SECONDS = 0.5


class _Process:
    def __init__(self, task: dict[str, Any]) -> None:
        self._task, self._pid, self._born = task, getpid(), monotonic()
        self._secret: bytes = task.pop("secret").encode()
        self._reports = 0

    def report(self, report: dict[str, Any]) -> None:
        # A solution that forks would otherwise get one attempt for each copy.
        if getpid() != self._pid:
            _exit(0)
        body = dumps({**report, "index": self._reports})
        line = b"\n%s %s\n" % (blake2b(self._secret + body).hexdigest().encode(), body)
        self._reports += 1
        while line:
            line = line[write(RESULTS, line) :]

    def end(self, report: dict[str, Any] | None = None) -> NoReturn:
        if report:
            self.report(report)
        streams.flush()
        _exit(0)

    def run_script(self, plan: dict[str, Any], program: Program, reach: Reach) -> bool:
        """Says whether another script may follow in this process."""

        def findings() -> dict[str, Any]:
            found = {"rest": parts.finish(), "parts": list(parts.outcomes.items()), "calls": script.calls}
            return {**found, "tampering": guard.caught[0]} if guard.caught else found

        parts = Parts(plan, program.probe, lambda: self.end(findings()), self._born)
        try:
            script = Script(plan["script"], program, reach, self._task, parts)
        except (SyntaxError, ValueError, RecursionError) as error:
            self.end({"fault": "bad_script", "error": describe(error)})
        try:
            if "pytest" not in collect.runners and "pytest" in script.words and _IMPORTS_PYTEST(plan["script"]):
                raise collect.NoPytestError
            script.run()
        except collect.NoPytestError:
            self.end({"fault": "no_pytest"})
        found = findings()
        has_time = process_time() * 1000 < self._task["shareMs"] and monotonic() < self._born + _MAX_SHARED_SECONDS
        goes_on = has_time and "last" not in plan and script.left_no_trace()
        self.report({**found, "goesOn": goes_on})
        return goes_on


def run(payload: bytes) -> NoReturn:
    task, *plans = map(loads, payload.split(b"\n"))
    plans[-1]["last"] = True
    process = _Process(task)
    streams.keep_copies()
    streams.reopen()
    program = compile_solution(task)
    if not isinstance(program, Program):
        process.end({"rest": program, "parts": []})
    owners.add_solution_code(program.code)
    owners.withdraw_runner()
    reach = Reach(program)
    for plan in plans:
        if not process.run_script(plan, program, reach):
            break
    process.end()


def _sample_script() -> None:
    program = Program(SAMPLE, FILENAME, 0)
    task = {"code": SAMPLE, "seed": 0, "entryPoint": "sample", "prompt": SAMPLE}
    parts = Parts({"parts": []}, None, lambda: _exit(1), 0)
    script = Script("assert abs(len(candidate([1.5])) - 2) < 1e-6", program, Reach(program), task, parts)
    script.run()
    script.left_no_trace()
    blake2b(dumps(parts.finish())).hexdigest()


rehearse(_sample_script)
