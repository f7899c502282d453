"""The helpers that a problem's prompt defines. A script gets these, not what the solution has made of them."""

from __future__ import annotations

import ast
from types import FunctionType
from typing import Any

from . import BUILTINS
from .guard.owners import function_code

globals()["__builtins__"] = BUILTINS

_PUNCTUATION = str.maketrans("(),:.", "     ")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_KEPT = (*_DEFINITIONS, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)

# Solutions add these to a given class, to sort its objects or to print them.
_HARMLESS_ADDITIONS = frozenset("__lt__ __le__ __gt__ __ge__ __repr__ __str__".split())


def _parse(prompt: str) -> list[ast.stmt]:
    # A prompt often ends with a bare signature.
    for ending in ("", "\n" + " " * 16 + "pass"):
        try:
            return ast.parse(prompt.rstrip() + ending).body
        except (SyntaxError, ValueError):
            continue
    return []


def _is_filler(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise):
        return "NotImplementedError" in ast.dump(statement)
    return isinstance(statement, ast.Pass) or (
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    )


def _is_left_to_the_solution(statement: ast.stmt, entry_point: str | None) -> bool:
    if not isinstance(statement, _DEFINITIONS):
        return False
    if statement.name in (entry_point, "Solution") or all(map(_is_filler, statement.body)):
        return True
    return isinstance(statement, ast.ClassDef) and any(_is_left_to_the_solution(m, None) for m in statement.body)


def _may_define(prompt: str, words: set[str], entry_point: str | None) -> bool:
    """Errs towards yes. Most scripts need nothing of the prompt, and parsing it costs more than they do."""
    # What a module binds is named on a line that is not indented, or inside the brackets of an import.
    lines = (line for line in prompt.replace("(\n", "(").replace(",\n", ",").split("\n") if line[:1].isidentifier())
    heads = " ".join(line if "import" in line else line.partition("=")[0].partition("(")[0] for line in lines)
    names = set(heads.translate(_PUNCTUATION).split()) - {"def", "class", "from", "import", "as", entry_point}
    return "*" in names or "eval" in words or not names.isdisjoint(words)


def helpers_of(prompt: str, words: set[str], entry_point: str | None) -> list[ast.stmt]:
    """The statements of the prompt that a script with these words may need."""
    if not _may_define(prompt, words, entry_point):
        return []
    return [it for it in _parse(prompt) if isinstance(it, _KEPT) and not _is_left_to_the_solution(it, entry_point)]


def _text_of(member: Any) -> Any:
    if type(member) is not FunctionType:
        return member if type(member) in (int, float, str, tuple) else type(member)
    return function_code(member).co_names, function_code(member).co_code, member.__defaults__


def is_unchanged(own: Any, theirs: Any) -> bool:
    """Whether the solution's copy of a class or a container is still the prompt's. Then the two share that one.

    `isinstance`, `except` and changes in place would otherwise tell the copies apart.
    """
    if type(own) in (list, dict, set):
        return type(theirs) is type(own) and repr(own) == repr(theirs)
    if not isinstance(own, type) or type(theirs) is not type(own) or len(own.__mro__) != len(theirs.__mro__):
        return False
    names = {*vars(own), *vars(theirs)} - _HARMLESS_ADDITIONS - {"__module__", "__doc__", "__firstlineno__"}
    return all(_text_of(vars(own).get(name)) == _text_of(vars(theirs).get(name)) for name in names)
