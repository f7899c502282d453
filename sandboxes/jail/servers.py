"""The supervisor's side of the fork servers."""

from __future__ import annotations

import marshal
import os
import resource
import signal
import site
import socket
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any, NamedTuple

from .files import anonymous_file, read_file
from .plan import Plan
from .usage import resident_bytes
from .walls import lower_limit

_SCRIPT = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "fork_server.py")
_MAX_SERVERS = 8
IDLE_SECONDS = 60
# Starting a server costs as much as this many children's own imports of the standard library.
_ASKS_TO_START = 16
# The room for the main stack is fixed when a program starts, so deep recursion must be planned for here.
_STACK_BYTES = 1 << 30


class ServerLostError(Exception):
    pass


class Ending(NamedTuple):
    status: int
    cpu_ms: float
    peak_bytes: int
    fault: str


def _raise_stack_limit() -> None:
    with suppress(ValueError, OSError):
        lower_limit(resource.RLIMIT_STACK, _STACK_BYTES)


def _environment(hash_seed: int) -> dict[str, str]:
    threads = {name: "1" for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")}
    # Symbols that are bound on first use would be bound again in every child.
    loader = {"LD_BIND_NOW": "1", "MALLOC_ARENA_MAX": "1"}
    loader.update({name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ})
    python = {"PYTHONHASHSEED": str(hash_seed), "PYTHONUTF8": "1", "PYTHONUSERBASE": site.getuserbase()}
    return {"PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC", **threads, **loader, **python}


class ForkServer:
    def __init__(self, plan: Plan, options: dict[str, Any]) -> None:
        self.control, far_control = socket.socketpair()
        self._leash, far_leash = socket.socketpair()
        self._leash.setblocking(False)
        self._lines = self.control.makefile("rb")
        self.last_used = time.monotonic()
        errors = anonymous_file()
        try:
            with far_control, far_leash:
                # A new interpreter, not a fork: this process's memory holds earlier requests.
                self._process = subprocess.Popen(
                    [sys.executable, _SCRIPT],
                    stdin=far_control.fileno(),
                    stdout=far_leash.fileno(),
                    stderr=errors,
                    env=_environment(options["hashSeed"]),
                    cwd="/",
                    start_new_session=True,
                    preexec_fn=_raise_stack_limit,
                )
            setup: Any = (plan, options)
            with suppress(ConnectionError):
                self.control.sendall(marshal.dumps(setup))
            words = self._read_line().split()
            if not words:
                self._process.wait()
                reason = read_file(errors, 1 << 16).decode(errors="replace").strip().rpartition("\n")[2]
                raise ServerLostError(f"the jail did not start: {reason or 'its interpreter was killed'}")
        finally:
            os.close(errors)
        self.pid = int(words[1])
        self.own_bytes = resident_bytes(self.pid)

    def _read_line(self) -> bytes:
        try:
            return self._lines.readline()
        except ConnectionError:
            return b""

    def start(self, files: list[int]) -> None:
        self.last_used = time.monotonic()
        try:
            socket.send_fds(self.control, [b"."], files)
        except ConnectionError as error:
            raise ServerLostError("a fork server died") from error

    def stop_child(self) -> None:
        """Closing the socket, or dying, pulls the leash too."""
        with suppress(OSError):
            self._leash.send(b".")

    def ending(self) -> Ending:
        line, fault = self._read_line(), ""
        if line.startswith(b"fault "):
            line, fault = self._read_line(), line[6:].decode().strip()
        if not line:
            raise ServerLostError("a fork server died")
        status, microseconds, peak = map(int, line.split()[1:])
        return Ending(status, microseconds / 1000, peak, fault)

    def close(self) -> None:
        self._leash.close()
        with suppress(OSError):
            self.control.shutdown(socket.SHUT_WR)
        self.control.settimeout(5)
        try:
            self._lines.read()
        except socket.timeout:
            os.kill(self.pid, signal.SIGKILL)
        except ConnectionError:
            pass
        self._lines.close()
        self.control.close()
        self._process.wait()
        with suppress(ChildProcessError):
            os.waitpid(self.pid, 0)


class ForkServers:
    """One server for each set of options in recent use."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._servers: dict[str, ForkServer] = {}
        self._asks = 0

    def get(self, options: dict[str, Any]) -> ForkServer:
        key = repr(options)
        if options["optional"] and "numpy" not in options["optional"] and key not in self._servers:
            self._asks = (self._asks + 1) % _ASKS_TO_START
            if self._asks:
                return self.get({**options, "optional": []})
        server = self._servers.pop(key, None) or ForkServer(self._plan, options)
        self._servers[key] = server
        if len(self._servers) > _MAX_SERVERS:
            self._servers.pop(next(iter(self._servers))).close()
        return server

    def close_idle(self) -> None:
        """Keeps the last one used warm."""
        for key in list(self._servers)[:-1]:
            if time.monotonic() - self._servers[key].last_used > IDLE_SECONDS:
                self._servers.pop(key).close()

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()
