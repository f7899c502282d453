"""A compiled program, and the fresh state that each of its cases starts from."""

from __future__ import annotations

import builtins
import random
import resource
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import prelude
from .bytecode import Bytecode
from .sharing import Sharing
from .values import type_name

if TYPE_CHECKING:
    from .probe import Probe

FILENAME = "solution.py"
_RECURSION_LIMIT = 120_000
_MAX_ERROR = 1000
_INTERPRETER_BYTES = 64 << 20
_lift_digit_limit = getattr(sys, "set_int_max_str_digits", lambda _: None)
_lift_digit_limit(0)


class Program:
    def __init__(self, source: str, filename: str, seed: int, probe: Probe | None = None) -> None:
        source = source.removeprefix("\ufeff")
        self.code = probe.compile(source, filename) if probe else compile(source, filename, "exec", dont_inherit=True)
        self.bytecode = Bytecode(self.code)
        self.probe = probe
        self._seed = seed
        wanted = self.bytecode.names & prelude.NAMES
        if wanted:
            wanted &= self.bytecode.globals_read()
            wanted -= self.bytecode.globals_written()
        self.supplied = prelude.resolve(wanted)
        self.sharing = Sharing(self.bytecode, self.supplied)
        self._is_random = "random" in self.bytecode.names or any(prelude.SOURCES[n][0] == "random" for n in wanted)
        self._streams = [name for name in ("stdin", "stdout", "stderr") if name in self.supplied]

    def limit_memory(self, megabytes: int) -> None:
        """Makes a huge allocation fail at once, unless threads or a library may map more than they will touch."""
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if self.sharing.possible and ceiling != resource.RLIM_INFINITY and "numpy" not in sys.modules:
            resource.setrlimit(resource.RLIMIT_DATA, (min(ceiling, (megabytes << 20) + _INTERPRETER_BYTES), ceiling))

    def reset(self) -> None:
        sys.setrecursionlimit(_RECURSION_LIMIT)
        _lift_digit_limit(0)
        if self._is_random or not self.sharing.possible:
            random.seed(self._seed)
            if "numpy.random" in sys.modules:
                sys.modules["numpy.random"].seed(self._seed % 2**32)
        if "decimal" in sys.modules:
            sys.modules["decimal"].setcontext(sys.modules["decimal"].Context())
        if self.probe:
            self.probe.start()

    def new_module(self, name: str) -> dict[str, Any]:
        """An empty module. The left-out imports go among the builtins, so that they are not the program's names."""
        for stream in self._streams:
            self.supplied[stream] = getattr(sys, stream)
        vars(builtins).update(self.supplied)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = self.code.co_filename
        return vars(module)

    def load(self) -> dict[str, Any]:
        """Runs a solution as an imported module, so its main block stays out of the way."""
        namespace = self.new_module("solution")
        try:
            exec(self.code, namespace)
        except (EOFError, IndexError, ValueError, StopIteration, SystemExit) as error:
            if not self._ends_a_driver(error):
                raise
        return namespace

    def _ends_a_driver(self, error: BaseException) -> bool:
        """Code that lacks a main guard finds no input to read, or exits as `unittest.main()` does."""
        names = self.bytecode.names
        if isinstance(error, SystemExit):
            return {"unittest", "main"} <= names
        return isinstance(error, EOFError) or "stdin" in names


def find_entry_point(namespace: dict[str, Any], name: str) -> Any:
    holder = namespace.get("Solution")
    if isinstance(holder, type) and hasattr(holder, name):
        return getattr(holder(), name)
    if name not in namespace:
        raise NameError(f"the solution does not define {name}")
    return namespace[name]


def describe(error: BaseException, filename: str = FILENAME) -> str:
    """The exception, and the last line of the program that it passed through."""
    line, trace = None, error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == filename:
            line = trace.tb_lineno
        trace = trace.tb_next
    try:
        text = str(error)[:_MAX_ERROR]
    except BaseException:
        text = ""
    return type_name(type(error)) + (f": {text}" if text else "") + (f" ({filename}, line {line})" if line else "")


def failure(error: BaseException, filename: str = FILENAME) -> dict[str, Any]:
    status = "memory_limit" if isinstance(error, MemoryError) else "runtime_error"
    return {"status": status, "error": describe(error, filename)}
