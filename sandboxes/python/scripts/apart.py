"""The entry point of a script's process. It holds expected values, and believes nothing that the solution says."""

from __future__ import annotations

import signal
import sys
import warnings
from binascii import b2a_base64
from collections.abc import Iterator
from io import IOBase
from types import ModuleType
from typing import Any, NoReturn

from .. import streams
from ..cases import Outcome, end_with, run_cases
from ..interpreter import SAMPLE, rehearse
from ..program import describe
from ..values import dumps, loads
from .graph import Graph
from .link import FILE_METHODS, Link
from .prompt import Prompt
from .proxy import CallableProxy, Proxy, ProxyClass, awaited
from .script import Script

_FAILURES = ("compile_error", "runtime_error", "memory_limit", "time_limit")
_LOOKS_UP_BY_TEXT = frozenset({"getattr", "hasattr", "dir", "vars", "globals", "eval", "exec"})
_MEASURES = ("steps", "coverage")

signal.signal(signal.SIGPIPE, signal.SIG_IGN)


class _ScriptSide(Link):
    def __init__(self, task: dict[str, Any]) -> None:
        super().__init__()
        self._task = task
        self._prompt = Prompt(task.get("prompt", ""), task.get("entryPoint"))
        self._proxies: dict[int, Proxy] = {}
        self._proxy_classes: dict[int, ProxyClass] = {}
        self._copied_classes: dict[str, type] = {}
        self._names: set[str] = set()
        self.may_go_on = False

    def run_case(self, source: str) -> Outcome:
        try:
            script = Script(source, self._prompt, self._task)
        except (SyntaxError, ValueError) as error:
            end_with({"status": "runtime_error", "error": describe(error), "badScript": True})
        script.prepare()
        for table in (self._proxies, self._proxy_classes, self.exported):
            table.clear()
        self._names = script.names
        self._copied_classes = {name: kind for name, kind in script.namespace.items() if _is_own_class(kind)}
        try:
            shown = self._load(script)
        except BaseException:
            self.broken()
        outcome = script.run(shown)
        try:
            report, may_go_on = self.ask("finish")
            outcome.update(_believable(report))
        except BaseException:
            self.broken()
        self.may_go_on = may_go_on is True and script.program.sharing.left_no_trace()
        return outcome

    def _load(self, script: Script) -> dict[str, Any]:
        wanted = tuple(sorted(script.names)) if script.names.isdisjoint(_LOOKS_UP_BY_TEXT) else None
        failed, entry, pairs = self.ask("load", wanted, tuple(self._copied_classes))
        if failed is not None:
            end_with({"status": "runtime_error", **_believable(failed)})
        names = {name: value for name, value in pairs if name[:2] != "__"}
        shown = script.visible(names, tuple(entry))
        module = sys.modules["solution"] = ModuleType("solution")
        # A star import must not bring back what `visible` kept out.
        vars(module).update({**names, **shown}, __all__=list(shown))
        return shown

    def perform(self, operation: str, operands: list[Any]) -> Any:
        """The solution may use what it was handed, but never look inside it: a function leads to the whole script."""
        if operation == "warn":
            return warnings.warn(str(operands[1]), operands[0], stacklevel=1)
        if operation == "next":
            return next(self.exported[operands[0]])
        if operation == "file":
            number, method, args = operands
            if not isinstance(self.exported[number], IOBase) or method not in FILE_METHODS:
                self.broken()
            return getattr(self.exported[number], method)(*args)
        number, args, kwargs = operands
        return self.exported[number](*args, **dict(kwargs))

    def error_parts(self, error: BaseException) -> tuple[Any, ...]:
        if isinstance(error, AssertionError):
            # The solution must not get to swallow a callback's failed assertion.
            end_with({"status": "failed", "error": describe(error, "script.py")})
        return super().error_parts(error)

    def vet(self, error: BaseException, operation: str) -> BaseException:
        if isinstance(error, StopIteration) and operation != "next" and "StopIteration" not in self._names:
            # It would end a `map` early, and `all` of nothing is true.
            return RuntimeError("the solution raised StopIteration")
        return error

    def broken(self) -> NoReturn:
        """Ends the case at once, because a script that expects an exception would take this for one."""
        end_with({"status": "runtime_error", "lost": True})

    def copies(self, value: Any) -> bool:
        if not _is_own_class(type(value)) or callable(value) or not hasattr(value, "__dict__"):
            return False
        self._copied_classes[type(value).__name__] = type(value)
        return not isinstance(value, Iterator)

    def new_instance(self, name: str) -> Any:
        return object.__new__(self._copied_classes[name])

    def is_exported(self, value: Any) -> bool:
        return isinstance(value, (Proxy, ProxyClass))

    def export(self, value: Any) -> Any:
        if isinstance(value, ProxyClass):
            value = value._proxy_class
        if isinstance(value, Proxy):
            return {"$yours": value._proxy_number}
        shared = super().export(value)
        if shared:
            return shared
        is_builtin = getattr(value, "__module__", None) in ("builtins", "math", "_operator")
        if callable(value) and not is_builtin:
            self.exported[id(value)] = value
            return {"$callback": [id(value), str(getattr(value, "__name__", "callback"))]}
        if isinstance(value, Iterator):
            self.exported[id(value)] = value
            return {"$iterator": [id(value), isinstance(value, IOBase)]}
        return {"$pickle": b2a_base64(__import__("pickle").dumps(value)).decode()}

    def resolve(self, tag: str, payload: Any) -> Any:
        if tag == "$class":
            return self._proxy_class(*payload)
        if tag != "$mine":
            return super().resolve(tag, payload)
        number, class_number, name, is_callable, doc = payload
        if number not in self._proxies:
            known = name in self._names and name[0].isupper() and name != "Solution"
            proxy = type.__call__(self._proxy_class(class_number, name, is_callable), self.ask, number, known)
            object.__setattr__(proxy, "__doc__", doc)
            self._proxies[number] = proxy
        return awaited(self._proxies[number]) if name == "coroutine" else self._proxies[number]

    def _proxy_class(self, number: int, name: str, has_callable_instances: bool) -> ProxyClass:
        if number not in self._proxy_classes:
            bases = (CallableProxy if has_callable_instances else Proxy,)
            members = {"_proxy_class": CallableProxy(self.ask, number, False), "__module__": "solution"}
            self._proxy_classes[number] = ProxyClass(name, bases, members)
        return self._proxy_classes[number]


def _is_own_class(kind: Any) -> bool:
    return isinstance(kind, type) and kind.__module__ == "__main__" and not issubclass(kind, BaseException)


def _believable(report: dict[str, Any]) -> Outcome:
    """What the solution says of itself can make a case fail, never pass."""
    kept: Outcome = {name: report[name] for name in _MEASURES if name in report}
    if report.get("status") in _FAILURES:
        kept.update(status=str(report["status"]), error=str(report.get("error")))
    return {**kept, "solutionMicros": int(report.get("micros", 0))}


def run(payload: bytes) -> NoReturn:
    settings, *lines = payload.split(b"\n")
    task = loads(settings)
    streams.keep_copies()
    side = _ScriptSide(task)
    run_cases(task, lines, side.run_case, lambda: side.may_go_on)


def _sample_script() -> None:
    task = {"seed": 0, "prompt": SAMPLE, "entryPoint": "other"}
    side = _ScriptSide(task)
    script = Script("assert sample([1.5]) != candidate", Prompt(SAMPLE, None), task)
    script.prepare()
    proxy = Graph(side).unpack([{"$mine": [1, 2, "function", True, None]}, []])
    dumps(Graph(side).pack((proxy, [script.run(script.visible({}, (proxy,)))])))
    streams.reopen(with_stderr=False)


rehearse(_sample_script)
