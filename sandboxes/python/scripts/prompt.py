"""The helpers that a problem's prompt defines. A script gets these, never the solution's copies of them."""

from __future__ import annotations

import ast
from functools import cached_property
from types import CodeType

_PUNCTUATION = str.maketrans("(),:.", "     ")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_KEPT = (*_DEFINITIONS, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)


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


class Prompt:
    def __init__(self, text: str, entry_point: str | None) -> None:
        self._text, self._entry_point = text, entry_point

    def may_define(self, names: set[str]) -> bool:
        """Errs towards yes. Most scripts need nothing of the prompt, and parsing it costs more than they do."""
        # What a module binds is named on a line that is not indented, or inside the brackets of an import.
        lines = (
            line for line in self._text.replace("(\n", "(").replace(",\n", ",").split("\n") if line[:1].isidentifier()
        )
        heads = " ".join(line if "import" in line else line.partition("=")[0].partition("(")[0] for line in lines)
        words = heads.translate(_PUNCTUATION).split()
        return "*" in words or any(word in names and word != self._entry_point for word in words)

    @cached_property
    def helpers(self) -> list[CodeType]:
        """One piece for each statement, so that one that fails does not cost the rest."""
        pieces = []
        for statement in _parse(self._text):
            if isinstance(statement, _KEPT) and not _is_left_to_the_solution(statement, self._entry_point):
                try:
                    pieces.append(compile(ast.Module([statement], []), "prompt.py", "exec", dont_inherit=True))
                except SyntaxError:
                    continue
        return pieces
