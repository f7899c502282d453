"""Puts the runner's hooks into a script's syntax tree. They are names among the script's builtins."""

from __future__ import annotations

import ast
from typing import Any

from . import BUILTINS

globals()["__builtins__"] = BUILTINS

_EXITS = frozenset({"exit", "quit", "_exit"})
_SKIPS = frozenset({"skip", "skipTest", "xfail", "importorskip"})
_ENDING_ERRORS = frozenset({"SystemExit", "SkipTest"})
ENDING_WORDS = _EXITS | _SKIPS | _ENDING_ERRORS | {"main"}
# Parts of the names of functions that compare their arguments, or the object that they are called on.
_COMPARES = ("assert", "equal", "close", "startswith", "endswith", "issubset", "issuperset")
_ALSO_COMPARE = frozenset({"eq", "ne", "count", "index", "approx", "contains", "dist"})
_OF_MOCKS = tuple(f"assert_{it}" for it in ("called", "any_", "has_", "not_called", "awaited", "not_awaited"))
_SEARCHES = {"assertIn": (1,), "assertCountEqual": (0, 1)}
_LEAVES = (ast.Name, ast.Constant)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LOAD = ast.Load()


def _at(node: Any) -> dict[str, Any]:
    return {name: getattr(node, name) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")}


def _hook(name: str, place: Any, *args: Any) -> Any:
    at = _at(place)
    given = [arg if isinstance(arg, ast.AST) else ast.Constant(arg, **at) for arg in args]
    return ast.Call(ast.Name(name, _LOAD, **at), given, [], **at)  # type: ignore[arg-type,unused-ignore]


def _statement(name: str, place: Any, *args: Any) -> ast.stmt:
    return ast.Expr(_hook(name, place, *args), **_at(place))


def last_name(node: Any) -> str:
    """`c` for each of `c`, `a.b.c` and `a.c()`."""
    node = node.func if type(node) is ast.Call else node
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _nodes(tree: ast.AST) -> list[Any]:
    """`ast.walk` less the leaves, of which a script's data has many."""
    found: list[Any] = [tree]
    for node in found:
        for field in node._fields:
            child = getattr(node, field, None)
            for item in child if type(child) is list else (child,):
                if type(item) not in _LEAVES and isinstance(item, ast.AST) and item._fields:
                    found.append(item)
    return found


def _vetted(node: Any, hook: str = "__vet__") -> Any:
    return node if type(node) in (ast.Constant, ast.Starred) else _hook(hook, node, node)


def _watch_call(node: Any) -> None:
    name = last_name(node)
    if name in _ALSO_COMPARE or any(part in name.lower() for part in _COMPARES):
        searched = _SEARCHES.get(name, ())
        for at, argument in enumerate(node.args):
            node.args[at] = _vetted(argument, "__vet_searched__" if at in searched else "__vet__")
        for keyword in node.keywords:
            keyword.value = _vetted(keyword.value)
        if type(node.func) is ast.Attribute and getattr(node.func.value, "id", "") != "self":
            node.func.value = _vetted(node.func.value, "__vet_mock__" if name.startswith(_OF_MOCKS) else "__vet__")
    elif name in ("map", "filter") and type(node.func) is ast.Name and node.args:
        node.args[0] = _vetted(node.args[0], "__unstoppable__")


def _watch_operands(node: Any) -> None:
    if type(node) is ast.Compare and not all(type(op) in (ast.Is, ast.IsNot) for op in node.ops):
        searches = len(node.ops) == 1 and type(node.ops[0]) in (ast.In, ast.NotIn)
        node.left = _vetted(node.left)
        node.comparators = [_vetted(it, "__vet_searched__" if searches else "__vet__") for it in node.comparators]
    elif type(node) is ast.BinOp and type(node.op) is ast.Sub:
        node.left, node.right = _vetted(node.left), _vetted(node.right)
    elif type(node) is ast.Call:
        _watch_call(node)


def _mark_ending(node: Any) -> None:
    if type(node) is ast.Raise and last_name(node.exc) in _ENDING_ERRORS:
        node.exc = _vetted(node.exc, "__own_error__")
    elif type(node) is ast.Call:
        name, holder = last_name(node), last_name(getattr(node.func, "value", None))
        if name in _SKIPS or name == "main" or (name in _EXITS and holder in ("", "sys", "os")):
            node.func = _hook("__own_call__", node, node.func, name)


def _mark_doubles(node: Any) -> None:
    def marked(item: Any) -> Any:
        is_any = type(getattr(item, "ctx", None)) is ast.Load and last_name(item) == "ANY"
        is_approx = type(item) is ast.Call and last_name(item) == "approx"
        return _hook("__own_double__", item, item) if is_any or is_approx else item

    for field in node._fields if type(node).__name__ != "MatchValue" else ():
        child = getattr(node, field, None)
        if type(child) is list:
            child[:] = map(marked, child)
        elif isinstance(child, ast.expr):
            setattr(node, field, marked(child))


def add_guards(tree: ast.AST, endings: bool, operands: bool, calls: bool, doubles: bool) -> None:
    """Marks the script's own exits and skips, its comparisons, its calls and its own `ANY` and `approx`."""
    if not (endings or operands or calls):
        return
    nodes = _nodes(tree)
    for node in nodes if doubles else ():
        _mark_doubles(node)
    for node in nodes:
        if operands:
            _watch_operands(node)
        if endings:
            _mark_ending(node)
        if calls and type(node) is ast.Call:
            outer = _hook("__after_call__", node, ast.Call(node.func, node.args, node.keywords, **_at(node)))
            node.func, node.args, node.keywords = outer.func, outer.args, []


def patched_names(tree: ast.AST) -> set[str]:
    """The attributes that the script assigns, or replaces with `patch.multiple`."""
    names = set()
    for node in _nodes(tree):
        if type(node) is ast.Attribute and type(node.ctx) is not ast.Load:
            names.add(node.attr)
        elif type(node) is ast.Call and last_name(node) == "multiple":
            names.update(keyword.arg for keyword in node.keywords if keyword.arg)
    return names


def _as_check(statement: Any, name: str) -> ast.stmt:
    at = _at(statement)
    # A part of several lines has not passed until the last of them has.
    has_more = not name.endswith(f" {statement.lineno}")
    handler = ast.ExceptHandler(None, None, [_statement("__end_check__", statement)], **at)
    attempt = ast.Try([statement], [handler], [_statement("__leave__", statement, None, has_more)], [], **at)
    return ast.If(_hook("__enter__", statement, name), [attempt], [], **at)


def mark_checks(body: list[Any], parts: dict[int, str], depth: int = 0) -> None:
    """Records each listed line in its part. It lies in the module, or right inside one of its functions or `if`s."""
    for at, statement in enumerate(body):
        name = parts.get(statement.lineno)
        if type(statement) in _FUNCTIONS or (type(statement) is ast.If and not name):
            if depth < 2:
                mark_checks(statement.body, parts, depth + 1)
        elif name and type(statement) not in (ast.Assign, ast.Import, ast.ImportFrom, ast.Global):
            body[at] = _as_check(statement, name)


def mark_called_tests(body: list[Any], called: set[str], prefix: str = "") -> None:
    """A test that the script calls by itself is recorded then, and not run a second time."""
    for statement in body:
        if type(statement) is ast.ClassDef and statement.name.startswith("Test"):
            mark_called_tests(statement.body, called, f"{prefix}{statement.name}.")
        elif type(statement) is ast.If:
            mark_called_tests(statement.body, called, prefix)
        elif type(statement) in _FUNCTIONS and statement.name in called and statement.name.startswith("test"):
            statement.decorator_list.append(_hook("__as_test__", statement, prefix + statement.name))


def bound_by(statement: Any) -> set[str]:
    """The names that a statement binds by itself, without those of its blocks."""
    if type(statement) in (*_FUNCTIONS, ast.ClassDef):
        return {statement.name}
    if type(statement) in (ast.Import, ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    targets = [*getattr(statement, "targets", ()), getattr(statement, "target", None)]
    targets += [item.optional_vars for item in getattr(statement, "items", ())]
    nodes: list[Any] = [it for target in targets if target for it in ast.walk(target)]
    return {it.id for it in nodes if type(it) is ast.Name and type(it.ctx) is ast.Store}


def blocks_of(statement: Any) -> list[list[Any]]:
    holders = [statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    return [getattr(it, field) for it in holders for field in ("body", "orelse", "finalbody") if hasattr(it, field)]


def mark_shared(body: list[Any], names: set[str]) -> None:
    """Hands each of these names to the solution, whenever the script has bound it."""
    marked = []
    for statement in body:
        for block in blocks_of(statement):
            mark_shared(block, names)
        hooks = [_statement("__share__", statement, name) for name in sorted(bound_by(statement) & names)]
        if type(statement) in (ast.For, ast.With):
            statement.body[:0], hooks = hooks, []
        marked += [statement, *hooks]
    body[:] = marked
