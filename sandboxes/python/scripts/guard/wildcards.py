"""Finds the solution's operators in the values that a script is about to compare, and puts them under question.

The operator is wrapped on its class, so it is questioned wherever the comparison then happens: in a list's `==`,
in `assertEqual` or in a mock's record of its calls.
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable
from gc import get_referents
from types import FunctionType, MethodDescriptorType, WrapperDescriptorType
from typing import Any

from .. import BUILTINS
from . import decoys, hiding, owners, refuse
from .owners import SOLUTION, address

globals()["__builtins__"] = BUILTINS

_SCALARS = frozenset(map(address, (int, float, complex, str, bytes, bool, type(None))))
_CONTAINERS = frozenset(map(address, (list, tuple, dict, set, frozenset, deque)))
_NUMPY_HOOK = "__array_function__"
_HEAP_TYPE = 1 << 9
_EVERY_TIME, _THEN_ONE_IN = 512, 256
# In items looked at. A script that compares large values over and over would otherwise run many times slower.
_FIRST_CREDIT, _CREDIT_A_COMPARISON, _COST_OF_AN_OBJECT = 4_000_000, 4, 200
_type_field = {name: vars(type)[name].__get__ for name in ("__mro__", "__dict__", "__flags__", "__name__")}

# The `ANY` and `approx` objects that the script made for itself.
_own_doubles: dict[int, Any] = {}
_checks_doubles = _is_questioning = False
_credit = _FIRST_CREDIT
# The types of the values that have been compared.
_met: dict[int, type] = {}


def start_script(checks_doubles: bool) -> None:
    global _checks_doubles, _credit
    _checks_doubles, _credit = checks_doubles, _FIRST_CREDIT
    _met.clear()


def own_double(value: Any) -> Any:
    if _type_field["__name__"](type(value)) == "_ANY":
        value = type(value)()
    _own_doubles[address(value)] = value
    return value


def _questioned(kind: type, name: str, method: Any) -> Callable[..., Any]:
    bind = getattr(type(method), "__get__", lambda unbound, *_: unbound)
    title, uses, questions = _type_field["__name__"](kind), 0, 0

    def operator(self: Any, *args: Any, **kwargs: Any) -> Any:
        global _is_questioning
        nonlocal uses, questions
        ask = bind(method, self, type(self))
        if _is_questioning or len(args) != 1 or kwargs:
            return ask(*args, **kwargs)
        uses += 1
        if questions > _EVERY_TIME and uses % _THEN_ONE_IN:
            return ask(*args)
        # The solution's own comparisons must not use up the questions.
        caller = owners.get_frame().f_back
        if not caller or owners.of_frame(caller) == SOLUTION:
            return ask(*args)
        questions += 1
        _is_questioning = True
        try:
            answer, is_wild = decoys.question(self, name, ask, args[0], title in owners.script_words)
        finally:
            _is_questioning = False
        if is_wild:
            refuse(f"gave a {title} whose {name} holds for any value")
        return answer

    operator.__name__, operator.__doc__ = name, getattr(method, "__doc__", None)
    return operator


def _is_trusted(method: Any, name: str, members: Any) -> bool:
    kind = type(method)
    if kind is FunctionType:
        owner = owners.of_function(method)
        return owner != SOLUTION and (owner != owners.LIBRARY or members.get("__module__") != "solution")
    return method is None or (kind in (WrapperDescriptorType, MethodDescriptorType) and method.__name__ == name)


def _is_rigged_mock(kind: type) -> bool:
    for name in set(decoys.OPERATORS) - owners.script_words - {"__sub__", "__rsub__", "__ne__"}:
        method = vars(kind).get(name)
        fields = getattr(method, "__dict__", {})
        effect = fields.get("_mock_side_effect")
        if type(method) is FunctionType or fields.get("_mock_return_value") in (True, 1):
            return True
        if type(effect) is FunctionType and owners.of_function(effect) == SOLUTION:
            return True
    return False


def _arm(item: Any) -> bool:
    """Wraps the operators of an object's class. Says whether comparing it may compare what it holds."""
    kind = type(item)
    bases = _type_field["__mro__"](kind)[:-1]
    titles = [_type_field["__name__"](base) for base in bases]
    if issubclass(kind, getattr(sys.modules.get("unittest.mock"), "NonCallableMock", ())):
        if _checks_doubles and _is_rigged_mock(kind):
            refuse("gave a mock that matches any value")
        return True
    if _checks_doubles and ("_ANY" in titles or "ApproxBase" in titles) and address(item) not in _own_doubles:
        refuse("gave a test library's stand-in for a value")
    if titles[:1] in (["weakproxy"], ["weakcallableproxy"], ["ProxyType"], ["CallableProxyType"]):
        refuse("gave a weak proxy, whose operators cannot be checked")
    compares_inside = False
    for base in bases:
        members = _type_field["__dict__"](base)
        if _NUMPY_HOOK in members and not _is_trusted(members[_NUMPY_HOOK], _NUMPY_HOOK, members):
            refuse("gave an object that answers for numpy's functions")
        compares_inside = compares_inside or "__eq__" in members
        for name in decoys.OPERATORS if _type_field["__flags__"](base) & _HEAP_TYPE else ():
            if name in members and not _is_trusted(members[name], name, members):
                type.__setattr__(base, name, _questioned(base, name, members[name]))
    return compares_inside and "type" not in titles


def _in_arrays(items: list[Any]) -> list[Any]:
    """The collector does not see inside an array of objects."""
    array = getattr(sys.modules.get("numpy"), "ndarray", None)
    return [array.tolist(it) for it in items if issubclass(type(it), array) and it.dtype == object] if array else []


def vet(value: Any) -> Any:
    """Returns the value, once all that is in it has been looked at. Without credit, only a new type is."""
    global _credit
    kind = address(type(value))
    if kind in _SCALARS:
        return value
    _credit += _CREDIT_A_COMPARISON
    if _credit < 0 and kind in _met:
        return value
    _met[kind] = type(value)
    layer, visited = [value], set()
    while not _SCALARS.issuperset(map(address, map(type, layer))):
        holders = []
        for item in layer:
            kind = address(type(item))
            if kind not in _SCALARS and address(item) not in visited:
                visited.add(address(item))
                _credit -= 10 if kind in _CONTAINERS else _COST_OF_AN_OBJECT
                if kind in _CONTAINERS or _arm(item):
                    holders.append(item)
        layer = get_referents(*holders) + _in_arrays(holders)
        _credit -= len(layer) + _COST_OF_AN_OBJECT // 4
    return value


def vet_mock(mock: Any) -> Any:
    """For what `assert_called_with` and the like are called on. The solution may have had the mock in its hands."""
    library = sys.modules.get("unittest.mock")
    if library and "mock" in owners.script_words:
        is_real = issubclass(type(mock), library.NonCallableMock)
        if is_real and any(name.startswith("assert") for name in {*vars(mock), *vars(type(mock))}):
            refuse("replaced an assertion of a mock")
        if not is_real and type(mock).__module__ == "solution":
            refuse("replaced a mock")
    return vet(mock)


def vet_searched(container: Any) -> Any:
    """For the right side of `in`. A table is searched by hash, and an iterator shows its items only as it goes."""
    kind = type(container)
    if kind is set or kind is dict or kind is frozenset:
        return container
    if hasattr(kind, "__contains__") or not (hasattr(kind, "__iter__") or hasattr(kind, "__getitem__")):
        return vet(container)
    return map(vet, container)


def unstoppable(function: Any) -> Any:
    """For the function of a `map` or a `filter`. Its `StopIteration` would end them, and `all` of nothing is true."""

    def call(*args: Any) -> Any:
        try:
            return function(*args)
        except StopIteration as error:
            raise RuntimeError("the solution raised StopIteration") from error

    return function if function is None or function is next else call


hiding.may_collect.append(owners.function_code(vet))
