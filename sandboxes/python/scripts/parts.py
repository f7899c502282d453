"""Records how each part of a script ends. A part is one test: a check on a line, or a test of the runner."""

from __future__ import annotations

from collections.abc import Callable
from os import write
from sys import exc_info
from time import monotonic, process_time
from typing import Any, NoReturn

from ..cases import RESULTS, Outcome
from ..program import failure
from ..values import dumps
from . import BUILTINS
from .guard import owners
from .guard.judges import Judges

globals()["__builtins__"] = BUILTINS

FILENAME = "script.py"
_SKIPS = frozenset({"SkipTest", "Skipped", "XFailed"})


def _titles(error: BaseException) -> set[str]:
    return {kind.__name__ for kind in type.mro(type(error))}


def outcome_of(error: BaseException) -> Outcome:
    outcome = failure(error, FILENAME)
    if not _titles(error).isdisjoint(("AssertionError", "Failed")):
        outcome["status"] = "failed"
    return outcome


class Parts:
    """`plan` comes from the server, which runs a script again without a part that killed its process."""

    def __init__(self, plan: dict[str, Any], probe: Any, stop: Callable[[], NoReturn], born: float) -> None:
        self.names: list[str] = plan["parts"]
        self.outcomes: dict[str, Outcome] = {}
        # The first failure that belongs to no part.
        self.rest: Outcome | None = None
        self.judges: Judges | None = None
        # The tests that have been run, by the name of their function.
        self.ran: set[str] = set()
        self.in_test = False
        # Names that the script has asked for in vain since the last part ended.
        self.lacking: list[str] = []
        self._left_out: list[str] = plan.get("leftOut", [])
        self._leaves_to_go: int = plan.get("stopAfter", -1)
        self._probe, self._stop, self._born = probe, stop, born
        self._open: list[str] = []
        self._own: list[BaseException] = []
        self._recorded: BaseException | None = None
        self._since = process_time()

    def row_name(self, name: str, row: int) -> str:
        """The part that one run of a parametrized test belongs to."""
        rows = sum(listed.startswith(f"{name}[") for listed in self.names)
        return f"{name}[{row % rows}]" if rows else name

    def own(self, error: Any) -> Any:
        """Notes that the script itself asked for this exit or skip."""
        self._own.append(error() if isinstance(error, type) else error)
        return self._own[-1]

    def is_own(self, error: BaseException) -> bool:
        passed = owners.in_traceback(error.__traceback__)
        return owners.SOLUTION not in passed and (owners.SCRIPT not in passed or any(it is error for it in self._own))

    def is_skip(self, error: BaseException) -> bool:
        return not _titles(error).isdisjoint(_SKIPS) and self.is_own(error)

    def is_clean_exit(self, error: BaseException) -> bool:
        return type(error) is SystemExit and error.code in (None, 0) and any(it is error for it in self._own)

    def enter(self, name: str, is_test: bool = False) -> bool:
        """Says whether the part is to run. If so, `leave` must follow."""
        if is_test:
            self.ran.add(name)
        if name in self._left_out:
            return False
        self.in_test = is_test
        self._open.append(name)
        if self.judges:
            self.judges.start_test()
        times = [int(self._since * 1000), int((monotonic() - self._born) * 1000)]
        if self.names:
            write(RESULTS, b"\n" + dumps(["enter", name, *times]) + b"\n")
        return True

    def leave(self, error: BaseException | None = None, skipped: bool = False) -> None:
        name, self.in_test, self._recorded = self._open.pop(), False, error
        if error is not None and not self.is_skip(error):
            outcome = outcome_of(error)
        else:
            outcome = {"status": "skipped" if skipped or error is not None else "ok"}
        self._measure(outcome)
        known = self.outcomes.get(name)
        if known is None or known["status"] == "skipped" or (known["status"] == "ok" and "error" in outcome):
            self.outcomes[name] = outcome
        if self.names:
            write(RESULTS, b'\n["leave"]\n')
        self._leaves_to_go -= 1
        if self._leaves_to_go == 0:
            self._stop()

    def _measure(self, outcome: Outcome) -> None:
        if self.lacking and outcome["status"] == "ok":
            outcome.update(status="runtime_error", error=f"NameError: the solution does not define {self.lacking[0]}")
        self.lacking.clear()
        if self.judges:
            try:
                self.judges.check()
            except PermissionError:  # It has been noted, and fails the whole script.
                pass
        if self._probe:
            self._probe.finish(outcome)
            self._probe.start()
        now = process_time()
        outcome["micros"], self._since = int((now - self._since) * 1e6), now

    def restart_clock(self) -> None:
        """Leaves out of the next part what the runner has spent on itself."""
        self._since = process_time()

    def fail_outside(self, error: BaseException) -> bool:
        """Takes an exception that ended the script's own code. Says whether its tests can still be run."""
        if error is self._recorded or self.is_clean_exit(error):
            return True
        self.rest = self.rest or outcome_of(error)
        return type(error) is SystemExit and self.is_own(error)

    def finish(self) -> Outcome:
        """What happened outside the parts."""
        rest = self.rest or {"status": "ok"}
        self._measure(rest)
        return rest

    def end_check(self) -> None:
        """Ends a check on a line, from inside its `except` clause. The script goes on, unless it chose to end."""
        error: Any = exc_info()[1]
        if self.is_clean_exit(error):
            self.leave()
            raise error
        self.leave(error)
