"""The entry point of a solution's process, for scripts: it does what the script's proxies ask."""

from __future__ import annotations

import builtins
import copy
import operator
import os
import warnings
from binascii import a2b_base64
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from .. import streams
from ..calls import STREAM_NAMES
from ..cases import Outcome, compile_solution, other_threads_micros, thread_time
from ..interpreter import SAMPLE, rehearse
from ..program import FILENAME, Program, failure, find_entry_point
from ..values import dumps, loads
from .graph import Graph
from .link import FILE_METHODS, Link
from .proxy import ARITHMETIC, ORDERINGS


def _equal(left: Any, right: Any) -> bool:
    try:
        if left == object():
            return False
    except Exception:  # Many honest classes assume that the other side is one of them.
        pass
    return bool(left == right)


def _await(coroutine: Any) -> Any:
    import asyncio

    return asyncio.run(coroutine)


_WATCHES_WARNINGS = frozenset("warns deprecated_call catch_warnings assertWarns assertWarnsRegex".split())
_BUILTINS = "len bool str repr int float hash abs iter next reversed format getattr setattr delattr"
_OPERATORS = [*ARITHMETIC, *ORDERINGS, *"index neg pos invert getitem setitem delitem contains".split()]
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(builtins, name) for name in [*_BUILTINS.split(), "isinstance", "issubclass"]},
    **{name: getattr(operator, f"__{name}__") for name in _OPERATORS},
    "eq": _equal,
    "await": _await,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "enter": lambda manager: manager.__enter__(),
    "exit": lambda manager, kind, text: manager.__exit__(kind, kind and kind(text), None),
}


class _ScriptIterator:
    def __init__(self, link: Link, number: int) -> None:
        self._link, self._number = link, number

    def __iter__(self) -> _ScriptIterator:
        return self

    def __next__(self) -> Any:
        return self._link.ask("next", self._number)


class _ScriptFile(_ScriptIterator):
    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in FILE_METHODS:
            raise AttributeError(name)
        return lambda *args: self._link.ask("file", self._number, name, args)

    def __enter__(self) -> _ScriptFile:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _SolutionSide(Link):
    def __init__(self, task: dict[str, Any], program: Program | Outcome) -> None:
        super().__init__()
        self._task = task
        self._program = program
        self._namespace: dict[str, Any] = {}
        self._copied_classes: set[str] = set()
        self._callbacks: dict[int, Any] = {}
        self._started = 0.0

    def perform(self, operation: str, operands: list[Any]) -> Any:
        if operation == "load":
            return self._load(*operands)
        if operation == "finish":
            return self._finish()
        if operation != "call":
            return _OPERATIONS[operation](*operands)
        target, args, kwargs = operands
        result = target(*args, **dict(kwargs))
        if isinstance(target, type) and type(result) is target and not isinstance(result, tuple):
            # Even a subclass of `list` must keep its methods, when the script asked for one.
            if target.__module__ == "solution":
                self.exported[id(result)] = result
        return result

    def _load(self, wanted: tuple[str, ...] | None, copied_classes: tuple[str, ...]) -> tuple[Any, ...]:
        program = self._program
        if not isinstance(program, Program):
            return program, None, None
        self.exported.clear()
        self._callbacks.clear()
        self._copied_classes = set(copied_classes)
        self._started = thread_time()
        if not program.bytecode.names.isdisjoint(STREAM_NAMES):
            streams.release()
            streams.set_input(b"")
            streams.reopen()
        if wanted is None or not _WATCHES_WARNINGS.isdisjoint(wanted):
            warnings.simplefilter("always")
            warnings.showwarning = lambda message, category, *_, **__: self.ask("warn", category, str(message))
        program.reset()
        try:
            namespace = self._namespace = program.load()
            entry_point = self._task.get("entryPoint")
            defined = entry_point in namespace or hasattr(namespace.get("Solution"), entry_point or "")
            entry = (find_entry_point(namespace, entry_point),) if entry_point and defined else ()
        except BaseException as error:
            return self._measured(failure(error)), None, None
        names = [name for name in (namespace if wanted is None else wanted) if name in namespace and name[:2] != "__"]
        return None, entry, tuple((name, namespace[name]) for name in names if type(namespace[name]) is not ModuleType)

    def _measured(self, outcome: dict[str, Any]) -> dict[str, Any]:
        assert isinstance(self._program, Program)
        if self._program.probe:
            self._program.probe.finish(outcome)
        return {**outcome, "micros": int((thread_time() - self._started) * 1e6) + other_threads_micros()}

    def _finish(self) -> tuple[dict[str, Any], bool]:
        assert isinstance(self._program, Program)
        streams.flush()
        may_go_on = self._program.sharing.left_no_trace() and thread_time() * 1000 < self._task["shareMs"]
        if may_go_on:
            self._namespace.clear()
            may_go_on = streams.take_output(1 << 16) is not None and os.fstat(2).st_size == 0
        return self._measured({}), may_go_on

    def broken(self) -> NoReturn:
        streams.flush()
        os._exit(0)

    def copies(self, value: Any) -> bool:
        return type(value).__name__ in self._copied_classes and hasattr(value, "__dict__")

    def new_instance(self, name: str) -> Any:
        self._copied_classes.add(name)
        kind = self._namespace.get(name)
        return object.__new__(kind if isinstance(kind, type) else type(name, (), {}))

    def is_exported(self, value: Any) -> bool:
        return id(value) in self.exported or id(value) in self._callbacks

    def export(self, value: Any) -> Any:
        if id(value) in self._callbacks:
            return {"$yours": self._callbacks[id(value)][0]}
        shared = super().export(value)
        if shared:
            return shared
        self.exported[id(value)] = value
        if isinstance(value, type):
            return {"$class": [id(value), value.__name__, any("__call__" in vars(base) for base in value.__mro__)]}
        kind = type(value)
        self.exported[id(kind)] = kind
        doc = value.__doc__ if kind is FunctionType else None
        return {"$mine": [id(value), id(kind), kind.__name__, callable(value), doc]}

    def resolve(self, tag: str, payload: Any) -> Any:
        if tag == "$pickle":
            # Safe in this direction only: the script has nothing to gain here.
            return __import__("pickle").loads(a2b_base64(payload))
        if tag == "$iterator":
            number, is_file = payload
            return (_ScriptFile if is_file else _ScriptIterator)(self, number)
        if tag != "$callback":
            return super().resolve(tag, payload)
        number, name = payload

        def callback(*args: Any, **kwargs: Any) -> Any:
            return self.ask("call", number, args, tuple(kwargs.items()))

        callback.__name__ = callback.__qualname__ = name
        self._callbacks[id(callback)] = (number, callback)
        return callback


def run(payload: bytes) -> NoReturn:
    streams.keep_copies()
    task = loads(payload)
    side = _SolutionSide(task, compile_solution(task))
    while True:
        side.answer(*side.receive())


def _sample_call() -> None:
    program = Program(SAMPLE, FILENAME, 0)
    side = _SolutionSide({}, program)
    graph = Graph(side)
    args = graph.unpack(Graph(side).pack(([1.5],)))
    function = find_entry_point(program.load(), "sample")
    dumps(graph.pack((function, side.perform("call", [function, args, ()]))))
    streams.reopen(with_stderr=False)


rehearse(_sample_call)
