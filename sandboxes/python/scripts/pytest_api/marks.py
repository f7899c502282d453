"""Marks. Those that decide an outcome wrap the test, so they also hold where a script calls it directly."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from .outcomes import Failed, skip


class Mark:
    def __init__(self, name: str, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None) -> None:
        self.name, self.args, self.kwargs = name, args, kwargs or {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if len(args) != 1 or kwargs or not callable(args[0]):
            return Mark(self.name, self.args + args, {**self.kwargs, **kwargs})
        test: Any = args[0] if isinstance(args[0], type) else self.apply(args[0])
        test.pytestmark = [*getattr(test, "pytestmark", []), self]
        return test

    def _holds(self, test: Any) -> bool:
        condition = self.args[0] if self.args and self.name != "skip" else self.kwargs.get("condition", True)
        if isinstance(condition, str):
            modules = {name: __import__(name) for name in ("os", "sys", "platform")}
            condition = eval(condition, {**modules, **getattr(test, "__globals__", {})})
        return bool(condition)

    def apply(self, test: Callable[..., Any]) -> Any:
        if self.name not in ("skip", "skipif", "xfail") or not self._holds(test):
            return test

        expected = self.kwargs.get("raises") or (Exception, Failed)

        @functools.wraps(test)
        def marked(*args: Any, **kwargs: Any) -> None:
            if self.name != "xfail" or not self.kwargs.get("run", True):
                skip()
            try:
                test(*args, **kwargs)
            except expected:
                return
            if self.kwargs.get("strict"):
                raise Failed("a test that is expected to fail passed")

        return marked


class _Marks:
    def __getattr__(self, name: str) -> Mark:
        if name.startswith("_"):
            raise AttributeError(name)
        return Mark(name)


class Param(NamedTuple):
    values: tuple[Any, ...]
    marks: list[Mark]


def as_list(marks: Any) -> list[Mark]:
    return [marks] if isinstance(marks, Mark) else list(marks)


def param(*values: Any, marks: Any = (), id: Any = None) -> Param:
    return Param(values, as_list(marks))


mark = _Marks()
