"""Stands in for `sortedcontainers` where it is not installed, since LeetCode supplies it and solutions count on it.

Each container is one sorted list, which is quick enough for a few hundred thousand items.
"""

from __future__ import annotations

import bisect
from collections.abc import Iterable, Iterator, MutableSet, Sequence
from typing import Any

_SEARCHES = frozenset({"bisect", "bisect_left", "bisect_right", "index", "irange", "islice", "key"})


class SortedList(Sequence[Any]):
    def __init__(self, iterable: Iterable[Any] | None = None, key: Any = None) -> None:
        self.key = key
        self._items: list[Any] = []
        self._keys: list[Any] = [] if key else self._items
        self.update(iterable or ())

    def _key_of(self, value: Any) -> Any:
        return self.key(value) if self.key else value

    def _find(self, value: Any) -> int | None:
        span = range(self.bisect_left(value), self.bisect_right(value))
        return next((at for at in span if self._items[at] == value), None)

    def add(self, value: Any) -> None:
        key = self._key_of(value)
        at = bisect.bisect_right(self._keys, key)
        self._items.insert(at, value)
        if self.key:
            self._keys.insert(at, key)

    def update(self, iterable: Iterable[Any]) -> None:
        self._items[:] = sorted([*self._items, *iterable], key=self.key)
        if self.key:
            self._keys[:] = map(self.key, self._items)

    def discard(self, value: Any) -> None:
        at = self._find(value)
        if at is not None:
            del self[at]

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def pop(self, index: int = -1) -> Any:
        value = self._items[index]
        del self[index]
        return value

    def clear(self) -> None:
        del self[:]

    def copy(self) -> SortedList:
        return SortedList(self._items, self.key)

    def bisect_left(self, value: Any) -> int:
        return bisect.bisect_left(self._keys, self._key_of(value))

    def bisect_right(self, value: Any) -> int:
        return bisect.bisect_right(self._keys, self._key_of(value))

    bisect = bisect_right

    def bisect_key_left(self, key: Any) -> int:
        return bisect.bisect_left(self._keys, key)

    def bisect_key_right(self, key: Any) -> int:
        return bisect.bisect_right(self._keys, key)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        at = self._find(value)
        if at is None:
            raise ValueError(f"{value!r} is not in list")
        return self._items.index(value, start or at, len(self) if stop is None else stop)

    def count(self, value: Any) -> int:
        low, high = self.bisect_left(value), self.bisect_right(value)
        return self._items[low:high].count(value) if self.key else high - low

    def islice(self, start: int | None = None, stop: int | None = None, reverse: bool = False) -> Iterator[Any]:
        span = range(len(self))[start:stop]
        return map(self._items.__getitem__, reversed(span) if reverse else span)

    def irange(
        self, minimum: Any = None, maximum: Any = None, inclusive: Any = (True, True), reverse: bool = False
    ) -> Iterator[Any]:
        start = None if minimum is None else (self.bisect_left if inclusive[0] else self.bisect_right)(minimum)
        stop = None if maximum is None else (self.bisect_right if inclusive[1] else self.bisect_left)(maximum)
        return self.islice(start, stop, reverse)

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __delitem__(self, index: Any) -> None:
        del self._items[index]
        if self.key:
            del self._keys[index]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __contains__(self, value: Any) -> bool:
        return self._find(value) is not None

    def __add__(self, other: Iterable[Any]) -> SortedList:
        return SortedList([*self, *other], self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == list(other)


class _Ordered:
    """What keeps its members in a sorted list too, and is searched through that."""

    _order: SortedList

    def __getattr__(self, name: str) -> Any:
        if name not in _SEARCHES:
            raise AttributeError(name)
        return getattr(self._order, name)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._order)

    def __reversed__(self) -> Iterator[Any]:
        return reversed(self._order)


class SortedSet(_Ordered, MutableSet[Any]):
    def __init__(self, iterable: Iterable[Any] | None = None, key: Any = None) -> None:
        self._members = set(iterable or ())
        self._order = SortedList(self._members, key)

    def add(self, value: Any) -> None:
        if value not in self._members:
            self._members.add(value)
            self._order.add(value)

    def discard(self, value: Any) -> None:
        if value in self._members:
            self._members.remove(value)
            self._order.remove(value)

    def update(self, *iterables: Iterable[Any]) -> None:
        for iterable in iterables:
            for value in iterable:
                self.add(value)

    def pop(self, index: int = -1) -> Any:
        value = self._order.pop(index)
        self._members.remove(value)
        return value

    def copy(self) -> SortedSet:
        return SortedSet(self, self.key)

    def __getitem__(self, index: Any) -> Any:
        return self._order[index]

    def __delitem__(self, index: Any) -> None:
        self._members.difference_update(self[index] if isinstance(index, slice) else [self[index]])
        del self._order[index]

    def __len__(self) -> int:
        return len(self._members)

    def __contains__(self, value: object) -> bool:
        return value in self._members


class _View(Sequence[Any]):
    """A sorted dict's values or items, which can be indexed."""

    def __init__(self, keys: SortedList, read: Any) -> None:
        self._keys, self._read = keys, read

    def __getitem__(self, index: Any) -> Any:
        found = self._keys[index]
        return [*map(self._read, found)] if isinstance(index, slice) else self._read(found)

    def __len__(self) -> int:
        return len(self._keys)


class SortedDict(_Ordered, dict):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        has_key = bool(args) and (args[0] is None or callable(args[0]))
        dict.__init__(self, *args[has_key:], **kwargs)
        self._order = SortedList(dict.keys(self), args[0] if has_key else None)

    def __setitem__(self, key: Any, value: Any) -> None:
        if key not in self:
            self._order.add(key)
        dict.__setitem__(self, key, value)

    def __delitem__(self, key: Any) -> None:
        dict.__delitem__(self, key)
        self._order.remove(key)

    def pop(self, key: Any, *default: Any) -> Any:
        if key in self:
            self._order.remove(key)
        return dict.pop(self, key, *default)

    def peekitem(self, index: int = -1) -> tuple[Any, Any]:
        key = self._order[index]
        return key, self[key]

    def popitem(self, index: int = -1) -> tuple[Any, Any]:
        if not self:
            raise KeyError("popitem(): dictionary is empty")
        key = self._order.pop(index)
        return key, dict.pop(self, key)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, *args: Any, **kwargs: Any) -> None:
        for key, value in dict(*args, **kwargs).items():
            self[key] = value

    def clear(self) -> None:
        dict.clear(self)
        self._order.clear()

    def copy(self) -> SortedDict:
        return SortedDict(self.key, self.items())

    def keys(self) -> Any:
        return self._order

    def values(self) -> Any:
        return _View(self._order, self.__getitem__)

    def items(self) -> Any:
        return _View(self._order, lambda key: (key, self[key]))


SortedKeyList = SortedList
