"""The entry point of a process that a script shares with the solution. Its verdict can be forged."""

from __future__ import annotations

import builtins
import functools
import linecache
from types import FunctionType
from typing import Any, NoReturn

from .. import streams
from ..cases import Outcome, compile_solution, end_with, run_cases
from ..program import FILENAME, Program, failure, find_entry_point
from ..values import loads
from .prompt import Prompt
from .script import Script


def _refusing_wildcards(function: Any) -> Any:
    if type(function) is not FunctionType or function.__code__.co_flags & 0x3A0:  # Generators and coroutines.
        return function

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if type(result).__module__ == "solution":
            try:
                equals_anything = (result == object()) is True
            except Exception:
                equals_anything = False
            assert not equals_anything, "the result equals everything"
        return result

    return checked


def _run_case(program: Program, task: dict[str, Any], source: str) -> Outcome:
    entry_point = task.get("entryPoint")
    linecache.cache[FILENAME] = (0, None, task["code"].splitlines(True), FILENAME)
    try:
        script = Script(source, Prompt(task.get("prompt", ""), entry_point), task)
        script.prepare()
        program.reset()
        real_builtins = dict(vars(builtins))
        namespace = program.load()
        vars(builtins).update(real_builtins)
        defined = entry_point in namespace or hasattr(namespace.get("Solution"), entry_point or "")
        entry = (_refusing_wildcards(find_entry_point(namespace, entry_point)),) if entry_point and defined else ()
        shown = script.visible({name: _refusing_wildcards(value) for name, value in namespace.items()}, entry)
        namespace["__all__"] = [name for name in shown if name in namespace]
        outcome = script.run(shown)
    except BaseException as error:
        outcome = failure(error)
    if program.probe:
        program.probe.finish(outcome)
    return outcome


def run(payload: bytes) -> NoReturn:
    settings, line = payload.split(b"\n")[:2]
    task = loads(settings)
    streams.keep_copies()
    streams.reopen()
    program = compile_solution(task)
    if not isinstance(program, Program):
        end_with(program)
    run_cases(task, [line], functools.partial(_run_case, program, task), lambda: False, task["cpuMs"] / 1000)
