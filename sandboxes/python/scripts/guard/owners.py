"""Tells whose code is whose. Names and file names can be forged, so this goes by the identity of objects."""

from __future__ import annotations

import sys
from types import CodeType, FrameType, FunctionType, ModuleType, TracebackType
from typing import Any

from .. import BUILTINS

globals()["__builtins__"] = BUILTINS

SOLUTION, SCRIPT, RUNNER, LIBRARY = "solution", "script", "runner", "library"

# `hiding` replaces these descriptors, and the originals live on only here.
frame_code = vars(FrameType)["f_code"].__get__
frame_globals = vars(FrameType)["f_globals"].__get__
function_code = vars(FunctionType)["__code__"].__get__
function_globals = vars(FunctionType)["__globals__"].__get__
get_frame = sys._getframe
# Unlike `id` this raises no audit event, and unlike `hash` it runs none of the object's code.
address = object.__hash__

_solution_code: dict[int, CodeType] = {}
_script_builtins: dict[int, object] = {}
_runner_globals: dict[int, ModuleType] = {}
# Every word of the running script. What a script names, it may use.
script_words: set[str] = set()


def is_armed() -> bool:
    return bool(_runner_globals)


def withdraw_runner() -> None:
    """Takes our own modules out of reach of `import`. The guard is armed from here on."""
    for name in [name for name in sys.modules if name.partition(".")[0] in ("python", "jail", "__main__")]:
        module = sys.modules.pop(name)
        _runner_globals[address(vars(module))] = module


def add_solution_code(code: CodeType) -> None:
    blocks = [code]
    for block in blocks:
        _solution_code[address(block)] = block
        blocks += [constant for constant in block.co_consts if type(constant) is CodeType]


def add_script(builtins: object, words: set[str]) -> None:
    """A script is known by its builtins, which `eval` and doctest pass on to the code that they run."""
    _script_builtins[address(builtins)] = builtins
    script_words.clear()
    script_words.update(words)


def _owner(code: CodeType, namespace: dict[str, Any]) -> str:
    if address(code) in _solution_code:
        return SOLUTION
    if address(namespace) in _runner_globals:
        return RUNNER
    return SCRIPT if address(dict.get(namespace, "__builtins__")) in _script_builtins else LIBRARY


def of_frame(frame: FrameType) -> str:
    return _owner(frame_code(frame), frame_globals(frame))


def of_function(function: FunctionType) -> str:
    return _owner(function_code(function), function_globals(function))


def in_traceback(trace: TracebackType | None) -> set[str]:
    found = set()
    while trace and SOLUTION not in found:
        found.add(of_frame(trace.tb_frame))
        trace = trace.tb_next
    return found


def behind(frame: FrameType | None) -> str:
    """On whose behalf a frame runs. A thread that shows nobody's code is taken for the solution's."""
    while frame:
        owner = of_frame(frame)
        if owner != LIBRARY:
            return owner
        frame = frame.f_back
    return SOLUTION


def solution_is_calling() -> bool:
    """Whether the function that asks was called on the solution's behalf."""
    return is_armed() and behind(get_frame(1).f_back) == SOLUTION
