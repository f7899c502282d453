"""Notices when the solution replaces something that the script judges with, such as `assertEqual` or `isclose`."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Iterable, Iterator
from operator import is_
from types import ModuleType
from typing import Any

from .. import BUILTINS
from . import refuse
from .reach import Reach

globals()["__builtins__"] = BUILTINS

# All of these is watched. Of any other module, only what the script names is.
_FRAMEWORKS = """unittest unittest.case unittest.suite unittest.result unittest.loader unittest.runner unittest.main
    unittest.async_case unittest.mock contextlib doctest pytest _pytest.python_api _pytest.raises _pytest.recwarn
    _pytest.runner _pytest.python _pytest.reports _pytest.outcomes _pytest.skipping _pytest.unittest _pytest.capture
    _pytest.main pluggy._callers pluggy._hooks pluggy._manager math""".split()
# The same, for a script that names the package.
_COMPARING = "json json.encoder json.decoder collections copy fractions operator statistics".split()
# Programs and libraries replace these for their own use, as one that freezes time does the clocks.
_FREE = frozenset("print input open time date datetime monotonic perf_counter showwarning displayhook startdir".split())
# Adding one of these changes a module or a class as much as replacing a member does.
_SHADOWS = "len abs round isinstance issubclass type all any list getattr __getattribute__ __eq__".split()
_EVERY_TIME, _THEN_ONE_IN = 64, 512


def _members(owner: Any, names: Iterable[str] | None) -> Iterator[tuple[Any, str]]:
    members = vars(owner)
    for name in list(members) if names is None else names:
        value = members.get(name)
        if callable(value) or isinstance(value, (ModuleType, classmethod, staticmethod, property)):
            yield members, name


def _watched(module: ModuleType, names: set[str] | None, stored: set[str] | None) -> Iterator[tuple[Any, str]]:
    """`names` narrows a module to what the script uses, and `stored` narrows all to what the solution assigns."""
    members = vars(module)
    kept = list(members.values()) if names is None else [members[name] for name in names if name in members]
    classes = [it for it in kept if isinstance(it, type) and (names or it.__module__ == module.__name__)]
    yield from _members(module, names if stored is None else stored if names is None else stored & names)
    for kind in classes if module is not builtins else ():
        yield from _members(kind, stored)
    if names is None:
        owners = [module] if module is builtins else [module, *classes]
        yield from ((vars(it), name) for it in owners for name in _SHADOWS if stored is None or name in stored)


class Judges:
    """Made before the solution loads. What the script may patch itself is left out."""

    def __init__(self, reach: Reach, imports: set[str], words: set[str], patched: set[str]) -> None:
        self._stored = None if reach.is_reflective else reach.stored
        self._free, self._words = _FREE | patched, words
        self._tables: list[Any] = []
        self._names: list[str] = []
        self._values: list[Any] = []
        self._looks = 0
        for name in imports:
            try:
                __import__(name)
            except Exception:  # The script meets the same error.
                continue
        for name in ("builtins", *_FRAMEWORKS, *(it for it in _COMPARING if it.partition(".")[0] in words)):
            if name in sys.modules:
                self._add(_watched(sys.modules[name], None, self._stored))
        named = [name for name in {*imports, *words, "os.path"} if name in sys.modules and name[0] != "_"]
        named = [name for name in named if name != "solution"]
        self._add((sys.modules, name) for name in named)
        for name in named:
            self._add(_watched(sys.modules[name], words, self._stored))

    def add_class(self, kind: type) -> None:
        """For a class that both use. A member added to it could hide an attribute of all its objects."""
        self._add(_members(kind, self._stored))
        named = self._words if self._stored is None else self._words & self._stored
        self._add((vars(kind), name) for name in named if not name.startswith("__") and name not in vars(kind))

    def _add(self, places: Iterable[tuple[Any, str]]) -> None:
        for table, name in places:
            if name not in self._free:
                self._tables.append(table.get)
                self._names.append(name)
                self._values.append(table.get(name))

    def check(self) -> None:
        now = [get(name) for get, name in zip(self._tables, self._names)]
        if not all(map(is_, now, self._values)):
            refuse(f"replaced {self._names[list(map(is_, now, self._values)).index(False)]}")

    def start_test(self) -> None:
        self._looks = 0

    def after_call(self, result: Any) -> Any:
        """A patch can undo itself once it has been used, so the end of the test would be too late to look."""
        self._looks += 1
        if self._looks <= _EVERY_TIME or not self._looks % _THEN_ONE_IN:
            self.check()
        return result
