"""One script, and the names that it sees.

In falling order: its own, the entry point, the prompt's helpers, builtins, the solution's names, left-out imports.
"""

from __future__ import annotations

import builtins
import sys
from typing import Any

from .. import prelude
from ..bytecode import Bytecode
from ..cases import Outcome
from ..program import Program, describe, failure
from ..values import tag
from . import pytest_api
from .prompt import Prompt
from .pytest_api.outcomes import came_from_solution

FILENAME = "script.py"
_MAX_RECORDED_CALLS = 1000
_BUILTINS = frozenset(vars(builtins))
# What scripts judge with. A solution cannot stand in for these, nor for a module.
_JUDGES = frozenset({"isclose", "fabs", "deepcopy", "Counter", "Decimal", "Fraction", "inf"})

sys.modules["pytest"] = pytest_api


class Script:
    def __init__(self, source: str, prompt: Prompt, task: dict[str, Any]) -> None:
        self.program = Program(source, FILENAME, task["seed"])
        bytecode = self.program.bytecode
        wanted = bytecode.globals_read() | bytecode.operands("IMPORT_FROM")
        self._helpers = prompt.helpers if prompt.may_define(wanted) or "eval" in wanted else []
        self._helper_code = [Bytecode(piece) for piece in self._helpers]
        self._entry_point: str | None = task.get("entryPoint")
        self._calls: list[Any] | None = [] if task.get("probe", {}).get("calls") else None
        self.names = bytecode.names.union(*(piece.names for piece in self._helper_code))
        self.namespace: dict[str, Any] = {}
        self._absence: NameError | None = None

    def prepare(self) -> None:
        """All that does not depend on the solution."""
        self.program.reset()
        self.namespace = self.program.new_module("__main__")
        self.namespace.update(prelude.resolve(self.names & _JUDGES))
        for helper in self._helper_code:
            vars(builtins).update(prelude.resolve(helper.globals_read() & prelude.NAMES))
        for piece in self._helpers:
            try:
                exec(piece, self.namespace)
            except Exception:  # The script meets a NameError if it needs this helper.
                continue

    def visible(self, names: dict[str, Any], entry: tuple[Any, ...]) -> dict[str, Any]:
        """The solution's names that the script may see, with `entry` holding the entry point if there is one."""
        shown = {name: value for name, value in names.items() if name not in _BUILTINS and not _is_module(name)}
        shown = {name: value for name, value in shown.items() if name not in self.namespace and name[:2] != "__"}
        if self._entry_point:
            # Left unbound, a missing entry point named `gcd` or `sum` would find the library's.
            target = self._recorded(entry[0]) if entry else self._missing
            shown[self._entry_point] = shown["candidate"] = target
        return shown

    def _missing(self, *_args: Any, **_kwargs: Any) -> Any:
        self._absence = NameError(f"the solution does not define {self._entry_point}")
        raise self._absence

    def _recorded(self, function: Any) -> Any:
        calls = self._calls
        if calls is None or self._entry_point is None or self._entry_point[0].isupper():
            return function

        def record(*args: Any, **kwargs: Any) -> Any:
            if len(calls) < _MAX_RECORDED_CALLS:
                named = {"kwargs": {name: tag(value, {}) for name, value in kwargs.items()}} if kwargs else {}
                calls.append({"args": tag(list(args), {}), **named})
            return function(*args, **kwargs)

        return record

    def run(self, shown: dict[str, Any]) -> Outcome:
        self.namespace.update(shown)
        try:
            exec(self.program.code, self.namespace)
            outcome: Outcome = {"status": "ok"}
        except (AssertionError, pytest_api.Failed) as error:
            outcome = {"status": "failed", "error": describe(error, FILENAME)}
        except BaseException as error:
            outcome = {"status": "ok"} if _is_own_success(error) else failure(error, FILENAME)
        if self._absence:  # A script that expects an exception may have caught it.
            outcome = failure(self._absence, FILENAME)
        if self._calls is not None:
            outcome["calls"] = self._calls
        return outcome


def _is_own_success(error: BaseException) -> bool:
    """A skip, or the exit that ends `unittest.main()`, as long as it did not come from the solution."""
    unittest = sys.modules.get("unittest")
    skipped = isinstance(error, (pytest_api.Skipped, unittest.SkipTest if unittest else ()))
    return (skipped or (isinstance(error, SystemExit) and not error.code)) and not came_from_solution(error)


def _is_module(name: str) -> bool:
    return name in prelude.NAMES and not prelude.SOURCES[name][1]
