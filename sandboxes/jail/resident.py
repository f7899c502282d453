"""A jailed program that is slow to start, and so answers many requests: a line in, then lines out up to `null`.

It is replaced after any broken limit, and every so often. Unless it is a compiler, which runs no untrusted code, it
never lives while another kind of run uses the scratch folder. The CPU limit counts from its last output.
"""

from __future__ import annotations

import marshal
import os
import select
import socket
import time
from contextlib import suppress
from typing import Any

from .files import anonymous_file, read_file
from .runs import RunFaultError
from .servers import ForkServer, ForkServers
from .usage import Usage, measure

_END = b"\nnull\n"
_TICK_SECONDS = 0.02
_CHUNK_BYTES = 1 << 18
_MAX_REQUESTS = 256
_MAX_LIFE_MS = 60_000
# What one request leaves behind must not count much against the next.
_MAX_IDLE_BYTES = 128 << 20
_SPARE_MEMORY_MB = 1024


class _Program:
    def __init__(self, server: ForkServer, spec: dict[str, Any]) -> None:
        self.server, self.requests = server, 0
        # The kernel's own limits must last for its whole life. The watch keeps each request's.
        life = {"cpuMs": _MAX_LIFE_MS + 2 * spec["cpuMs"], "memoryMb": spec["memoryMb"] + _SPARE_MEMORY_MB}
        self.spec = {**spec, **life}
        self.link, far = socket.socketpair()
        self.link.setblocking(False)
        self.errors = anonymous_file()
        results, request = anonymous_file(), anonymous_file(marshal.dumps(self.spec))
        try:
            server.start([far.fileno(), far.fileno(), self.errors, results, request])
        finally:
            far.close()
            os.close(results)
            os.close(request)
        self.usage = Usage(0, 0, 0, False)

    def suits(self, spec: dict[str, Any]) -> bool:
        same = all(self.spec[key] == spec[key] for key in ("argv", "server"))
        has_time = self.usage.cpu_ms + 2 * spec["cpuMs"] <= self.spec["cpuMs"]
        return bool(same and has_time and spec["memoryMb"] <= self.spec["memoryMb"])

    def is_worn(self) -> bool:
        if self.spec.get("compiler"):
            return False
        return self.requests >= _MAX_REQUESTS or not 0 < self.usage.memory_bytes <= _MAX_IDLE_BYTES

    def _look(self) -> Usage:
        self.usage = measure(self.server.pid, 0)
        return self.usage

    def _transfer(self, unsent: memoryview, output: bytearray) -> memoryview:
        """Waits for one tick at most, and gives what is still to send."""
        link = self.link.fileno()
        readable, writable, _ = select.select([0, link], [link] if unsent else [], [], _TICK_SECONDS)
        if 0 in readable:
            raise EOFError("the server has gone")
        if link in readable:
            received = self.link.recv(_CHUNK_BYTES)
            if not received:
                raise ConnectionError
            output += received
        return unsent[self.link.send(unsent[:_CHUNK_BYTES]) :] if writable else unsent

    def answer(self, payload: bytes, spec: dict[str, Any], wall_ms: float, output: bytearray) -> str | None:
        """Gives the limit that it broke, if any. Raises ConnectionError if it dies."""
        self.requests += 1
        unsent, last_look = memoryview(payload), time.monotonic()
        seen, since_ms, asleep_ms = 0, self.usage.cpu_ms, 0.0
        while not output.endswith(_END):
            unsent = self._transfer(unsent, output)
            if len(output) > spec["outputBytes"]:
                return "output_limit"
            if time.monotonic() - last_look < _TICK_SECONDS:
                continue
            usage, last_look = self._look(), time.monotonic()
            if len(output) > seen:
                seen, since_ms, asleep_ms = len(output), usage.cpu_ms, 0.0
            asleep_ms += 0 if usage.busy else _TICK_SECONDS * 1000
            if usage.memory_bytes > spec["memoryMb"] * 2**20:
                return "memory_limit"
            if usage.cpu_ms - since_ms > spec["cpuMs"] or asleep_ms > wall_ms:
                return "time_limit"
        self._look()
        return None

    def end(self, kill: bool) -> tuple[dict[str, Any], bytes]:
        """How it ended, and the end of its standard error."""
        try:
            # One that has closed its socket is usually dying, and its own exit status says more than ours would.
            if not kill:
                select.select([self.server.control], [], [], 1)
            while not select.select([self.server.control], [], [], 0 if kill else _TICK_SECONDS)[0]:
                self.server.stop_child()
                kill = False
            status, cpu_ms, _, fault = self.server.ending()
            if fault:
                raise RunFaultError(fault)
            killer = os.WTERMSIG(status) if os.WIFSIGNALED(status) else None
            ending = {"code": None if killer else os.WEXITSTATUS(status), "signal": killer, "cpuMs": cpu_ms}
            return ending, read_file(self.errors, self.spec["keep"]["stderr"], from_end=True)
        finally:
            self.link.close()
            os.close(self.errors)


class Resident:
    def __init__(self, servers: ForkServers) -> None:
        self._servers = servers
        self._program: _Program | None = None

    def ask(self, request: dict[str, Any], payload: bytes) -> tuple[Any, list[bytes]]:
        spec = request["resident"]
        if self._program and not self._program.suits(spec):
            self.close()
        program = self._program or _Program(self._servers.get(spec["server"]), spec)
        self._program = program
        output, limit, died = bytearray(), None, False
        try:
            limit = program.answer(payload, spec, request["wallMs"], output)
        except ConnectionError:
            died = True
        ending, errors = {"code": 0, "signal": None, "cpuMs": 0}, b""
        if limit or died:
            self._program = None
            ending, errors = program.end(kill=not died)
        elif program.is_worn():
            self.close()
        return {**ending, "limit": limit}, [bytes(output), errors]

    def close(self) -> None:
        program, self._program = self._program, None
        if program:
            with suppress(RunFaultError):
                program.end(kill=True)
