"""Lets evolve treat a problem with nodes, a class or an in-place function as a function of plain values.

A linked list crosses as {"linked": [...]} and a binary tree as {"tree": [...]}, in level order. A task either makes one
call, or runs a given script and reports what it did. javascript/objects.cjs does the same for JavaScript.
"""

from __future__ import annotations

import typing
from typing import Any

from . import nodes

MOST_NODES = 300_000
SAMPLES: list[tuple[str, int, list[Any]]] = [("linked", 1, [5, 6, 7]), ("tree", 2, [5, 6, 7, None, 8])]

Helpers = dict[str, Any]


def _walk(root: Any, value: str, links: list[str], seen: set[int]) -> list[Any]:
    queue, values = [root], []
    for node in queue:
        if node is not None and (id(node) in seen or len(seen) > MOST_NODES):
            raise ValueError("the nodes are shared, or form a cycle")
        values.append(None if node is None else getattr(node, value))
        if node is not None:
            seen.add(id(node))
            queue.extend(getattr(node, link) for link in links)
    while values and values[-1] is None:
        values.pop()
    return values


def _plain(held: Any, helpers: Helpers, seen: set[int]) -> Any:
    """A copy in which each node is its values."""
    if isinstance(held, list):
        return [_plain(item, helpers, seen) for item in held]
    if isinstance(held, dict):
        return {key: _plain(item, helpers, seen) for key, item in held.items()}
    for kind, helper in helpers.items():
        if all(hasattr(held, field) for field in [helper["value"], *helper["links"]]):
            return {kind: _walk(held, helper["value"], helper["links"], seen)}
    return held


def _attempt(function: Any, *args: Any) -> Any:
    try:
        return function(*args)
    except Exception:
        return None


def _find_helpers(functions: dict[str, Any], helpers: Helpers) -> None:
    """A helper is known by what it does with small inputs."""
    for kind, width, sample in SAMPLES:
        for label, build in functions.items():
            node = _attempt(build, list(sample))
            fields = _attempt(vars, node) or {}
            links = [field for field, held in fields.items() if type(held) is type(node)]
            value = next((field for field, held in fields.items() if held == sample[0]), "")
            if len(links) != width or _attempt(_walk, node, value, links, set()) != sample:
                continue
            helpers[kind] = {"build": label, "value": value, "links": links}
            others = [sample, sample[:2], [*sample[:-1], 9]]
            for other, function in functions.items():
                if [_attempt(function, build(sample[:]), build(one[:])) for one in others] == [True, False, False]:
                    helpers[kind]["same"] = other
                if _attempt(function, build(sample[:])) == sample:
                    helpers[kind]["read"] = other


def _spying(function: Any, helpers: Helpers, log: list[Any], method: str = "") -> Any:
    import inspect

    def spy(*args: Any, **kwargs: Any) -> Any:
        bound = inspect.signature(function).bind(*args, **kwargs).arguments
        record = {"method": method, "parameters": list(bound), "before": _plain([*bound.values()], helpers, set())}
        log.append(record)
        result = function(*args, **kwargs)
        if not inspect.isclass(function):
            record["result"] = _plain(result, helpers, set())
            record["after"] = [_attempt(_plain, one, helpers, set()) for one in bound.values()]
            return result
        operations: list[Any] = []
        record["operations"] = operations
        members = {"__getattr__": lambda _, key: _spying(getattr(result, key), helpers, operations, key)}
        return type("Spy", (), members)()

    return spy


def _set_up(sources: list[str], own: dict[str, Any]) -> dict[str, Any]:
    names = {**vars(typing), **vars(nodes), **own}
    for source in sources:
        try:
            exec(source, names)
        except SyntaxError:
            # A prompt may end in a signature with no body.
            exec(source.rstrip() + " pass", names)
    return names


def _observe(task: dict[str, Any], name: str, entry: Any, own: dict[str, Any]) -> Any:
    """Runs a script, and returns its calls, its helpers, and the definitions that a new script needs."""
    import ast
    import inspect

    body = [node for node in ast.parse(task["script"]).body if getattr(node, "module", "") != "solution"]
    words = {node: {getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(node)} for node in body}
    kinds = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
    definitions = [node for node in body if isinstance(node, kinds) and not words[node] & {name, "candidate"}]
    preamble = "\n\n".join(ast.unparse(node) for node in definitions)
    names = _set_up([*task["setup"], preamble], own)
    helpers: Helpers = task["helpers"]
    used = {word: names.get(word) for word in sorted(set().union(*words.values()) - {name})}
    _find_helpers({word: held for word, held in used.items() if inspect.isfunction(held)}, helpers)
    calls: list[Any] = []
    spy = _spying(entry, helpers, calls)
    names.update({name: spy, "candidate": spy, "Solution": type("Solution", (), {name: staticmethod(spy)})})
    exec(compile(ast.Module(body, []), "script", "exec"), names)
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test") and not node.args.args:
            names[node.name]()
    return {"helpers": helpers, "preamble": preamble, "calls": calls}


class Adapter:
    """Lasts for a batch of cases, so that the tests' helpers are loaded once."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._names: dict[str, Any] | None = None

    def run(self, task: dict[str, Any], entry: Any, own: dict[str, Any]) -> Any:
        if "script" in task:
            return _observe(task, self._name, entry, own)
        helpers: Helpers = task["helpers"]
        args = self._built(task["args"], task) if helpers else task["args"]
        result = entry(*args)
        if "operations" in task:
            return [_plain(getattr(result, method)(*given), helpers, set()) for method, given in task["operations"]]
        return _plain(args[task["changed"]] if "changed" in task else result, helpers, set())

    def _built(self, held: Any, task: dict[str, Any]) -> Any:
        if isinstance(held, list):
            return [self._built(item, task) for item in held]
        if not isinstance(held, dict) or len(held) != 1 or next(iter(held)) not in task["helpers"]:
            return held
        ((kind, values),) = held.items()
        self._names = self._names or _set_up(task["setup"], {})
        return self._names[task["helpers"][kind]["build"]](values) if values else None
