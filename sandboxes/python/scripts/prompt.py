"""The helpers that a problem's prompt defines. A script gets these, never the solution's copies of them."""

from __future__ import annotations

import ast
from types import CodeType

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


def compile_helpers(prompt: str, entry_point: str | None) -> list[CodeType]:
    """One piece for each statement, so that one that fails does not cost the rest."""
    pieces = []
    for statement in _parse(prompt):
        if isinstance(statement, _KEPT) and not _is_left_to_the_solution(statement, entry_point):
            try:
                pieces.append(compile(ast.Module([statement], []), "prompt.py", "exec", dont_inherit=True))
            except SyntaxError:
                continue
    return pieces
