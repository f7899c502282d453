"""Standard-library values that cross between the two processes as copies, rebuilt from plain parts."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any


def _zone(moment: Any) -> Any:
    offset = moment.utcoffset()
    return None if offset is None else importlib.import_module("datetime").timezone(offset)


def _clock(moment: Any) -> tuple[Any, ...]:
    return moment.hour, moment.minute, moment.second, moment.microsecond, _zone(moment)


_VIEWS: dict[str, Callable[[Any], Any]] = {
    "builtins.dict_keys": lambda keys: dict.fromkeys(keys).keys(),
    "builtins.dict_values": lambda values: dict(enumerate(values)).values(),
    "builtins.dict_items": lambda pairs: dict(pairs).items(),
}
# The class, and the arguments that rebuild a value of it.
PARTS: dict[str, Callable[[Any], tuple[Any, ...]]] = {
    "builtins.range": lambda value: (value.start, value.stop, value.step),
    "builtins.slice": lambda value: (value.start, value.stop, value.step),
    **{name: lambda view: (list(view),) for name in _VIEWS},
    "array.array": lambda value: (value.typecode, value.tolist()),
    "decimal.Decimal": lambda value: (str(value),),
    "fractions.Fraction": lambda value: (value.numerator, value.denominator),
    "datetime.date": lambda value: (value.year, value.month, value.day),
    "datetime.time": _clock,
    "datetime.datetime": lambda value: (value.year, value.month, value.day, *_clock(value)),
    "datetime.timedelta": lambda value: (value.days, value.seconds, value.microseconds),
    "datetime.timezone": lambda value: (value.utcoffset(None),),
    "pathlib.PosixPath": lambda value: (str(value),),
    "uuid.UUID": lambda value: (value.hex,),
}


def name_of(kind: type) -> str:
    return f"{str(kind.__module__).partition('.')[0]}.{kind.__name__}"


def rebuild(name: str, parts: list[Any]) -> Any:
    if name not in PARTS:
        raise ValueError(f"{name} is not a known class")
    if name in _VIEWS:
        return _VIEWS[name](*parts)
    module, _, member = name.partition(".")
    return getattr(importlib.import_module(module), member)(*parts)
