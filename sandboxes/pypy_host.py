"""Runs one stdio test of `solution.py` under PyPy, as the only turn of its process: see `jail/turns.py`."""

import builtins
import os
import random
import sys
from types import ModuleType

from python.bytecode import Bytecode

_LINK = 5
_FILENAME = "solution.py"
_RECURSION_LIMIT = 120_000


def main() -> None:
    seed = int(sys.argv[1])
    sys.argv = [_FILENAME, *sys.argv[2:]]
    os.write(_LINK, b"\0")
    os.read(_LINK, 1)
    with open(_FILENAME, encoding="utf-8-sig") as file:
        source = file.read()
    try:
        code = compile(source, _FILENAME, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError) as error:
        sys.exit(f"does not compile: {type(error).__name__}: {error}")
    bytecode = Bytecode(code)
    bound = bytecode.operands("STORE_NAME", "STORE_GLOBAL") | {*vars(builtins), "__file__"}
    unbound = bytecode.globals_read() - bound
    if unbound:
        # The imports that models leave out. Loading them is slow, so most programs are spared it.
        from python import prelude

        vars(builtins).update(prelude.resolve(unbound & prelude.NAMES))
    sys.path[0] = os.getcwd()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    getattr(sys, "set_int_max_str_digits", lambda _: None)(0)
    random.seed(seed)
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = _FILENAME
    exec(code, vars(module))


if __name__ == "__main__":
    main()
