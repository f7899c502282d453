"""Ways for a test to end, and to expect an exception or a warning."""

from __future__ import annotations

import importlib
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn


class Failed(BaseException):
    pass


class Skipped(BaseException):
    """The test does not count against the solution."""


def came_from_solution(error: BaseException) -> bool:
    trace = error.__traceback__
    while trace:
        if trace.tb_frame.f_globals.get("__name__") in ("solution", "python.scripts.link"):
            return True
        trace = trace.tb_next
    return False


def fail(reason: str = "", pytrace: bool = True) -> NoReturn:
    raise Failed(reason)


def skip(reason: str = "", allow_module_level: bool = False) -> NoReturn:
    raise Skipped(reason)


xfail = skip


def importorskip(name: str, *_args: Any, **_kwargs: Any) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        skip(f"{name} is not installed")


class _Raises:
    def __init__(self, expected: Any, pattern: Any) -> None:
        self._expected, self._pattern = expected, pattern

    def __enter__(self) -> _Raises:
        return self

    def __exit__(self, kind: Any, error: Any, trace: Any) -> bool:
        if kind is None:
            fail(f"DID NOT RAISE {self._expected}")
        if not issubclass(kind, self._expected):
            return False
        self.type, self.typename, self.value, self.tb = kind, kind.__name__, error, trace
        return self._pattern is None or self.match(self._pattern)

    def match(self, pattern: Any) -> bool:
        assert re.search(pattern, str(self.value)), f"{pattern!r} does not match {str(self.value)!r}"
        return True

    def errisinstance(self, kind: Any) -> bool:
        return isinstance(self.value, kind)

    def exconly(self, tryshort: bool = False) -> str:
        return f"{self.typename}: {self.value}"


def raises(expected: Any, *call: Any, **kwargs: Any) -> _Raises:
    if not call:
        return _Raises(expected, kwargs.get("match"))
    with _Raises(expected, None) as caught:
        call[0](*call[1:], **kwargs)
    return caught


@contextmanager
def warns(expected: Any = Warning, match: Any = None) -> Iterator[list[warnings.WarningMessage]]:
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        yield seen
    if not any(issubclass(one.category, expected) and re.search(match or "", str(one.message)) for one in seen):
        fail(f"DID NOT WARN {expected}")


def deprecated_call(match: Any = None) -> Any:
    return warns((DeprecationWarning, PendingDeprecationWarning, FutureWarning), match)
