"""What a script sees of the solution.

The two are written as if for one file, but each has its own module, so that the solution can neither read nor
replace what the script defines. A name that the script does not bind is looked up here, when it is used.
"""

from __future__ import annotations

import builtins
import sys
from types import ModuleType, SimpleNamespace
from typing import Any

from .. import nodes, prelude
from ..program import find_entry_point
from ..values import tag
from . import BUILTINS
from .guard import owners
from .uses import Uses

globals()["__builtins__"] = BUILTINS

# A script's mock of one of these is meant for the script too.
_LIVE_BUILTINS = frozenset({"print", "input", "open"})
# What scripts judge with. The solution's own never stands in for one that is applied to its results.
_JUDGES = frozenset({"isclose", "fabs", "deepcopy", "inf"})
# These modules hold many of the names that exercises ask for, such as `add` and `search`.
_NEVER_LENT = ("operator", "re", "string", "heapq", "bisect")
_PROBES = frozenset({"hasattr", "getattr", "patch", "monkeypatch", "NameError", "AttributeError", "ImportError"})
_MAX_RECORDED_CALLS = 1000
_ABSENT: Any = object()


class Names(dict[str, Any]):
    """A script's builtins."""

    def __init__(self, entry_point: str | None, words: set[str], uses: Uses, calls: list[Any] | None) -> None:
        # Python looks these up without asking `__missing__`.
        super().__init__({name: BUILTINS[name] for name in ("__build_class__", "iter", "reversed", "getattr")})
        self["__import__"] = self._import
        self.solution: dict[str, Any] = {}
        self.entry_names = {entry_point, "candidate"} if entry_point else set()
        # Names that the script wanted and the solution lacks. A script that expects an exception may catch that one.
        self.lacking: list[str] = []
        self._entry_point, self._words, self._uses, self._calls = entry_point, words, uses, calls
        self._settled: set[str] = set()

    def __missing__(self, name: str) -> Any:
        if name not in self._settled:
            value = self._settle(name)
            if value is not _ABSENT:
                if name not in _LIVE_BUILTINS:
                    self[name] = value
                return value
            self._settled.add(name)
        try:
            return self.solution[name]
        except KeyError:
            self.note_lacking(name)
            raise

    def note_lacking(self, name: str) -> None:
        if name in self.entry_names or (name in self._words and name[0] != "_" and _PROBES.isdisjoint(self._words)):
            self.lacking.append(name)

    def _settle(self, name: str) -> Any:
        """The value that a name has for good. None is given where the solution's variable is read each time."""
        if name in self.entry_names:
            return self._entry(name)
        theirs = self.solution.get(name, _ABSENT)
        if name in BUILTINS:
            if theirs is not _ABSENT and name[0] != "_" and self._uses.never_judges(name, set(self.solution)):
                return _ABSENT
            return getattr(builtins, name) if name in _LIVE_BUILTINS else BUILTINS[name]
        module, member = prelude.SOURCES.get(name, (name, ""))
        if member:
            return self._library(name) if self._is_lent(name, module, theirs) else _ABSENT
        real = self._library(name) if name in prelude.NAMES else sys.modules.get(name, _ABSENT)
        if theirs is _ABSENT:
            return real if name in prelude.NAMES else _ABSENT
        return real if real is not _ABSENT and real is not theirs and self._uses.only_as_module(name, real) else _ABSENT

    def _library(self, name: str) -> Any:
        return prelude.resolve([name]).get(name, _ABSENT)

    def _is_lent(self, name: str, module: str, theirs: Any) -> bool:
        """Whether the script left out an import. Otherwise the name is the solution's to define."""
        if name in _JUDGES:
            others = (self._words & self.solution.keys() | self.entry_names) - {name}
            return theirs is not self._library(name) and self._uses.meets(name, others)
        if module in ("typing", nodes.__name__):
            return theirs is _ABSENT
        if not self.entry_names or module in _NEVER_LENT or theirs is self._library(name):
            return False
        is_function = callable(self._library(name)) and not isinstance(self._library(name), type)
        is_left_out = theirs is _ABSENT and not is_function and self._uses.meets(name, self.entry_names)
        return is_left_out or self._uses.only_checks(name, self.entry_names)

    def _entry(self, name: str) -> Any:
        entry_point, calls = self._entry_point or "", self._calls
        is_method = hasattr(self.solution.get("Solution"), entry_point)
        if not is_method and (entry_point not in self.solution or (name == entry_point and calls is None)):
            if name == "candidate":
                self.solution.pop(name, None)
            return _ABSENT
        function = find_entry_point(self.solution, entry_point)
        if calls is None or entry_point[0].isupper():
            return function

        def record(*args: Any, **kwargs: Any) -> Any:
            if len(calls) < _MAX_RECORDED_CALLS:
                named = {"kwargs": {key: tag(value, {}) for key, value in kwargs.items()}} if kwargs else {}
                calls.append({"args": tag(list(args), {}), **named})
            return function(*args, **kwargs)

        return record

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if name != "solution" or not fromlist:
            return BUILTINS["__import__"](name, globals, locals, fromlist, level)
        # A star import has nothing to add to what is looked up here, and must not replace the script's own helpers.
        found = {it: self.solution.get(it, _ABSENT) for it in fromlist if it != "*"}
        if self._entry_point in found and (entry := self._entry(self._entry_point or "")) is not _ABSENT:
            found[self._entry_point] = entry
        for missing in (it for it, value in found.items() if value is _ABSENT):
            raise ImportError(f"cannot import name {missing!r} from 'solution'", name="solution")
        return SimpleNamespace(__all__=[], **found)

    def watch_module(self) -> None:
        """Notes a function that the script asks the solution's module for in vain."""

        def lacks(name: str) -> Any:
            if not owners.solution_is_calling():
                self.note_lacking(name)
            raise AttributeError(f"module 'solution' has no attribute {name!r}")

        self.solution.setdefault("__getattr__", lacks)


def main_module(script: dict[str, Any], names: Names) -> ModuleType:
    """Stands for the one file that holds both, as in `patch("__main__.helper")`. The solution finds only itself."""

    def home_of(name: str, for_solution: bool) -> dict[str, Any]:
        return script if name in script and not for_solution else names.solution

    class Main(ModuleType):
        def __getattribute__(self, name: str) -> Any:
            for_solution = owners.solution_is_calling()
            if name == "__dict__":
                return names.solution if for_solution else script
            home = home_of(name, for_solution)
            return home[name] if name in home else ModuleType.__getattribute__(self, name)

        def __setattr__(self, name: str, value: Any) -> None:
            home = home_of(name, owners.solution_is_calling())
            # Both may have imported the same thing, which in one file is one variable.
            if name in home and names.solution.get(name, _ABSENT) is home[name]:
                names.solution[name] = value
            home[name] = value

        def __delattr__(self, name: str) -> None:
            del home_of(name, owners.solution_is_calling())[name]

    return Main("__main__")
