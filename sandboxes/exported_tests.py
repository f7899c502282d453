"""Runs exported tests as another harness would: after the solution, in its namespace, with no name lent."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import Any


class _Called(BaseException):
    """Not an `Exception`, so that a test which expects any error does not take it for one."""


def _refuse(*_args: Any, **_kwargs: Any) -> None:
    raise _Called


def _error(pieces: list[str], names: dict[str, Any]) -> str | None:
    module = sys.modules["exported"] = ModuleType("exported")
    vars(module).update(names)
    try:
        for piece in pieces:
            exec(compile(piece, "exported.py", "exec", dont_inherit=True), vars(module))
    except BaseException as error:
        return f"{type(error).__name__}: {error}"[:200]
    return None


def first_error(reference: str, setup: str, tests: list[str]) -> str | None:
    """Why the reference fails a test, if it does."""
    return next(filter(None, (_error([reference, setup, test], {}) for test in tests)), None)


def passes_unsolved(names: list[str], setup: str, tests: list[str]) -> bool:
    """Whether some test passes both an empty program, and one whose functions refuse to be called."""
    refusing = dict.fromkeys(names, _refuse)
    return any(_error([setup, test], {}) is None and _error([setup, test], refusing) is None for test in tests)
