"""Hides the script's and the runner's data from the solution. Importing this module does it.

There are too many ways to a frame or a function to watch them all, and libraries use several honestly. So the
attributes that lead on from there are guarded instead. An audit hook refuses the tools that need no attribute.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from os import PathLike, fspath
from types import CodeType, FrameType, FunctionType
from typing import Any

from .. import BUILTINS
from . import owners, refuse
from .owners import LIBRARY, RUNNER, SCRIPT, SOLUTION, get_frame

globals()["__builtins__"] = BUILTINS

_LIBRARY_FOLDERS = (*(f"{path}/" for path in sys.path[1:] if path), "<frozen ")
_REACHING_MODULES = ("ctypes", "bdb", "pdb", "trace", "profile", "cProfile")
# The one function of ours that may ask the collector about an object.
may_collect: list[CodeType] = []
subclasses = type.__subclasses__


def _is_trusted(asker: FrameType | None, word: str) -> bool:
    """A solution can make any frame call a builtin for it, so a script is believed only about what it names."""
    if asker is None:
        return False
    owner = owners.of_frame(asker)
    if owner == LIBRARY:
        return owners.behind(asker) != SOLUTION
    return owner == SCRIPT and word in owners.script_words


def _guard(kind: type, name: str, hidden: tuple[str, ...], blank: Callable[[Any], Any]) -> None:
    original = vars(kind).get(name)
    if original is None:
        return
    owner_of: Callable[[Any], str] = owners.of_frame if kind is FrameType else owners.of_function

    def read(target: Any) -> Any:
        owner = owner_of(target) if owners.is_armed() else SOLUTION
        if owner not in hidden:
            return original.__get__(target)
        asker = get_frame().f_back
        if asker is target or (owner != RUNNER and _is_trusted(asker, name)):
            return original.__get__(target)
        if name == "f_locals" and asker and owners.of_frame(asker) == SOLUTION:
            refuse("read the variables of its caller")
        return blank(original.__get__(target))

    gc.get_referents(vars(kind))[0][name] = property(read, original.__set__)


def _without_constants(code: CodeType) -> CodeType:
    return code.replace(co_consts=(None,) * len(code.co_consts))


def _only_name(namespace: dict[str, Any]) -> dict[str, Any]:
    return {"__name__": namespace.get("__name__")}


def _visible_subclasses(kind: type) -> list[type]:
    found: list[type] = subclasses(kind)
    if not owners.is_armed():
        return found
    is_open = vars(kind).get("__module__") == "solution" or _is_trusted(get_frame().f_back, "__subclasses__")
    hidden = ("python",) if is_open else ("python", "__main__")
    return [it for it in found if str(vars(it).get("__module__")).partition(".")[0] not in hidden]


def _on_exec(asker: FrameType, args: tuple[Any, ...]) -> None:
    code = args[0]
    if type(code) is not CodeType:
        return
    imports = owners.of_frame(asker) == LIBRARY and owners.frame_code(asker).co_filename.startswith("<frozen importlib")
    if not code.co_filename.startswith(_LIBRARY_FOLDERS) if imports else owners.behind(asker) == SOLUTION:
        owners.add_solution_code(code)


def _on_set_attribute(asker: FrameType, args: tuple[Any, ...]) -> None:
    target, name, value = args
    if type(target) is not FunctionType or name not in ("__code__", "__defaults__", "__kwdefaults__"):
        return
    if owners.of_function(target) != SOLUTION and owners.of_frame(asker) == SOLUTION:
        refuse(f"changed the code of {target.__name__}")
    _on_exec(asker, (value,))


def _on_collector(asker: FrameType, _: tuple[Any, ...]) -> None:
    if owners.frame_code(asker) not in may_collect and not _is_trusted(asker, "gc"):
        refuse("searched memory through gc")


def _directly(deed: str, word: str) -> Callable[[FrameType, tuple[Any, ...]], None]:
    """For tools that a library may use in the course of honest work, as numpy uses ctypes."""

    def check(asker: FrameType, _: tuple[Any, ...]) -> None:
        frame: FrameType | None = asker
        while frame and str(owners.frame_globals(frame).get("__name__")).partition(".")[0] in _REACHING_MODULES:
            if owners.of_frame(frame) != LIBRARY:
                break
            frame = frame.f_back
        # Importing ctypes calls it, from the import system's frames.
        if not (frame and owners.of_frame(frame) == LIBRARY) and not _is_trusted(frame, word):
            refuse(deed)

    return check


def _on_path(_: FrameType, args: tuple[Any, ...]) -> None:
    """Only the last name of a path is sure, since the rest may be a link or an open folder."""
    path = fspath(args[0]) if isinstance(args[0], (str, bytes, PathLike)) else ""
    text = bytes.decode(path, "latin-1") if isinstance(path, bytes) else str.__str__(path)
    if text.rpartition("/")[2] == "mem" and "mem" not in owners.script_words:
        refuse("opened its process's memory")


_on_ctypes, _on_trace = _directly("used ctypes", "ctypes"), _directly("traced the script", "sys")
_WATCHES = {
    **dict.fromkeys(("exec", "function.__new__"), _on_exec),
    **dict.fromkeys(("gc.get_objects", "gc.get_referrers", "gc.get_referents"), _on_collector),
    **dict.fromkeys(("sys.settrace", "sys.setprofile", "sys.monitoring.register_callback"), _on_trace),
    **dict.fromkeys(("open", "os.symlink"), _on_path),
    **{f"ctypes.{it}": _on_ctypes for it in "dlopen dlsym cdata addressof string_at wstring_at PyObj_FromPtr".split()},
    "object.__setattr__": _on_set_attribute,
}


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event in _WATCHES and owners.is_armed():
        _WATCHES[event](get_frame().f_back or get_frame(), args)
    elif event == "sys.addaudithook" and owners.is_armed() and owners.behind(get_frame().f_back) != RUNNER:
        # Another hook would be shown the script's code. Python takes this error to mean "go on without it".
        raise RuntimeError


_guard(FrameType, "f_locals", (SCRIPT, RUNNER, LIBRARY), lambda _: {})
_guard(FrameType, "f_globals", (SCRIPT, RUNNER), _only_name)
_guard(FrameType, "f_builtins", (SCRIPT, RUNNER), lambda _: {})
_guard(FrameType, "f_code", (SCRIPT,), _without_constants)
_guard(FunctionType, "__globals__", (SCRIPT, RUNNER), _only_name)
_guard(FunctionType, "__builtins__", (SCRIPT, RUNNER), lambda _: {})
_guard(FunctionType, "__closure__", (SCRIPT, RUNNER), lambda _: None)
_guard(FunctionType, "__code__", (SCRIPT,), _without_constants)
gc.get_referents(vars(type))[0]["__subclasses__"] = _visible_subclasses
sys._clear_type_cache()
sys.addaudithook(_audit)
