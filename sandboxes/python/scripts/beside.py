"""The entry point of a process that a script shares with the solution. Its verdict can be forged."""

from __future__ import annotations

import builtins
import functools
import linecache
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FunctionType, MethodType
from typing import Any, NoReturn

from .. import streams
from ..cases import Outcome, compile_solution, end_with, run_cases
from ..program import FILENAME, Program, failure, find_entry_point
from ..values import loads
from . import pytest_api
from .prompt import Prompt
from .script import Script

# The flags of generators and coroutines.
_SUSPENDS = 0x3A0


@contextmanager
def _undoing_patches() -> Iterator[None]:
    """Puts back what the solution replaces among the things that a script judges with."""
    owners: list[Any] = [builtins, math, pytest_api]
    if "unittest" in sys.modules:
        owners += [sys.modules["unittest"], sys.modules["unittest"].TestCase]
    saved = [(owner, vars(owner), list(vars(owner).items())) for owner in owners]
    put = setattr
    try:
        yield
    finally:
        for owner, members, before in saved:
            for name, value in before:
                if members.get(name) is not value:
                    put(owner, name, value)


def _holds_wildcard(result: Any) -> bool:
    pending, seen = [result], set()
    for value in pending:
        kind = type(value)
        if kind in (int, float, str) or id(value) in seen:
            continue
        seen.add(id(value))
        if kind in (list, tuple, set, frozenset, dict):
            pending += [*value, *value.values()] if kind is dict else value
        else:
            with suppress(Exception):
                if (value == object()) is True:
                    return True
    return False


def _guarded(function: Any) -> Any:
    if type(function) not in (FunctionType, MethodType) or function.__code__.co_flags & _SUSPENDS:
        return function

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        with _undoing_patches():
            result = function(*args, **kwargs)
        assert not _holds_wildcard(result), "the result equals everything"
        return result

    return checked


def _run_case(program: Program, task: dict[str, Any], source: str) -> Outcome:
    entry_point = task.get("entryPoint")
    linecache.cache[FILENAME] = (0, None, task["code"].splitlines(True), FILENAME)
    try:
        script = Script(source, Prompt(task.get("prompt", ""), entry_point), task)
        script.prepare()
        program.reset()
        with _undoing_patches():
            namespace = program.load()
        defined = entry_point in namespace or hasattr(namespace.get("Solution"), entry_point or "")
        entry = (_guarded(find_entry_point(namespace, entry_point)),) if entry_point and defined else ()
        shown = script.visible({name: _guarded(value) for name, value in namespace.items()}, entry)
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
    run_cases(task, [line], functools.partial(_run_case, program, task), lambda: False)
