"""Fixtures. Every one is made anew for each test, whatever its scope."""

from __future__ import annotations

import importlib
import io
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from types import GeneratorType, SimpleNamespace
from typing import Any, NamedTuple

_ABSENT: Any = object()


class Fixture(NamedTuple):
    function: Callable[..., Any]
    name: str
    params: list[Any] | None
    autouse: bool


def fixture(function: Any = None, *, params: Any = None, autouse: bool = False, name: str = "", **_: Any) -> Any:
    def declare(function: Any) -> Fixture:
        return Fixture(function, name or function.__name__, None if params is None else list(params), autouse)

    return declare if function is None else declare(function)


def parameters(function: Any) -> list[str]:
    """The names that a test or a fixture asks for: its arguments without defaults, less `self` and any mocks."""
    bound = int(hasattr(function, "__self__"))
    patches = getattr(function, "patchings", [])
    mocks = sum(not patch.attribute_name and repr(patch.new) == "sentinel.DEFAULT" for patch in patches)
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = function.__code__
    return list(code.co_varnames[bound + mocks : code.co_argcount - len(function.__defaults__ or ())])


class MonkeyPatch:
    def __init__(self) -> None:
        self._undo = ExitStack()

    def setattr(self, target: Any, name: Any, value: Any = _ABSENT, raising: bool = True) -> None:
        if isinstance(target, str) and value is _ABSENT:
            value, (target, name) = name, _split(target)
        old = (
            vars(target).get(name, _ABSENT)
            if isinstance(target, type)
            else getattr(target, name, *([] if raising else [_ABSENT]))
        )
        self._undo.callback(lambda: delattr(target, name) if old is _ABSENT else setattr(target, name, old))
        setattr(target, name, value)

    def delattr(self, target: Any, name: str = "", raising: bool = True) -> None:
        if not name:
            target, name = _split(target)
        if raising or hasattr(target, name):
            self._undo.callback(setattr, target, name, getattr(target, name))
            delattr(target, name)

    def setitem(self, mapping: Any, key: Any, value: Any) -> None:
        self.delitem(mapping, key, raising=False)
        self._undo.callback(mapping.pop, key, None)
        mapping[key] = value

    def delitem(self, mapping: Any, key: Any, raising: bool = True) -> None:
        if raising or key in mapping:
            self._undo.callback(mapping.__setitem__, key, mapping.pop(key))

    def setenv(self, name: str, value: Any) -> None:
        self.setitem(os.environ, name, str(value))

    def delenv(self, name: str, raising: bool = True) -> None:
        self.delitem(os.environ, name, raising)

    def chdir(self, path: Any) -> None:
        self._undo.callback(os.chdir, os.getcwd())
        os.chdir(path)

    def undo(self) -> None:
        self._undo.close()


def _split(dotted: str) -> tuple[Any, str]:
    first, *middle, last = dotted.split(".")
    owner = importlib.import_module(first)
    for part in middle:
        owner = getattr(owner, part, None) or importlib.import_module(f"{owner.__name__}.{part}")
    return owner, last


class _Captured(NamedTuple):
    out: str
    err: str


def _drain(stream: io.StringIO) -> str:
    text = stream.getvalue()
    stream.seek(0)
    stream.truncate()
    return text


def _capsys() -> Iterator[Any]:
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        yield SimpleNamespace(readouterr=lambda: _Captured(_drain(out), _drain(err)))


def _monkeypatch() -> Iterator[MonkeyPatch]:
    patch = MonkeyPatch()
    yield patch
    patch.undo()


def _tmp_path() -> Any:
    folder = importlib.import_module("pathlib").Path.cwd() / f"test-{os.urandom(6).hex()}"
    folder.mkdir()
    return folder


def _tmpdir() -> Any:
    class LegacyPath(type(_tmp_path())):  # type: ignore[misc]
        strpath = property(str)

        def join(self, *parts: str) -> Any:
            return self.joinpath(*parts)

        def mkdir(self, *parts: str) -> Any:
            os.makedirs(self.join(*parts), exist_ok=True)
            return self.join(*parts)

        def write(self, content: Any) -> None:
            self.write_bytes(content if isinstance(content, bytes) else str(content).encode())

        def read(self) -> Any:
            return self.read_text()

    return LegacyPath(_tmp_path())


def _caplog() -> Iterator[Any]:
    logging = importlib.import_module("logging")

    class Log(logging.Handler):  # type: ignore[name-defined,misc]
        records: list[Any] = []
        messages = property(lambda self: [record.getMessage() for record in self.records])
        text = property(lambda self: "".join(f"{r.levelname} {r.name} {r.getMessage()}\n" for r in self.records))

        def emit(self, record: Any) -> None:
            self.records.append(record)

        def at_level(self, level: Any, logger: str | None = None) -> ExitStack:
            logging.getLogger(logger).setLevel(level)
            return ExitStack()

        set_level = at_level

    log = Log()
    logging.getLogger().addHandler(log)
    yield log
    logging.getLogger().removeHandler(log)


BUILT_IN = {
    name: Fixture(function, name, None, False)
    for name, function in {
        "capsys": _capsys,
        "capfd": _capsys,
        "caplog": _caplog,
        "monkeypatch": _monkeypatch,
        "tmp_path": _tmp_path,
        "tmpdir": _tmpdir,
    }.items()
}


class Requests:
    """The fixtures of one test. `values` starts as its parameters; `params` are those of its fixtures."""

    def __init__(
        self, known: dict[str, Fixture], values: dict[str, Any], params: dict[str, Any], cleanup: ExitStack
    ) -> None:
        self._known, self._values, self._params, self._cleanup = known, values, params, cleanup

    def arguments(self, function: Any, fixture_name: str = "") -> dict[str, Any]:
        request = SimpleNamespace(
            param=self._params.get(fixture_name), addfinalizer=self._cleanup.callback, getfixturevalue=self.get
        )
        return {name: request if name == "request" else self.get(name) for name in parameters(function)}

    def get(self, name: str) -> Any:
        if name not in self._values:
            if name not in self._known:
                raise LookupError(f"fixture {name!r} not found")
            function = self._known[name].function
            value = function(**self.arguments(function, name))
            if isinstance(value, GeneratorType) and value.gi_code is getattr(function, "__code__", None):
                self._cleanup.callback(next, value, None)
                value = next(value)
            self._values[name] = value
        return self._values[name]
