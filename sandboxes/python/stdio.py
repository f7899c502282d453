"""A stdio case: the program runs as `__main__`, and ends as it would in an interpreter of its own."""

from __future__ import annotations

import atexit
import gc
import sys
from typing import Any

from . import streams
from .cases import Outcome
from .program import FILENAME, Program, failure

_MAKES_STREAMS = frozenset({"open", "fdopen", "FileIO", "TextIOWrapper", "BufferedWriter"})
_TRACEBACK_FRAMES = 20


class StdioCases:
    def __init__(self, program: Program, task: dict[str, Any]) -> None:
        self._program = program
        self._source: str = task["code"]
        self._wants_traceback = bool(task.get("stderr"))
        names = program.bytecode.names
        self._makes_streams = not program.sharing.possible or not names.isdisjoint(_MAKES_STREAMS)
        self._touches_stderr = self._makes_streams or "stderr" in names

    def run(self, case: list[str]) -> Outcome:
        text, *argv = case
        program = self._program
        streams.set_input(text.encode("utf-8", "replace"))
        streams.reopen(self._touches_stderr)
        sys.argv = [FILENAME, *argv]
        program.reset()
        namespace = program.new_module("__main__")
        outcome: Outcome = {"status": "ok", "exitCode": 0}
        try:
            exec(program.code, namespace)
        except SystemExit as request:
            outcome = _exited(request.code)
        except BaseException as error:
            outcome = {**failure(error), "exitCode": 1}
            if self._wants_traceback:
                self._print_traceback(error)
        if not program.sharing.possible:
            if "threading" in sys.modules:
                sys.modules["threading"]._shutdown()
            atexit._run_exitfuncs()
        if "__del__" in program.bytecode.names:
            _finalize(namespace)
        streams.flush()
        # A file that the program never closed is flushed when it is freed.
        namespace.clear()
        if self._makes_streams:
            streams.release()
            gc.collect()
        if program.probe:
            program.probe.finish(outcome)
        return outcome

    def _print_traceback(self, error: BaseException) -> None:
        import linecache
        import traceback

        linecache.cache[FILENAME] = (len(self._source), None, self._source.splitlines(True), FILENAME)
        below_runner = error.__traceback__ and error.__traceback__.tb_next
        traceback.print_exception(type(error), error, below_runner, limit=-_TRACEBACK_FRAMES)


def _finalize(namespace: dict[str, Any]) -> None:
    """Frees the program's objects while the names that their `__del__` may use are still there."""
    gc.collect()
    for name in sorted(reversed(namespace), key=lambda name: not hasattr(type(namespace[name]), "__del__")):
        namespace.pop(name, None)


def _exited(code: object) -> Outcome:
    if code is not None and not isinstance(code, int):
        print(code, file=sys.stderr)
        code = 1
    number = (code or 0) & 0xFF
    if number == 0:
        return {"status": "ok", "exitCode": 0}
    return {"status": "runtime_error", "exitCode": number, "error": f"exit code {number}"}
