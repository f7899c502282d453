"""Calls between the script's process and the solution's. Either may call back while it answers."""

from __future__ import annotations

import builtins
import json
import sys
from _thread import RLock  # type: ignore[attr-defined,unused-ignore]
from abc import ABC, abstractmethod
from functools import cached_property
from io import BufferedReader, FileIO
from typing import Any, NoReturn

from ..cases import LINK
from ..streams import write_all
from ..values import dumps
from .graph import Graph

FILE_METHODS = frozenset("read readline readlines write writelines flush seek tell getvalue close".split())
_scan = json.JSONDecoder().scan_once  # type: ignore[attr-defined]
_TYPES: dict[str, type] = {
    kind.__name__: kind for kind in (int, float, complex, str, bytes, bool, list, tuple, dict, set, frozenset)
}
_TYPES["NoneType"] = type(None)
# Their exceptions steer a test run, so a solution may not raise the real ones.
_TEST_LIBRARIES = ("unittest", "pytest", "python", "__main__", "solution")


class Link(ABC):
    def __init__(self) -> None:
        self._turn = RLock()
        self.exported: dict[int, Any] = {}
        self._error_classes: dict[str, type] = {}

    @cached_property
    def _lines(self) -> BufferedReader:
        return BufferedReader(FileIO(LINK, "r", False))

    @abstractmethod
    def perform(self, operation: str, operands: list[Any]) -> Any: ...

    @abstractmethod
    def broken(self) -> NoReturn:
        """The other side has gone, or has sent nonsense."""

    @abstractmethod
    def copies(self, value: Any) -> bool: ...

    @abstractmethod
    def new_instance(self, name: str) -> Any: ...

    @abstractmethod
    def is_exported(self, value: Any) -> bool: ...

    def export(self, value: Any) -> Any:
        """The forms that both sides share; None for any other value."""
        if isinstance(value, type) and _TYPES.get(value.__name__) is value:
            return {"$type": value.__name__}
        if isinstance(value, type) and issubclass(value, BaseException):
            bases = [self.export(base) for base in value.__bases__ if issubclass(base, BaseException)]
            return {"$errorClass": [str(value.__module__), value.__name__, bases]}
        return None

    def resolve(self, tag: str, payload: Any) -> Any:
        if tag == "$type":
            return _TYPES[payload]
        if tag == "$yours":
            return self.exported[payload]
        if tag != "$errorClass":
            raise ValueError(f"unknown tag {tag}")
        module, name, bases = payload
        real = vars(sys.modules.get(module, builtins)).get(name)
        is_library = module.partition(".")[0] not in _TEST_LIBRARIES
        if is_library and isinstance(real, type) and issubclass(real, BaseException) and real.__module__ == module:
            return real
        key = f"{module}.{name}"
        if key not in self._error_classes:
            parents = tuple(self.resolve(tag, base[tag]) for base in bases)
            self._error_classes[key] = type(
                name, parents or (Exception,), {"__module__": module, "__str__": _error_text}
            )
        return self._error_classes[key]

    def send(self, message: list[Any]) -> None:
        try:
            write_all(LINK, dumps(message) + b"\n")
        except OSError:
            self.broken()

    def receive(self) -> list[Any]:
        try:
            kind, body = _scan(self._lines.readline().decode(), 0)[0]
        except Exception:
            self.broken()
        return [kind, body]

    def ask(self, operation: str, *operands: Any) -> Any:
        graph = Graph(self)
        with self._turn:
            self.send([operation, graph.pack(operands)])
            kind, body = self.receive()
            while kind not in ("returned", "raised"):
                self.answer(kind, body)
                kind, body = self.receive()
        try:
            result = graph.unpack(body)
            if kind == "returned":
                return result
            error = _rebuild_error(*result)
        except Exception:
            self.broken()
        raise self.vet(error, operation)

    def vet(self, error: BaseException, operation: str) -> BaseException:
        return error

    def answer(self, operation: str, body: Any) -> None:
        graph = Graph(self)
        try:
            operands = list(graph.unpack(body))
        except Exception:
            self.broken()
        try:
            reply = ["returned", graph.pack(self.perform(operation, operands))]
        except BaseException as error:
            reply = ["raised", graph.pack(self.error_parts(error))]
        self.send(reply)

    def error_parts(self, error: BaseException) -> tuple[Any, ...]:
        return type(error), error.args, str(error), dict(vars(error))


def _rebuild_error(
    kind: type[BaseException], args: tuple[Any, ...], text: str, fields: dict[str, Any]
) -> BaseException:
    if not issubclass(kind, BaseException):
        raise TypeError("not an exception")
    # A class that is not built in may want other arguments than it keeps.
    error = kind(*args) if kind.__module__ == "builtins" else kind.__new__(kind)
    error.args = args
    vars(error).update(fields)
    if vars(kind).get("__str__") is _error_text:
        vars(error)["__text__"] = str(text)
    return error


def _error_text(error: BaseException) -> str:
    """The real class may have a `__str__` of its own, so its result comes along."""
    return str(vars(error).get("__text__", BaseException.__str__(error)))
