"""A call case: the solution is loaded, its entry point is called, and the result is reduced to plain data."""

from __future__ import annotations

from typing import Any

from . import streams
from .cases import Outcome
from .program import Program, failure, find_entry_point
from .sharing import keeps_no_state
from .values import tag

STREAM_NAMES = frozenset({"stdin", "stdout", "stderr", "open", "exit", "quit"})


class CallCases:
    def __init__(self, program: Program, task: dict[str, Any]) -> None:
        self._program = program
        self._entry_point: str = task["entryPoint"]
        self._may_reuse: bool = task.get("probe", {}).get("reuse", False)
        self._touches_streams = not program.bytecode.names.isdisjoint(STREAM_NAMES)
        self._reused: dict[str, Any] | None = None
        self._adapter: Any = None
        if task.get("probe", {}).get("objects"):
            from .objects import Adapter

            self._adapter = Adapter(self._entry_point)

    def run(self, case: list[Any]) -> Outcome:
        program, namespace = self._program, self._reused
        if self._touches_streams:
            streams.release()
            streams.set_input(b"")
            streams.reopen()
        program.reset()
        try:
            if namespace is None:
                namespace = program.load()
                self._consider_reuse(namespace)
            args, kwargs = case
            entry = find_entry_point(namespace, self._entry_point)
            result = self._adapter.run(args[0], entry, namespace) if self._adapter else entry(*args, **kwargs)
            outcome: Outcome = {"status": "ok"}
            outcome["value"] = tag(result, outcome)
        except BaseException as error:
            outcome = failure(error)
        if program.probe:
            program.probe.finish(outcome)
        if namespace and self._reused is None and program.sharing.possible:
            namespace.clear()
        return outcome

    def _consider_reuse(self, namespace: dict[str, Any]) -> None:
        if self._may_reuse and keeps_no_state(self._program.bytecode, namespace):
            self._reused = namespace
            if self._program.probe:
                self._program.probe.keep_loading()
        self._may_reuse = False
