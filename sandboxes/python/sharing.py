"""Decides whether a program could tell that its cases share one process.

This keeps verdicts independent of the order of tests. It is no wall: a program that slips past it meets only
its own earlier cases.
"""

from __future__ import annotations

import os
import sys
from types import BuiltinFunctionType, FunctionType, MethodWrapperType, ModuleType
from typing import Any

from .bytecode import Bytecode

# Modules whose only state is what `Program.reset` restores, or a cache.
_MODULES = frozenset(
    """__future__ abc array bisect cmath collections collections.abc copy dataclasses datetime decimal enum fractions
    functools hashlib heapq io itertools json math numbers operator os queue random re statistics string sys textwrap
    time typing unicodedata base64 binascii struct calendar sortedcontainers numpy solution pytest
    unittest doctest""".split()
)
_ONLY_THESE_MEMBERS = {
    "sys": """stdin stdout stderr __stdin__ __stdout__ exit maxsize float_info setrecursionlimit getrecursionlimit
    version_info set_int_max_str_digits intern byteorder""".split(),
    "os": "read write fstat linesep".split(),
    "time": "time perf_counter monotonic process_time time_ns perf_counter_ns".split(),
}
# Ways to reach an object without naming it, and calls that change a library for good.
_ESCAPES = frozenset(
    """exec __import__ getattr setattr delattr vars globals locals breakpoint help attrgetter methodcaller
    Formatter get_type_hints gi_frame cr_frame ag_frame tb_frame register setfirstweekday DefaultContext BasicContext
    ExtendedContext update_wrapper __builtins__ __dict__ __globals__ __subclasses__ __bases__ __base__ __mro__ mro
    __code__ __closure__ __self__ __func__ __getattribute__ __setattr__ __delattr__ __loader__ __spec__ __traceback__
    __reduce__ __reduce_ex__ __del__ __defaults__ __kwdefaults__ seterr set_printoptions setbufsize""".split()
)
_WRITES_FILES = frozenset({"open", "FileIO", "save", "savez", "savetxt", "tofile", "memmap"})
_STREAMS = frozenset({"stdin", "stdout", "stderr"})
_CONTAINERS = (list, dict, set, bytearray)
_IMMUTABLE = frozenset({int, float, complex, str, bytes, bool, type(None), range, BuiltinFunctionType, ModuleType})


class Sharing:
    """Made before the program runs, and asked after each case."""

    def __init__(self, bytecode: Bytecode, supplied: dict[str, Any]) -> None:
        self._bytecode = bytecode
        self._supplied = supplied
        self._snapshots: list[tuple[Any, dict[str, Any]]] = []
        self._writes_files = not bytecode.names.isdisjoint(_WRITES_FILES)
        self.possible = bytecode.names.isdisjoint(_ESCAPES) and self._reaches_no_state()
        self._evaluated_too_much = False
        if self.possible and "eval" in bytecode.names:
            sys.addaudithook(self._watch_evaluation)

    def _watch_evaluation(self, event: str, args: tuple[Any, ...]) -> None:
        """Contest programs often read numbers with `eval`, which alone is no reason to fork for every case."""
        if event == "exec" and args[0] is not self._bytecode.blocks[0]:
            evaluated = Bytecode(args[0])
            if evaluated.names - evaluated.globals_read() or not evaluated.names.isdisjoint(_ESCAPES | _WRITES_FILES):
                self._evaluated_too_much = True

    def _reaches_no_state(self) -> bool:
        """Follows every attribute that the program names, from every module that it imports."""
        bytecode = self._bytecode
        imports = bytecode.operands("IMPORT_NAME")
        if not imports <= _MODULES:
            return False
        pending = list(self._supplied.values())
        for name in imports - {"solution"}:
            try:
                pending += [__import__(name), sys.modules[name]]
            except ImportError:
                return False
        if not pending:
            return True
        stored = bytecode.operands("STORE_ATTR", "DELETE_ATTR")
        attributes = stored | bytecode.operands("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
        if imports and any(("*",) in block.co_consts for block in bytecode.blocks):
            attributes |= {name for name in bytecode.globals_read() if name[0] != "_"}
        seen = {}
        while pending:
            owner = pending.pop()
            kind = type(owner)
            if id(owner) in seen or (kind in _IMMUTABLE and kind is not ModuleType):
                continue
            # Each of a method's own methods is a new object, so following them would never end.
            if kind is MethodWrapperType:
                continue
            seen[id(owner)] = owner
            members = getattr(owner, "__dict__", {})
            if isinstance(owner, _CONTAINERS) or (kind is ModuleType and not _is_stateless(owner, attributes)):
                return False
            # Walking the members instead would write to each one's page, to count a reference.
            named = [name for name in attributes if name in members or kind is not ModuleType and hasattr(owner, name)]
            if any(name[0] == "_" and name[-1] != "_" for name in named):
                return False
            if owner is sys:
                if any(name in members for name in stored - _STREAMS):
                    return False
                named = []
            pending += [getattr(owner, name, None) for name in named]
            watched = stored - _STREAMS if owner is sys else stored
            if watched:
                self._snapshots.append((members, {name: members.get(name, self) for name in watched}))
        return True

    def left_no_trace(self) -> bool:
        if not self.possible or self._evaluated_too_much or (self._writes_files and os.listdir()):
            return False
        for members, before in self._snapshots:
            for name, value in before.items():
                if members.get(name, self) is not value:
                    return False
        return True


def _is_stateless(module: ModuleType, attributes: set[str]) -> bool:
    name = module.__name__
    if name in _ONLY_THESE_MEMBERS:
        return all(member in _ONLY_THESE_MEMBERS[name] for member in attributes if member in vars(module))
    return name in _MODULES or name == "numpy.linalg" or module is sys.modules.get("pytest")


def keeps_no_state(bytecode: Bytecode, namespace: dict[str, Any]) -> bool:
    """Whether a loaded module holds nothing that a call could change."""
    if bytecode.operands("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR") or bytecode.names & {
        "random",
        "eval",
    }:
        return False
    return all(_is_constant(value) for name, value in namespace.items() if not name.startswith("__"))


def _is_constant(value: Any) -> bool:
    kind = type(value)
    if kind is tuple or kind is frozenset:
        return all(map(_is_constant, value))
    if kind is BuiltinFunctionType:
        return _is_constant(value.__self__)
    if kind is FunctionType:
        held = (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
        return value.__module__ != "solution" or (not value.__closure__ and _is_constant(held))
    if isinstance(value, type):
        members = tuple(member for name, member in vars(value).items() if not name.startswith("__"))
        return value.__module__ != "solution" or _is_constant(members)
    return kind in _IMMUTABLE or kind.__module__ in ("typing", "re")
