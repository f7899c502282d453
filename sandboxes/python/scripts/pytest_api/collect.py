"""`main`: finds the tests among the script's own names, and runs them until one fails."""

from __future__ import annotations

import importlib
import itertools
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from types import CoroutineType, FunctionType, MethodType
from typing import Any

from .fixtures import BUILT_IN, Fixture, Requests, parameters
from .marks import Mark, Param, as_list
from .outcomes import Failed, Skipped, came_from_solution

# Values for a test's arguments, values for its fixtures' `request.param`, and marks.
_Choice = tuple[dict[str, Any], dict[str, Any], list[Mark]]


def main(*_args: Any, **_kwargs: Any) -> int:
    namespace = vars(sys.modules["__main__"])
    fixtures = {**BUILT_IN, **{one.name: one for one in namespace.values() if type(one) is Fixture}}
    marks = as_list(namespace.get("pytestmark", []))
    found = 0
    with ExitStack() as cleanup:
        _set_up(namespace.get, "module", sys.modules["__main__"], cleanup)
        for name, member in list(namespace.items()):
            # The solution's functions and classes are not tests, whatever they are called.
            if not isinstance(member, (type, FunctionType)) or member.__module__ != "__main__":
                continue
            if isinstance(member, type):
                found += _run_class(member, fixtures, marks)
            elif name.startswith("test"):
                found += 1
                for choice in _choices(member, fixtures, marks):
                    _run_test(member, fixtures, choice, namespace.get, "function")
    if not found:
        raise Failed("the script has no tests")
    return 0


def _set_up(find: Any, level: str, subject: Any, cleanup: ExitStack) -> None:
    def call(hook: Any) -> None:
        if hook:
            hook(*[subject][: len(parameters(hook))])

    call(find(f"setup_{level}"))
    cleanup.callback(call, find(f"teardown_{level}"))


def _run_class(kind: type, fixtures: dict[str, Fixture], marks: list[Mark]) -> int:
    unittest = sys.modules.get("unittest")
    if unittest and issubclass(kind, unittest.TestCase):
        result = unittest.defaultTestLoader.loadTestsFromTestCase(kind).run(unittest.TestResult())
        for _, trace in result.errors + result.failures:
            raise Failed(trace.strip().rpartition("\n")[2])
        return int(result.testsRun)
    if not kind.__name__.startswith("Test"):
        return 0
    members = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
    tests = [name for name in members if name.startswith("test") and callable(getattr(kind, name))]
    marks = marks + as_list(members.get("pytestmark", []))

    def with_own_fixtures(instance: Any) -> dict[str, Fixture]:
        own = (one for one in members.values() if type(one) is Fixture)
        return {**fixtures, **{one.name: one._replace(function=MethodType(one.function, instance)) for one in own}}

    with ExitStack() as cleanup:
        _set_up(lambda name: getattr(kind, name, None), "class", kind, cleanup)
        for name in tests:
            for choice in _choices(getattr(kind(), name), with_own_fixtures(kind()), marks):
                instance = kind()
                find = lambda hook, instance=instance: getattr(instance, hook, None)  # noqa: E731
                _run_test(getattr(instance, name), with_own_fixtures(instance), choice, find, "method")
    return len(tests)


def _parametrized(argnames: Any, argvalues: Any, indirect: Any = False, **_: Any) -> Iterator[_Choice]:
    names = argnames.replace(",", " ").split() if isinstance(argnames, str) else list(argnames)
    for row in argvalues:
        is_bare = len(names) == 1 and isinstance(argnames, str)
        values, marks = row if isinstance(row, Param) else ((row,) if is_bare else row, [])
        given = dict(zip(names, values))
        for_fixtures = {name: given.pop(name) for name in (names if indirect is True else indirect or ())}
        yield given, for_fixtures, marks


def _choices(test: Any, fixtures: dict[str, Fixture], outer: list[Mark]) -> Iterator[_Choice]:
    marks = [*outer, *getattr(test, "pytestmark", [])]
    axes = [list(_parametrized(*mark.args, **mark.kwargs)) for mark in marks if mark.name == "parametrize"]
    needed = parameters(test) + _implicit_fixtures(fixtures, marks)
    for name in needed:
        if name in fixtures:
            needed += [inner for inner in parameters(fixtures[name].function) if inner not in needed]
            if fixtures[name].params is not None:
                axes.insert(0, list(_parametrized(name, fixtures[name].params, indirect=True)))
    for combination in itertools.product(*axes):
        values = {name: value for given, _, _ in combination for name, value in given.items()}
        params = {name: value for _, given, _ in combination for name, value in given.items()}
        yield values, params, outer + [mark for _, _, own in combination for mark in own]


def _implicit_fixtures(fixtures: dict[str, Fixture], marks: list[Mark]) -> list[str]:
    used = [name for mark in marks if mark.name == "usefixtures" for name in mark.args]
    return [name for name, one in fixtures.items() if one.autouse] + used


def _run_test(test: Any, fixtures: dict[str, Fixture], choice: _Choice, find_hook: Any, level: str) -> None:
    values, params, marks = choice

    def run() -> None:
        with ExitStack() as cleanup:
            _set_up(find_hook, level, test, cleanup)
            requests = Requests(fixtures, values, params, cleanup)
            for name in _implicit_fixtures(fixtures, marks + getattr(test, "pytestmark", [])):
                requests.get(name)
            result = test(**requests.arguments(test))
            if isinstance(result, CoroutineType):
                importlib.import_module("asyncio").run(result)

    marked = run
    for mark in marks:
        marked = mark.apply(marked)
    try:
        marked()
    except Skipped as skip:
        if came_from_solution(skip):
            raise
