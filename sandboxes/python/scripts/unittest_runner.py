"""Records each test of unittest as a part, whether the script starts a runner or leaves that to `collect`."""

from __future__ import annotations

import sys
import unittest
import unittest.mock  # noqa: F401
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import BUILTINS, collect
from .guard import owners
from .parts import Parts

globals()["__builtins__"] = BUILTINS

_case: Any = unittest.case
_run, _debug, _execute = unittest.TestCase.run, unittest.TestCase.debug, _case._Outcome.testPartExecutor

parts: Parts | None = None
# What each step of the running test raised, or None. Steps are its set-up, body, subtests and clean-ups.
_steps: list[BaseException | None] = []
_failed_as_expected = _picks_tests = False


def name_of(test: Any) -> str:
    return f"{type(test).__qualname__}.{test._testMethodName}"


def is_case(kind: type) -> bool:
    return issubclass(kind, unittest.TestCase)


@contextmanager
def _executing(outcome: Any, *args: Any, **kwargs: Any) -> Iterator[None]:
    global _failed_as_expected
    with _execute(outcome, *args, **kwargs):
        try:
            yield
        except BaseException as error:
            is_skip = isinstance(error, unittest.SkipTest)
            stops_after_failure = isinstance(error, _case._ShouldStop) and (any(_steps) or _failed_as_expected)
            if not parts or stops_after_failure:
                raise
            if outcome.expecting_failure and not is_skip:
                _failed_as_expected = True
            else:
                _steps.append(error)
            # unittest would take any of these for something other than a failure.
            if isinstance(error, (KeyboardInterrupt, _case._ShouldStop)) or (is_skip and not parts.is_own(error)):
                raise RuntimeError(f"the solution raised {type(error).__name__}") from error
            raise
        else:
            _steps.append(None)


def _recorded_run(test: Any, result: Any = None) -> Any:
    global _failed_as_expected
    if not parts or parts.in_test or owners.solution_is_calling():
        return _run(test, result)
    if not parts.enter(name_of(test), True):
        return result
    _steps.clear()
    _failed_as_expected = False
    result = _run(test, result)
    errors = [it for it in _steps if it is not None]
    marked = (test, getattr(test, test._testMethodName))
    if any(getattr(it, "__unittest_expecting_failure__", False) for it in marked) and _steps and not errors:
        parts.leave(None if _failed_as_expected else AssertionError("unexpected success"), skipped=True)
    else:
        failures = [it for it in errors if not parts.is_skip(it)]
        parts.leave(failures[0] if failures else None, skipped=bool(errors) or not _steps)
    return result


def _noted_debug(test: Any) -> None:
    """A script that runs a test in this way has chosen that one, among those that its class inherits."""
    global _picks_tests
    _picks_tests = _picks_tests or not owners.solution_is_calling()
    _debug(test)


class _Result(unittest.TestResult):
    """Takes what goes wrong in the set-up of a class or a module, which belongs to no one test."""

    def _note(self, test: Any) -> None:
        error = sys.exc_info()[1]
        if parts and error and not isinstance(test, unittest.TestCase) and not parts.is_skip(error):
            parts.fail_outside(error)

    def addError(self, test: Any, err: Any) -> None:
        self._note(test)

    def addSkip(self, test: Any, reason: str) -> None:
        self._note(test)

    def _exc_info_to_string(self, err: Any, test: Any) -> str:
        return ""


def watch(current: Parts) -> None:
    global parts, _picks_tests
    parts, _picks_tests = current, False


def run_cases(kinds: list[type[unittest.TestCase]], current: Parts) -> None:
    loader = unittest.TestLoader()
    tests = [test for kind in kinds for test in loader.loadTestsFromTestCase(kind)]
    if not _picks_tests:
        unittest.TestSuite(test for test in tests if name_of(test) not in current.ran).run(_Result())


_case.TestCase.run, _case.TestCase.debug, _case._Outcome.testPartExecutor = _recorded_run, _noted_debug, _executing
collect.runners["unittest"] = sys.modules[__name__]
