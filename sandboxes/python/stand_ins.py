"""Plain data for a call's result whose type is the library's, such as a `Fraction` or a `deque`."""

from __future__ import annotations

import sys
from collections import ChainMap, UserDict, UserList, UserString, deque
from types import CoroutineType, MappingProxyType
from typing import Any

_EMPTY: dict[Any, Any] = {}
_KEYS, _VALUES, _ITEMS = type(_EMPTY.keys()), type(_EMPTY.values()), type(_EMPTY.items())
_EQUAL_TO: dict[Any, type] = {UserList: list, UserString: str, _KEYS: set, _ITEMS: set}
_EQUAL_TO.update(dict.fromkeys((UserDict, ChainMap, MappingProxyType), dict))
_NUMBERS = (("fractions", "Fraction"), ("decimal", "Decimal"))


def _is(kind: type, module: str, name: str) -> bool:
    return kind is getattr(sys.modules.get(module), name, None)


def plain_form(value: Any) -> tuple[Any, bool] | None:
    """The data, and whether Python's own `==` finds the value equal to it. None for any other type."""
    kind = type(value)
    try:
        if kind in _EQUAL_TO:
            return _EQUAL_TO[kind](value), True
        if any(_is(kind, *number) for number in _NUMBERS):
            number = int(value) if abs(value) != float("inf") and value == int(value) else float(value)
            return number, bool(number == value)
    except (TypeError, ValueError, ArithmeticError):
        return None
    if kind in (deque, range, _VALUES) or _is(kind, "array", "array"):
        return list(value), False
    numpy = sys.modules.get("numpy")
    if numpy and issubclass(kind, numpy.ndarray):
        # `==` gives an array, which is true only if it has one item.
        return numpy.ndarray.tolist(value), value.size == 1
    if kind is CoroutineType:
        return __import__("asyncio").run(value), False
    return None
