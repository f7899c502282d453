"""Fuel and coverage, by rewriting a program's syntax tree."""

from __future__ import annotations

import ast
import builtins
import sys
from itertools import chain, repeat
from operator import length_hint
from types import CodeType
from typing import Any, NoReturn

from .interpreter import SAMPLE, rehearse

_STEP, _HITS, _HIT = "__step__", "__hits__", "__hit__"
_AT: dict[str, Any] = {"lineno": 1, "col_offset": 0, "end_lineno": 1, "end_col_offset": 0}
_LOAD = ast.Load()
# Once, twice, three times, up to 7, 15, 31, 127, and more.
_BUCKETS = [0, 0, 1, 2] + [3] * 4 + [4] * 8 + [5] * 16 + [6] * 96
_STEPPED = (ast.For, ast.AsyncFor, ast.While, ast.FunctionDef, ast.AsyncFunctionDef)
_BLOCKS = ("body", "orelse", "finalbody")
_LEAVES = (ast.Name, ast.Constant)


class OutOfFuel(BaseException):
    """Every later step raises it again, so no handler can keep a loop going."""


def _call(name: str, *args: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, _LOAD, **_AT), list(args), [], **_AT)


def _after(first: ast.expr, value: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.And(), [first, value], **_AT)


class Probe:
    def __init__(self, options: dict[str, Any]) -> None:
        self._fuel: int = min(int(options.get("fuel", sys.maxsize - 1)), sys.maxsize - 1)
        self._coverage: bool = options.get("coverage", False)
        self._lines: list[list[int]] | None = [] if options.get("lines") else None
        self._branches = 0
        self._hits: list[int] = []
        self._tank = repeat(True, 0)
        self._dry: Any = iter(self._run_dry, None)
        self._ran_dry = False
        self._loading: tuple[int, list[int]] | None = None

    def compile(self, source: str, filename: str) -> CodeType:
        tree: Any = compile(source, filename, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        if self._lines is not None:
            self._lines = self._mark_statements(tree, source)
        pending: list[Any] = [tree]
        for node in pending:
            for field in node._fields:
                child = getattr(node, field, None)
                for item in child if type(child) is list else (child,):
                    if isinstance(item, ast.AST) and item._fields and type(item) not in _LEAVES:
                        pending.append(item)
            if self._coverage:
                self._mark_branches(node)
            self._add_step(node)
        vars(builtins)[_HIT] = self._hit
        code: CodeType = compile(tree, filename, "exec", dont_inherit=True)
        return code

    def _add_step(self, node: Any) -> None:
        if isinstance(node, _STEPPED):
            _prepend(node.body, ast.Expr(_call(_STEP), **_AT))
        elif type(node) is ast.comprehension:
            node.ifs.insert(0, _call(_STEP))
        elif type(node) is ast.Lambda:
            node.body = _after(_call(_STEP), node.body)

    def _mark_branches(self, node: Any) -> None:
        kind = type(node)
        if kind is ast.IfExp:
            node.body, node.orelse = _after(self._marker(), node.body), _after(self._marker(), node.orelse)
        elif kind is ast.BoolOp:
            node.values[1:] = [_after(self._marker(), value) for value in node.values[1:]]
        elif kind is ast.comprehension:
            node.ifs.append(self._marker())
        elif kind in (ast.If, ast.For, ast.While):
            self._mark_block(node.body)
            self._mark_block(node.orelse)
        elif kind in (ast.FunctionDef, ast.ExceptHandler) or kind.__name__ == "match_case":
            self._mark_block(node.body)

    def _new_branch(self) -> ast.expr:
        self._branches += 1
        return ast.Constant(self._branches - 1, **_AT)

    def _marker(self) -> ast.expr:
        return _call(_HIT, self._new_branch())

    def _mark_block(self, body: list[ast.stmt]) -> None:
        _prepend(body, self._count())

    def _count(self) -> ast.stmt:
        counter = ast.Subscript(ast.Name(_HITS, _LOAD, **_AT), self._new_branch(), ast.Store(), **_AT)
        return ast.AugAssign(counter, ast.Add(), ast.Constant(1, **_AT), **_AT)

    def _mark_statements(self, tree: ast.AST, source: str) -> list[list[int]]:
        """Counts each statement, and gives its lines: all since the statement before, so `else:` goes with its body."""
        blocks = [getattr(node, field, None) for node in ast.walk(tree) for field in _BLOCKS]
        placed = [(statement, block) for block in blocks if type(block) is list for statement in block]
        placed.sort(key=lambda pair: (pair[0].lineno, pair[0].col_offset))
        for _, block in placed:
            block.clear()
        is_code = [line.strip()[:1] not in ("", "#") for line in source.split("\n")]
        owned, done = [], 0
        for statement, block in placed:
            end = min(max(done, _last_own_line(statement)), len(is_code))
            owned.append([line + 1 for line in range(done, end) if is_code[line]])
            done = end
            if _must_lead(statement):
                block.insert(sum(map(_must_lead, block)), statement)
                block.append(self._count())
            else:
                block += [self._count(), statement]
        return owned

    def _hit(self, branch: int) -> bool:
        self._hits[branch] += 1
        return True

    def _run_dry(self) -> NoReturn:
        self._ran_dry = True
        raise OutOfFuel

    def start(self) -> None:
        steps, hits = self._loading or (0, [0] * self._branches)
        self._tank = repeat(True, self._fuel - steps)
        self._ran_dry = False
        vars(builtins)[_STEP] = chain(self._tank, self._dry).__next__
        vars(builtins)[_HITS] = self._hits = hits.copy()

    def keep_loading(self) -> None:
        """Charges every later case for the loading of a module that it reuses."""
        self._loading = (self._fuel - length_hint(self._tank), self._hits.copy())

    def finish(self, outcome: dict[str, Any]) -> None:
        outcome["steps"] = self._fuel - length_hint(self._tank)
        if self._ran_dry:
            outcome.pop("value", None)
            outcome.update(status="time_limit", error=f"more than {self._fuel} steps")
        if self._lines is not None:
            outcome["coverage"] = [line for lines, count in zip(self._lines, self._hits) if count for line in lines]
        elif self._coverage:
            counts = enumerate(self._hits)
            outcome["coverage"] = [8 * at + (_BUCKETS[n] if n < 128 else 7) for at, n in counts if n]


def _last_own_line(statement: Any) -> int:
    """Of a compound statement, the last line of its head."""
    if not hasattr(statement, "body") and not hasattr(statement, "cases"):
        return int(statement.end_lineno)
    heads = [getattr(statement, field, None) for field in ("test", "iter", "subject", "returns")]
    return int(max([statement.lineno, *(head.end_lineno for head in heads if head)]))


def _must_lead(statement: ast.stmt) -> bool:
    """Docstrings and future imports lose their meaning after any other statement."""
    if type(statement) is ast.ImportFrom:
        return statement.module == "__future__"
    return type(statement) is ast.Expr and type(statement.value) is ast.Constant


def _prepend(body: list[ast.stmt], statement: ast.stmt) -> None:
    has_docstring = bool(body) and type(body[0]) is ast.Expr and type(body[0].value) is ast.Constant
    body.insert(int(has_docstring), statement)


rehearse(lambda: Probe({"coverage": True}).compile(SAMPLE, "sample.py"))
