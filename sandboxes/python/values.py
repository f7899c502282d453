"""Python values to and from the tagged JSON form of `src/domain/value.ts`."""

from __future__ import annotations

import json
import sys
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from json.encoder import c_make_encoder, encode_basestring_ascii  # type: ignore[attr-defined]
from typing import Any

from .stand_ins import plain_form

MAX_DEPTH = 200
_SAFE = 2**53 - 1
_AS_THEY_ARE = frozenset({str, bool, type(None)})
_ONLY_INTS = {int}
_FLOAT_NAMES = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_SETS = ((set, "$set"), (frozenset, "$frozenset"))

READERS: dict[str, Callable[[Any], Any]] = {
    "$int": int,
    "$float": float,
    "$bytes": a2b_base64,
    "$complex": lambda parts: complex(*parts),
    "$tuple": tuple,
    "$set": set,
    "$frozenset": frozenset,
    "$dict": dict,
}


def _read_tag(entries: dict[str, Any]) -> Any:
    if len(entries) == 1:
        for tag, payload in entries.items():
            if tag in READERS:
                return READERS[tag](payload)
    return entries


_scan = json.JSONDecoder(object_hook=_read_tag).scan_once  # type: ignore[attr-defined]
_encode = c_make_encoder(None, None, encode_basestring_ascii, None, ":", ",", False, False, False)


def loads(line: bytes) -> Any:
    return _scan(line.decode(), 0)[0]


def dumps(tagged: Any) -> bytes:
    return "".join(_encode(tagged, 0)).encode()


def is_bare(items: list[Any]) -> bool:
    """Whether JSON holds these items as they are. It spares long lists a Python call for each item."""
    kinds = set(map(type, items))
    return kinds <= _AS_THEY_ARE or (kinds == _ONLY_INTS and -_SAFE <= min(items) and max(items) <= _SAFE)


def _float_text(number: float) -> str:
    """As JavaScript writes it, so that one value has one form: it uses an exponent from 1e21, Python from 1e16."""
    text = repr(number)
    digits, _, exponent = text.partition("e+")
    if exponent and int(exponent) < 21:
        return digits.replace(".", "").ljust(int(exponent) + 1 + (number < 0), "0") + ".0"
    return _FLOAT_NAMES.get(text, text)


def scalar(value: Any) -> Any:
    """The tagged form of a scalar, read without running a subclass's overrides; else `NotImplemented`."""
    kind = type(value)
    if kind in _AS_THEY_ARE:
        return value
    if issubclass(kind, int):
        whole = int.__index__(value)
        return whole if -_SAFE <= whole <= _SAFE else {"$int": str(whole)}
    if issubclass(kind, float):
        number = float.__float__(value)
        if number.is_integer() or number - number != 0:
            return {"$float": _float_text(number)}
        return number
    if issubclass(kind, str):
        return str.__str__(value)
    if issubclass(kind, bytes):
        return {"$bytes": b2a_base64(bytes.__getitem__(value, slice(None)), newline=False).decode()}
    if issubclass(kind, complex):
        return {"$complex": [scalar(vars(complex)[part].__get__(value)) for part in ("real", "imag")]}
    numpy = sys.modules.get("numpy")
    if numpy and issubclass(kind, numpy.generic):
        item = numpy.generic.item(value)
        return NotImplemented if isinstance(item, numpy.generic) else scalar(item)
    return NotImplemented


def _items(items: list[Any], depth: int, notes: dict[str, Any]) -> list[Any]:
    return items if is_bare(items) else [tag(item, notes, depth + 1) for item in items]


def _is_plain_key(key: Any) -> bool:
    return type(key) is str and not (key.startswith("$") or (key.isascii() and key.isdigit()) or key == "__proto__")


def tag(value: Any, notes: dict[str, Any], depth: int = 0) -> Any:
    """Reduces a result to plain data. Raises `RecursionError` where it nests too deeply, or holds itself.

    Sets `loose` in `notes` where Python's own `==` would tell the result from that data.
    """
    kind = type(value)
    if kind in _AS_THEY_ARE or (kind is int and -_SAFE <= value <= _SAFE):
        return value
    if depth > MAX_DEPTH:
        raise RecursionError(f"the result nests deeper than {MAX_DEPTH} levels")
    if issubclass(kind, list):
        return _items(list.copy(value), depth, notes)
    if issubclass(kind, tuple):
        return {"$tuple": _items(list(tuple.__iter__(value)), depth, notes)}
    if issubclass(kind, dict):
        entries = [(tag(key, notes, depth + 1), tag(item, notes, depth + 1)) for key, item in dict.items(value)]
        return dict(entries) if all(_is_plain_key(key) for key, _ in entries) else {"$dict": entries}
    for base, name in _SETS:
        if issubclass(kind, base):
            return {name: _items(list(base.__iter__(value)), depth, notes)}
    plain = scalar(value)
    if plain is not NotImplemented:
        return plain
    if kind is bytearray:
        return scalar(bytes(value))
    form = plain_form(value)
    if form is None:
        return {"$object": type_name(kind)}
    if not form[1]:
        notes["loose"] = True
    return tag(form[0], notes, depth + 1)


def type_name(kind: type) -> str:
    return str.__str__(vars(type)["__name__"].__get__(kind))
