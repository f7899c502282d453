"""How closely a solution has to be watched. This never decides a verdict: it only spares simple code the cost."""

from __future__ import annotations

from ...program import Program
from .. import BUILTINS

globals()["__builtins__"] = BUILTINS

_TEST_LIBRARIES = frozenset({"unittest", "pytest", "doctest"})
# Ways to a new type, to an object that wraps another, or to the end of an iteration.
_CAN_DECEIVE = frozenset({"type", "__module__", "__class__", "namedtuple", "make_dataclass", "StopIteration", "next"})


class Reach:
    def __init__(self, program: Program) -> None:
        bytecode = program.bytecode
        # It can get at objects that it does not name.
        self.is_reflective = (
            not program.sharing.possible or "eval" in bytecode.names or not bytecode.names.isdisjoint(_TEST_LIBRARIES)
        )
        self.stored = bytecode.operands("STORE_ATTR", "DELETE_ATTR")
        self.can_patch = self.is_reflective or bool(self.stored)
        self.is_watched = self.can_patch or not bytecode.names.isdisjoint(_CAN_DECEIVE)
