"""How a script uses its names. That settles whose a name is, when the solution and a library both have it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from . import BUILTINS
from .rewrite import blocks_of, bound_by, last_name

globals()["__builtins__"] = BUILTINS

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_names_answers = re.compile("exp|res|ans|out|case|test|want|truth|ref|correct|secret|target|sol|gold|key", re.I).search


class Use(NamedTuple):
    """One statement, without its blocks."""

    statement: Any
    nodes: list[Any]
    reads: set[str]
    # It lies under an `if` or an `except`, where a script notes a failure.
    is_conditional: bool

    @property
    def checks(self) -> bool:
        return type(self.statement) is ast.Assert or any(last_name(it).startswith("assert") for it in self.nodes)


def _reads(nodes: Any) -> set[str]:
    return {it.id for it in nodes if type(it) is ast.Name and type(it.ctx) is ast.Load}


def _uses(body: list[Any], is_conditional: bool) -> Iterator[Use]:
    for statement in body:
        heads = [it for it in ast.iter_child_nodes(statement) if not isinstance(it, (ast.stmt, ast.ExceptHandler))]
        nodes = [node for head in heads for node in ast.walk(head)]
        yield Use(statement, nodes, _reads(nodes), is_conditional)
        branches = type(statement) is ast.Try or (type(statement) is ast.If and "__name__" not in _reads(nodes))
        for block in blocks_of(statement):
            yield from _uses(block, is_conditional or branches)


def module_names(body: list[Any], in_function: bool = False) -> dict[str, Any]:
    """The names that the script binds at module level, each with a statement that binds it."""
    found: dict[str, Any] = {}
    for statement in body:
        own = set() if in_function else bound_by(statement)
        found.update(dict.fromkeys(statement.names if type(statement) is ast.Global else own, statement))
        for block in blocks_of(statement):
            found.update(module_names(block, in_function or type(statement) in (*_FUNCTIONS, ast.ClassDef)))
    return found


class Uses:
    """Few scripts raise any of these questions, so the script is read only when one is asked."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _all(self) -> list[Use]:
        return list(_uses(ast.parse(self._source).body, False))

    def _of(self, name: str) -> list[Use]:
        return [use for use in self._all if name in use.reads]

    def _judging(self, name: str, callees: set[str]) -> list[Use]:
        """The uses of a name other than those that only build a constant argument for one of `callees`."""
        found = []
        for use in self._of(name):
            calls = [it for it in use.nodes if type(it) is ast.Call and last_name(it) in callees]
            arguments = [list(ast.walk(arg)) for call in calls for arg in (*call.args, *call.keywords)]
            given = {id(it) for nodes in arguments if _reads(nodes) <= {name, *BUILTINS} for it in nodes}
            if any(type(it) is ast.Name and it.id == name and id(it) not in given for it in use.nodes):
                found.append(use)
        return found

    def _fed_by(self, names: set[str]) -> set[str]:
        """These names, and the variables that get their values from them."""
        fed = set(names)
        for use in self._all * 2:
            if not use.reads.isdisjoint(fed):
                fed |= bound_by(use.statement)
        return fed

    def meets(self, name: str, others: set[str]) -> bool:
        """Whether some statement brings together what comes from this name and what comes from the others."""
        # A function's parameters may be given anything.
        parameters = {it.arg for use in self._all for it in use.nodes if type(it) is ast.arg} - {"self"}
        own, theirs = self._fed_by({name}), self._fed_by(others | parameters)
        return any(use.reads & own and use.reads & theirs for use in self._all)

    def never_judges(self, builtin: str, solution_names: set[str]) -> bool:
        """Whether the script only tests this name, and never passes an answer or an expected value through it."""
        theirs = solution_names - BUILTINS.keys()
        judging = self._judging(builtin, theirs)
        assigned = {name for use in self._all if type(use.statement) is ast.Assign for name in bound_by(use.statement)}
        harmless = (assigned - self._fed_by(theirs)) | {"self", *BUILTINS}
        results = {name for use in judging for name in bound_by(use.statement)}
        uses = judging + [use for name in self._fed_by(results) for use in self._of(name)]
        is_tested = all((it.checks or type(it.statement) is ast.Assign) and it.reads <= harmless for it in uses)
        return is_tested and bool(self._of(builtin))

    def only_checks(self, name: str, entry_names: set[str]) -> bool:
        """Whether the name is used only to check the entry point, as `permutations` might be."""
        beside_entry = all(not use.reads.isdisjoint(entry_names) for use in self._of(name))
        return beside_entry and bool(self._judging(name, entry_names))

    def only_as_module(self, name: str, module: Any) -> bool:
        nodes = [node for use in self._of(name) for node in use.nodes]
        members = [it.attr for it in nodes if type(it) is ast.Attribute and getattr(it.value, "id", "") == name]
        mentions = sum(type(it) is ast.Name and it.id == name for it in nodes)
        return len(members) == mentions and all(hasattr(module, member) for member in members)

    def may_share(self, name: str, statement: Any, entry_names: set[str]) -> bool:
        """Whether the solution may see something that the script defines. It never sees what could be an answer."""
        if type(statement) in (ast.Import, ast.ImportFrom):
            return True
        if type(statement) in (*_FUNCTIONS, ast.ClassDef):
            inside = list(_uses(statement.body, False))
            if name.lower().startswith("test") or any(it.checks or it.reads & entry_names for it in inside):
                return False
            return type(statement) is ast.ClassDef or not any(_takes_result(use, name) for use in self._of(name))
        mentions = [use for use in self._all if name in use.reads or name in bound_by(use.statement)]
        if any(use.is_conditional or type(use.statement) is ast.AugAssign for use in mentions):
            return False
        # A solution would have to guess a variable's name, and can learn only the names that many scripts share.
        is_table = name.isupper() or (type(statement) is ast.Assign and type(statement.value) is ast.Dict)
        if is_table and not _names_answers(name):
            return True
        return all(use.reads <= {name, "self", *BUILTINS} for use in self._of(name))


def _takes_result(use: Use, name: str) -> bool:
    """Whether a function's result is used as a value. That makes it a reference, and not an API for the solution."""
    whole = getattr(use.statement, "test", use.statement.value if type(use.statement) is ast.Expr else None)
    claims: list[Any] = whole.values if type(whole) is ast.BoolOp else [whole]
    claims = [it.operand if type(it) is ast.UnaryOp else it for it in claims]
    return any(type(it) is ast.Call and getattr(it.func, "id", "") == name and it not in claims for it in use.nodes)
