"""What compiled code mentions. Reading bytecode costs a tenth of walking a syntax tree."""

from __future__ import annotations

from opcode import opmap
from types import CodeType

_EXTENDED = opmap["EXTENDED_ARG"]
# These keep flags in the low bits of their argument, from the version given.
_SHIFTS = {"LOAD_GLOBAL": "RESUME" in opmap, "LOAD_ATTR": "END_FOR" in opmap}


class Bytecode:
    def __init__(self, code: CodeType) -> None:
        self.blocks = [code]
        self.names: set[str] = set()
        for block in self.blocks:
            self.names.update(block.co_names)
            self.blocks += [constant for constant in block.co_consts if type(constant) is CodeType]
        self._instructions = [block.co_code for block in self.blocks]
        self._operations = [instructions[::2] for instructions in self._instructions]

    def operands(self, *operations: str, top_level: bool = False) -> set[str]:
        """The names that these operations are applied to."""
        found, blocks = set(), self.blocks[:1] if top_level else self.blocks
        for operation in operations:
            number, shift = opmap.get(operation, 256), _SHIFTS.get(operation, 0)
            if number > 255:
                continue
            for block, instructions, numbers in zip(blocks, self._instructions, self._operations):
                at = numbers.find(number)
                while at >= 0:
                    high = instructions[2 * at - 1] if at and numbers[at - 1] == _EXTENDED else 0
                    found.add(block.co_names[(high << 8 | instructions[2 * at + 1]) >> shift])
                    at = numbers.find(number, at + 1)
        return found

    def globals_written(self) -> set[str]:
        """A class body stores by name too, but its names hide nothing from its methods."""
        return self.operands("STORE_GLOBAL") | self.operands("STORE_NAME", top_level=True)

    def globals_read(self) -> set[str]:
        return self.operands("LOAD_GLOBAL", "LOAD_NAME")
