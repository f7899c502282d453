"""Runs a script's tests in a real session of pytest, which finds the script's module in memory and not in a file."""

from __future__ import annotations

import asyncio
import os
import sys
from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec
from inspect import iscoroutinefunction
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest  # type: ignore[import-not-found,unused-ignore]

from . import BUILTINS, collect
from .guard import owners
from .parts import FILENAME, Parts

globals()["__builtins__"] = BUILTINS

_api: Any = pytest
_UNUSED_PLUGINS = """cacheprovider debugging doctest faulthandler junitxml pastebin stepwise terminal setuponly
    setupplan freeze_support threadexception unraisableexception""".split()
_ARGUMENTS = ["-c", os.devnull, "--noconftest", "--capture=no", "--assert=plain"]
_ARGUMENTS += [f"-pno:{name}" for name in _UNUSED_PLUGINS]
_ARGUMENTS += ["-ppytest_mock"] if find_spec("pytest_mock") else []
_USUAL_RECURSION_LIMIT = 1000

_module = ModuleType("__main__")
_parts: Any = None
_called: set[str] = set()
# What the running test raised, and whether it was skipped.
_errors: list[BaseException] = []
_skipped = False


class _Script(_api.Module):  # type: ignore[misc]
    def _getobj(self) -> ModuleType:
        return _module


def _name_of(item: Any) -> str:
    classes = [node.name for node in item.listchain() if isinstance(node, _api.Class)]
    return ".".join([*classes, item.originalname])


def _is_wanted(item: Any) -> bool:
    if _name_of(item) in _parts.ran:
        return False
    if item.cls:
        return bool(item.cls.__module__ == "__main__")
    return collect.is_test_function(item.originalname, item.function, _called)


class _Plugin:
    def pytest_collection(self, session: Any) -> bool:
        # pytest unwraps each of a module's names as far as this limit, and mock's `call` never ends.
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(_USUAL_RECURSION_LIMIT)
        items = session.genitems(_Script.from_parent(session, path=Path(session.config.rootpath, FILENAME)))
        session.items = [item for item in items if _is_wanted(item)]
        sys.setrecursionlimit(limit)
        rows: Counter[str] = Counter()
        for item in session.items:
            name = _name_of(item)
            item.part_name = _parts.row_name(name, rows[name])
            rows[name] += 1
            # Showing a failure would cost more than the test, and nobody reads it.
            item.repr_failure = item._repr_failure_py = lambda *_, **__: ""
        _parts.ran.update(rows)
        return True

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if isinstance(node, _api.Collector):
            _parts.fail_outside(call.excinfo.value)

    def pytest_runtestloop(self, session: Any) -> bool:
        global _skipped
        _parts.restart_clock()
        for item, following in zip(session.items, [*session.items[1:], None]):
            if _parts.enter(item.part_name, True):
                _errors.clear()
                _skipped = False
                try:
                    item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
                except BaseException as error:
                    _errors.append(error)
                    following = None
                _parts.leave(_errors[0] if _errors else None, _skipped)
            else:
                session._setupstate.teardown_exact(following)
        return True

    @_api.hookimpl(hookwrapper=True, tryfirst=True)  # type: ignore[misc,untyped-decorator,unused-ignore]
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Iterator[None]:
        global _skipped
        raised = call.excinfo
        outcome: Any = yield
        report, raised = outcome.get_result(), raised or call.excinfo
        if report.failed:
            _errors.append(raised.value if raised else AssertionError("unexpected success"))
        elif report.skipped and raised and _is_forced(raised.value):
            _errors.append(RuntimeError("the solution skipped the test"))
        _skipped = _skipped or report.skipped

    def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool | None:
        if not iscoroutinefunction(pyfuncitem.obj):
            return None
        asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}))
        return True


def _is_forced(error: BaseException) -> bool:
    """A test marked `xfail` is reported as skipped whatever it raises."""
    skips = (_api.skip.Exception, _api.xfail.Exception, sys.modules["unittest"].SkipTest)
    return isinstance(error, skips) and not _parts.is_own(error)


def _new_config() -> Any:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    config = _api.Config.fromdictargs({}, _ARGUMENTS)
    # The rest of pytest reads these options of the plugins that are left out.
    vars(config.option).update(trace=False, usepdb=False, verbose=0, tbstyle="no", fulltrace=False, showlocals=False)
    config.pluginmanager.register(_Plugin())
    del os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"]
    return config


# Setting pytest up takes longer than a session, so it is done before the fork.
_ready = [_new_config()]


def run_session(module: ModuleType, parts: Parts, called: set[str]) -> None:
    global _module, _parts, _called
    _module, _parts, _called = module, parts, called
    config = _ready.pop() if _ready else _new_config()
    status = config.hook.pytest_cmdline_main(config=config)
    if status not in (0, 1, 5):
        parts.fail_outside(RuntimeError(f"pytest ended with status {int(status)}"))


def _main(*_: Any, **__: Any) -> Any:
    """`pytest.main([__file__])` in a script runs the tests that it has defined so far."""
    passed = owners.solution_is_calling() or collect.runners["script"]()
    return _api.ExitCode.OK if passed else _api.ExitCode.TESTS_FAILED


_api.main = _main
collect.runners["pytest"] = sys.modules[__name__]
