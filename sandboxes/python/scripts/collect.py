"""Finds the tests that a script defines and has not run, by pytest's rules, and runs them.

A session of pytest costs more than most scripts do, so it is started only for what needs it, such as a fixture.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, wraps
from types import CoroutineType, FunctionType, ModuleType
from typing import Any

from . import BUILTINS
from .guard import owners
from .parts import Parts

globals()["__builtins__"] = BUILTINS

_NEEDS_SESSION = frozenset({"fixture", "yield_fixture", "mark", "pytestmark", "pytest_generate_tests"})
_HOOKS = frozenset(
    f"{hook}{scope}" for hook in ("setup", "teardown") for scope in ("", "_function", "_module", "_method", "_class")
)
_CALLABLES = (FunctionType, staticmethod, classmethod, partial)
_MAX_WRAPPERS = 100
_IS_COROUTINE = 0x80

# The runners register themselves here, in a fork server that has loaded them.
runners: dict[str, Any] = {}


class NoPytestError(Exception):
    pass


def as_test(parts: Parts, name: str) -> Callable[[Any], Any]:
    """Records a test function when the script itself calls it."""

    def decorate(function: Any) -> Any:
        def is_recorded(args: tuple[Any, ...]) -> bool:
            return not parts.in_test and len(args) <= ("." in name)

        def call(*args: Any, **kwargs: Any) -> Any:
            if not is_recorded(args) or kwargs:
                return function(*args, **kwargs)
            if not parts.enter(name, True):
                return None
            try:
                result = function(*args)
            except BaseException as error:
                parts.leave(error)
                raise
            parts.leave()
            return result

        async def call_async(*args: Any, **kwargs: Any) -> Any:
            # Several may run at once, so a failure is the caller's to report.
            result = await function(*args, **kwargs)
            if is_recorded(args) and parts.enter(name, True):
                parts.leave()
            return result

        return wraps(function)(call_async if owners.function_code(function).co_flags & _IS_COROUTINE else call)

    return decorate


def innermost(function: Any) -> Any:
    for _ in range(_MAX_WRAPPERS):
        inner = [getattr(function, it) for it in ("__wrapped__", "__func__", "func") if hasattr(function, it)]
        if not inner:
            break
        function = inner[0]
    return function


def _parameters(function: Any, bound: bool) -> int:
    inner = innermost(function)
    if type(inner) is not FunctionType or type(function) is partial:
        return 0
    takes_self = bound and not isinstance(function, staticmethod)
    return int(owners.function_code(inner).co_argcount) - len(inner.__defaults__ or ()) - takes_self


def is_test_function(name: str, value: Any, called: set[str], bound: bool = False) -> bool:
    """Whatever its name, the solution's own is none, and nor is a helper that the script calls with arguments."""
    inner = innermost(value) if name.startswith("test") and isinstance(value, _CALLABLES) else None
    if type(inner) is not FunctionType or (owners.of_function(inner) == owners.SOLUTION and inner.__name__ == name):
        return False
    return not (name in called and _parameters(value, bound) > 0 and not hasattr(value, "pytestmark"))


def _members(kind: type) -> dict[str, Any]:
    return {name: value for base in reversed(kind.__mro__[:-1]) for name, value in vars(base).items()}


def _find(members: dict[str, Any], called: set[str], kind: Any = None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each test's name, with a `TestCase` class, a function that runs the test, or None where only pytest can."""
    hooked = any(type(members.get(name)) in _CALLABLES and name not in called for name in _HOOKS)
    for name, value in list(members.items()):
        if isinstance(value, type):
            if value.__module__ != "__main__" or not getattr(value, "__test__", True):
                continue
            if "unittest" in runners and runners["unittest"].is_case(value):
                yield prefix + name, value
            elif name.startswith("Test") and "__init__" not in _members(value):
                found = _find(_members(value), called, value, f"{prefix}{name}.")
                yield from ((test, None if hooked else run) for test, run in found)
        elif is_test_function(name, value, called, kind is not None):
            run = partial(lambda name: getattr(kind(), name)(), name) if kind else value
            yield prefix + name, None if hooked or _parameters(value, kind is not None) > 0 else run


def _run_directly(parts: Parts, name: str, run: Callable[[], Any]) -> None:
    if not parts.enter(name, True):
        return
    try:
        result = run()
        if type(result) is CoroutineType:
            __import__("asyncio").run(result)
    except BaseException as error:
        parts.leave(error)
    else:
        parts.leave()


def run_tests(module: ModuleType, parts: Parts, words: set[str], called: set[str]) -> None:
    tests = [(name, run) for name, run in _find(vars(module), called) if name not in parts.ran]
    if any(run is None for _, run in tests) or ("pytest" in words and not words.isdisjoint(_NEEDS_SESSION)):
        if "pytest" not in runners:
            raise NoPytestError
        runners["pytest"].run_session(module, parts, called)
        return
    for name, run in tests:
        if not isinstance(run, type):
            _run_directly(parts, name, run)
    cases = [run for _, run in tests if isinstance(run, type)]
    if cases:
        runners["unittest"].run_cases(cases, parts)
