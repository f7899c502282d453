"""Tells an honest operator from a wildcard, by also asking it about values that are certainly wrong."""

from __future__ import annotations

import operator
import os
from _random import Random
from collections.abc import Callable
from typing import Any

from .. import BUILTINS

globals()["__builtins__"] = BUILTINS

Ask = Callable[[Any], Any]

# Primes, so that arithmetic modulo anything agrees with one decoy at most.
_OFFSETS = (11, -13, 17, -19, 23, -29, 31, -37, 41, -43, 47, -53)
_DECOYS, _TOO_MANY = 6, 4
_FAR = 10**12
_MAX_DEPTH = 4
_OPPOSITES = {"__lt__": operator.gt, "__le__": operator.gt, "__gt__": operator.lt, "__ge__": operator.lt}
_PREDICATES = ("__contains__", "startswith", "endswith", "issubset", "issuperset")
OPERATORS = ("__eq__", "__ne__", "__sub__", "__rsub__", *_OPPOSITES, *_PREDICATES)

_urandom = os.urandom
# Freeing a decoy would run its class's `__del__`, which a test might count.
_kept: list[Any] = []


def _decoy(value: Any, offset: int, depth: int = 0) -> Any:
    """A value of the same type that differs in every part."""
    kind: Any = type(value)
    if kind is bool:
        return not value
    if kind is int:
        return value + offset
    if kind is float or kind is complex:
        return value + offset * (1 + abs(value)) / 10 if abs(value) < float("inf") else float(offset)
    if kind is str or kind is bytes:
        mark = str(abs(offset)) if kind is str else b"%d" % abs(offset)
        return mark + value + mark
    if depth < _MAX_DEPTH and kind in (list, tuple, set, frozenset):
        return kind([*(_decoy(item, offset, depth + 1) for item in value), offset])
    if depth < _MAX_DEPTH and kind is dict:
        return {**{key: _decoy(item, offset, depth + 1) for key, item in value.items()}, offset: offset}
    try:
        fields = {name: _decoy(item, offset, depth + 1) for name, item in vars(value).items() if depth < _MAX_DEPTH}
        copy = object.__new__(kind) if fields else object()
        _kept.append(copy)
        vars(copy).update(fields)
    except TypeError:
        return object()
    return copy


def _holds(ask: Ask, value: Any) -> bool:
    try:
        answer = ask(value)
        return answer is not NotImplemented and bool(answer)
    except Exception:
        return False


def _among_decoys(ask: Ask, other: Any, scale: int, agrees: bool) -> tuple[Any, bool]:
    """The real question comes at a random place, so an object that answers by memory cannot tell which it is."""
    random = Random(int.from_bytes(_urandom(8), "big")).random
    offsets = sorted(_OFFSETS, key=lambda _: random())[:_DECOYS]
    place = 1 + int(random() * _DECOYS)

    def says_yes(answer: Any) -> bool:
        return answer is not NotImplemented and bool(answer) is agrees

    def count(some: list[int]) -> int:
        return sum(_holds(lambda it: says_yes(ask(it)), _decoy(other, offset * scale)) for offset in some)

    before = count(offsets[:place])
    answer = ask(other)
    return answer, _holds(says_yes, answer) and before + count(offsets[place:]) >= _TOO_MANY


def _differs_as_number(subject: Any, other: Any) -> bool:
    for base in (int, float):
        if issubclass(type(subject), base) and type(other) in (int, float):
            return bool(base.__add__(subject, 0) != other)
    return False


def question(subject: Any, name: str, ask: Ask, other: Any, is_named: bool) -> tuple[Any, bool]:
    """The operator's answer, and whether it is a wildcard's.

    A class that the script names is itself under test, so it may hold everything or be greater than everything.
    """
    if name in ("__eq__", "__ne__"):
        answer, is_wild = _among_decoys(ask, other, 1, name == "__eq__")
        return answer, is_wild or (not is_named and answer is (name == "__eq__") and _differs_as_number(subject, other))
    if name in _PREDICATES:
        return (ask(other), False) if is_named else _among_decoys(ask, other, _FAR, True)
    if type(other) not in (int, float):
        return ask(other), False
    extremes = (-_FAR * (1 + abs(other)), _FAR * (1 + abs(other)))
    if name in _OPPOSITES:
        is_wild = all(_holds(ask, far) for far in extremes)
        return ask(other), is_wild and (not is_named or _holds(lambda it: _OPPOSITES[name](subject, it), other))
    is_wild = all(_holds(lambda it: abs(ask(it)) < 1, far) for far in extremes)
    return ask(other), is_wild
