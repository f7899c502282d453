"""The imports that models leave out, supplied only where a program uses the name."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Iterable
from importlib.machinery import PathFinder
from typing import Any

from . import nodes

if not PathFinder.find_spec("sortedcontainers"):
    from . import sorted_containers

    sys.modules["sortedcontainers"] = sorted_containers

# As with `from ... import *` in this order: a later module wins a name. Builtins win over all.
_STARRED = ["string", "re", "collections", "heapq", "bisect", "copy", "math", "random", "itertools", "functools"]
_STARRED += ["operator", "typing"]
_MODULES = [*_STARRED, "sys", "os", "io", "json", "time", "array", "cmath", "datetime", "decimal", "fractions"]
_MODULES += ["statistics", "threading", "queue", "dataclasses", "enum", "hashlib", "numpy", "unittest", "pytest"]
# Slow to import, so only their best-known names.
_ON_DEMAND = {
    "sys": "stdin stdout stderr maxsize setrecursionlimit",
    "collections": "Counter OrderedDict ChainMap",
    "io": "StringIO BytesIO",
    "datetime": "date timedelta",
    "decimal": "Decimal getcontext",
    "fractions": "Fraction",
    "statistics": "mean median mode stdev variance",
    "dataclasses": "dataclass",
    "queue": "Queue PriorityQueue",
    "enum": "Enum",
    nodes.__name__: "ListNode TreeNode",
    "sortedcontainers": "SortedList SortedDict SortedSet",
}


def _build_table() -> dict[str, tuple[str, str]]:
    table = {}
    for name in _STARRED:
        module = __import__(name)
        for member in getattr(module, "__all__", None) or dir(module):
            if not member.startswith("_") and member not in dir(builtins):
                table[member] = (name, member)
    table.update({member: (name, member) for name, members in _ON_DEMAND.items() for member in members.split()})
    # `bisect(...)` and `bisect.bisect(...)` are both common; the module is what LiveCodeBench gives.
    table.update({name: (name, "") for name in _MODULES}, np=("numpy", ""))
    return table


SOURCES = _build_table()
NAMES = frozenset(SOURCES)


def resolve(names: Iterable[str]) -> dict[str, Any]:
    found = {}
    for name in names:
        module, member = SOURCES[name]
        try:
            source = sys.modules.get(module) or __import__(module)
        except ImportError:
            continue
        found[name] = getattr(source, member) if member else source
    return found
