"""The values of one call, as a flat table: shared and cyclic parts survive, and so do changes made in place.

Each mutable object is a numbered node. A reply repeats the nodes that the call changed, and adds new ones.
"""

from __future__ import annotations

import importlib
import sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from typing import Any, Protocol

from ..values import READERS, is_bare, scalar
from . import library_values

# Subclasses come before their bases.
_CONTAINERS: dict[str, Any] = {
    kind.__name__: kind for kind in (list, Counter, OrderedDict, defaultdict, dict, set, deque, bytearray)
}
_SCALAR_TAGS = ("$int", "$float", "$bytes")


class Side(Protocol):
    """What differs between the script's process and the solution's."""

    def copies(self, value: Any) -> bool:
        """Whether an instance crosses as a copy of its attributes."""

    def new_instance(self, name: str) -> Any: ...

    def export(self, value: Any) -> Any:
        """The form of a value that stays where it is."""

    def is_exported(self, value: Any) -> bool: ...

    def resolve(self, tag: str, payload: Any) -> Any:
        """Reads what the other side's `export` gave."""


class Graph:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._nodes: list[tuple[str, Any]] = []
        self._numbers: dict[int, int] = {}
        self._known: list[str] = []

    def pack(self, value: Any) -> list[Any]:
        root, changed = self._write(value), []
        for number, (kind, node) in enumerate(self._nodes):
            content = self._content(kind, node)
            if number >= len(self._known) or self._known[number] != repr(content):
                changed.append([number, kind, content])
        return [root, changed]

    def unpack(self, packed: list[Any]) -> Any:
        root, changed = packed
        for number, kind, content in changed:
            if number == len(self._nodes):
                self._add(kind, self._create(kind, content))
                self._known += [""] * (number - len(self._known)) + [repr(content)]
        # Inner nodes first, since an instance may be hashed by its attributes.
        for number, _, content in reversed(changed):
            kind, node = self._nodes[number]
            self._fill(kind, node, content)
        return self._read(root)

    def _add(self, kind: str, node: Any) -> None:
        self._numbers[id(node)] = len(self._nodes)
        self._nodes.append((kind, node))

    def _write_all(self, items: list[Any]) -> list[Any]:
        return items if is_bare(items) else [self._write(item) for item in items]

    def _write(self, value: Any) -> Any:
        if id(value) in self._numbers:
            return {"$node": self._numbers[id(value)]}
        plain, kind = scalar(value), type(value)
        if plain is not NotImplemented:
            return plain
        if self._side.is_exported(value):
            return self._side.export(value)
        if issubclass(kind, tuple):
            items = self._write_all(list(tuple.__iter__(value)))
            fields = getattr(kind, "_fields", None)
            return {"$record": [kind.__name__, list(fields), items]} if fields else {"$tuple": items}
        if issubclass(kind, frozenset):
            return {"$frozenset": self._write_all(list(frozenset.__iter__(value)))}
        name = library_values.name_of(kind)
        if name in library_values.PARTS:
            return {"$library": [name, self._write_all(list(library_values.PARTS[name](value)))]}
        node_kind = next((name for name, base in _CONTAINERS.items() if issubclass(kind, base)), None)
        if "numpy" in sys.modules and issubclass(kind, sys.modules["numpy"].ndarray):
            node_kind = "ndarray"
        if node_kind is None and not self._side.copies(value):
            return self._side.export(value)
        self._add(node_kind or f"class {kind.__name__}", value)
        return {"$node": len(self._nodes) - 1}

    def _content(self, kind: str, node: Any) -> list[Any]:
        if kind == "ndarray":
            array = sys.modules["numpy"].asarray(node)
            return [array.dtype.str, list(array.shape), self._write_all(array.ravel().tolist())]
        base = _CONTAINERS.get(kind)
        if base is None or issubclass(base, dict):
            pairs = (OrderedDict if base is OrderedDict else dict).items(node if base else vars(node))
            factory = [node.default_factory] if base is defaultdict else []
            return self._write_all([part for pair in pairs for part in pair] + factory)
        return self._write_all(list(base.__iter__(node)))

    def _create(self, kind: str, content: list[Any]) -> Any:
        if kind == "ndarray":
            return importlib.import_module("numpy").zeros(content[1], str(content[0]))
        return _CONTAINERS[kind]() if kind in _CONTAINERS else self._side.new_instance(kind.removeprefix("class "))

    def _fill(self, kind: str, node: Any, content: list[Any]) -> None:
        if kind == "ndarray":
            node.flat[:] = self._read_all(content[2])
            return
        items = self._read_all(content)
        target = node if kind in _CONTAINERS else vars(node)
        target.clear()
        if kind == "defaultdict":
            node.default_factory = items.pop()
        if isinstance(target, dict):
            for key, item in zip(items[::2], items[1::2]):
                target[key] = item
        else:
            (target.update if kind == "set" else target.extend)(items)

    def _read_all(self, items: list[Any]) -> list[Any]:
        return [self._read(item) if type(item) is dict else item for item in items]

    def _read(self, written: Any) -> Any:
        if type(written) is not dict:
            return written
        ((tag, payload),) = written.items()
        if tag == "$node":
            return self._nodes[payload][1]
        if tag in _SCALAR_TAGS:
            return READERS[tag](payload)
        if tag in ("$tuple", "$frozenset", "$complex"):
            return READERS[tag](self._read_all(payload))
        if tag == "$record":
            return namedtuple(payload[0], payload[1], rename=True)(*self._read_all(payload[2]))
        if tag == "$library":
            return library_values.rebuild(payload[0], self._read_all(payload[1]))
        return self._side.resolve(tag, payload)
