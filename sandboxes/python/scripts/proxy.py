"""The script's view of an object in the solution's process.

A proxy is never asked to judge: it equals no value of the script's, and is not ordered against one or subtracted
from one. Otherwise an object that equals everything, or is near everything, would pass.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

Ask = Callable[..., Any]
UNARY = "len bool str repr int float index hash neg pos abs invert iter next reversed enter".split()
ARITHMETIC = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift".split()
ORDERINGS = "lt le gt ge".split()
_READABLE_DUNDERS = ("__name__", "__qualname__", "__dict__", "__wrapped__")
_JUDGING_METHODS = frozenset({"startswith", "endswith", "issubset", "issuperset", "isdisjoint"})


class Proxy:
    """`known`: the script names this object's class, so it expects an object here and not plain data."""

    __slots__ = ("_proxy_ask", "_proxy_known", "_proxy_number")
    _proxy_ask: Ask
    _proxy_known: bool
    _proxy_number: int

    def __init__(self, ask: Ask, number: int, known: bool) -> None:
        for slot, value in zip(Proxy.__slots__, (ask, known, number)):
            object.__setattr__(self, slot, value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__") and name not in _READABLE_DUNDERS:
            raise AttributeError(name)
        if name in _JUDGING_METHODS and not self._proxy_known:
            raise AttributeError(f"{type(self).__name__!r} object is not plain data, so it has no {name!r}")
        return self._proxy_ask("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._proxy_ask("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        self._proxy_ask("delattr", self, name)

    def __getitem__(self, key: Any) -> Any:
        return self._proxy_ask("getitem", self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._proxy_ask("setitem", self, key, value)

    def __delitem__(self, key: Any) -> None:
        self._proxy_ask("delitem", self, key)

    def __contains__(self, item: Any) -> bool:
        if self._proxy_known:
            return bool(self._proxy_ask("contains", self, item))
        members: Iterator[Any] = self._proxy_ask("iter", self)
        return any(member is item or member == item for member in members)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Proxy):
            return NotImplemented
        return self is other or self._proxy_ask("eq", self, other) is True

    def __exit__(self, kind: Any, error: Any, _trace: Any) -> bool:
        swallowed = self._proxy_ask("exit", self, kind, str(error))
        return bool(swallowed) and not isinstance(error, AssertionError)

    def __format__(self, spec: str) -> Any:
        return self._proxy_ask("format", self, spec)

    def __copy__(self) -> Any:
        return self._proxy_ask("copy", self)

    def __deepcopy__(self, _memo: Any) -> Any:
        return self._proxy_ask("deepcopy", self)


class CallableProxy(Proxy):
    __slots__ = ()

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._proxy_ask("call", self, args, tuple(kwargs.items()))


class ProxyClass(type):
    """A class of the solution's. It is the real type of its instances' proxies, so `type(x) is C` holds."""

    _proxy_class: CallableProxy

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return cls._proxy_class(*args, **kwargs)

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls._proxy_class, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        setattr(cls._proxy_class, name, value)

    def __getitem__(cls, key: Any) -> Any:
        return cls._proxy_class[key]

    def __iter__(cls) -> Iterator[Any]:
        return iter(cls._proxy_class)

    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, Proxy) and bool(cls._proxy_class._proxy_ask("isinstance", instance, cls))

    def __subclasscheck__(cls, kind: type) -> bool:
        return isinstance(kind, ProxyClass) and bool(cls._proxy_class._proxy_ask("issubclass", kind, cls))


async def awaited(coroutine: Proxy) -> Any:
    """A real coroutine, as `asyncio` demands, that runs the solution's to its end."""
    return coroutine._proxy_ask("await", coroutine)


def _unary(operation: str) -> Callable[[Proxy], Any]:
    return lambda self: self._proxy_ask(operation, self)


def _binary(operation: str, reflected: bool) -> Callable[[Proxy, Any], Any]:
    def apply(self: Proxy, other: Any) -> Any:
        mixed = not isinstance(other, Proxy)
        if mixed and (not self._proxy_known or operation in ORDERINGS):
            return NotImplemented
        result = self._proxy_ask(operation, *((other, self) if reflected else (self, other)))
        return NotImplemented if mixed and not isinstance(result, Proxy) else result

    return apply


for _name in UNARY:
    setattr(Proxy, f"__{_name}__", _unary(_name))
for _name in ARITHMETIC + ORDERINGS:
    setattr(Proxy, f"__{_name}__", _binary(_name, reflected=False))
for _name in ARITHMETIC:
    setattr(Proxy, f"__r{_name}__", _binary(_name, reflected=True))
