"""`approx`, with pytest's tolerances: relative 1e-6 and absolute 1e-12."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Mapping
from math import inf
from numbers import Number
from typing import Any


def _unwrapped(value: Any) -> Any:
    numpy = sys.modules.get("numpy")
    return value.tolist() if numpy and isinstance(value, (numpy.ndarray, numpy.generic)) else value


class approx:
    __hash__ = None  # type: ignore[assignment]
    # Makes numpy leave `array == approx(...)` to this class.
    __array_ufunc__ = None

    def __init__(self, expected: Any, rel: Any = None, abs: Any = None, nan_ok: bool = False) -> None:
        self.expected, self.rel, self.abs, self.nan_ok = expected, rel, abs, nan_ok

    def __repr__(self) -> str:
        return f"approx({self.expected!r})"

    def __bool__(self) -> bool:
        raise AssertionError("approx() is for comparisons: assert a == approx(b)")

    def __eq__(self, actual: object) -> bool:
        plain = _unwrapped(actual)
        if plain is not actual and isinstance(plain, list) and isinstance(self.expected, Number):
            return all(self == item for item in actual)  # type: ignore[attr-defined]
        return self._close(plain, _unwrapped(self.expected))

    def _close(self, actual: Any, expected: Any) -> bool:
        if isinstance(expected, Mapping):
            same_keys = isinstance(actual, Mapping) and actual.keys() == expected.keys()
            return same_keys and all(self._close(actual[key], expected[key]) for key in expected)
        if isinstance(expected, (list, tuple)):
            same_length = isinstance(actual, (list, tuple)) and len(actual) == len(expected)
            return same_length and all(map(self._close, actual, expected))
        if actual == expected:
            return True
        if not (isinstance(actual, Number) and isinstance(expected, Number)) or isinstance(expected, bool):
            return False
        return self._close_numbers(actual, expected)

    def _close_numbers(self, actual: Any, expected: Any) -> bool:
        if expected != expected or actual != actual:
            return self.nan_ok and expected != expected and actual != actual
        size = builtins.abs(expected)
        if size == inf:
            return False
        tolerance = 1e-12 if self.abs is None else self.abs
        if self.rel is not None or self.abs is None:
            tolerance = max(tolerance, float(1e-6 if self.rel is None else self.rel) * float(size))
        return bool(builtins.abs(expected - actual) <= tolerance)
