"""One run: a process, watched until it and all that it started have ended."""

from __future__ import annotations

import marshal
import os
import select
import signal
import time
from contextlib import ExitStack
from typing import Any

from . import scratch
from .files import IN_MEMORY, anonymous_file, copy_of_binary, read_file
from .messages import send
from .plan import Plan
from .servers import Ending, ForkServer, ForkServers
from .usage import measure, reaped_ms
from .walls import MAX_TASKS

_TICK_SECONDS = 0.02
# Even a process that is always waiting for a core or a disk ends at last.
_PATIENCE = 100
_KEPT_OF_FLOOD = 1 << 16


class RunFaultError(Exception):
    """The service failed to start a process. No untrusted code has run."""


class Process:
    def __init__(self, server: ForkServer, spec: dict[str, Any]) -> None:
        self.server, self.spec = server, spec
        self.stdin = -1
        self.outputs: list[int] = []
        # CPU time that belongs to earlier turns: see turns.py.
        self.spent_ms = 0.0
        self.ending: Ending | None = None
        self.limit: str | None = None
        self._reaped_before: float | None = None

    def start(self, payload: bytes, extra: list[int], cleanup: ExitStack) -> None:
        spec = {**self.spec, "taskBytes": len(payload)}
        if "binary" in spec and IN_MEMORY:
            extra = [copy_of_binary(spec["binary"])]
            cleanup.callback(os.close, extra[0])
            spec["binary"] = True
        files = [anonymous_file(content) for content in (payload, b"", b"", b"", marshal.dumps(spec))]
        cleanup.callback(lambda: [*map(os.close, files)])
        self.stdin, self.outputs = files[0], files[1:4]
        self.server.start(files + extra)

    def watch(self) -> tuple[float, bool]:
        """Notes a broken limit. Returns the CPU time so far, and whether the process wants more."""
        reaped = reaped_ms(self.server.pid)
        if self._reaped_before is None:
            self._reaped_before = reaped
        usage = measure(self.server.pid, self.server.own_bytes)
        cpu_ms = usage.cpu_ms + reaped - self._reaped_before - self.spent_ms
        if usage.memory_bytes > self.spec["memoryMb"] * 2**20:
            self.limit = self.limit or "memory_limit"
        elif usage.tasks > MAX_TASKS:
            self.limit = self.limit or "process_limit"
        elif cpu_ms > self.spec["cpuMs"]:
            self.limit = self.limit or "time_limit"
        return cpu_ms, usage.busy

    def broken_limit(self, cpu_ms: float, peak_bytes: int) -> str | None:
        """Gives the same verdict whether or not the watch happened to look in time."""
        if peak_bytes - self.server.own_bytes > self.spec["memoryMb"] * 2**20:
            return "memory_limit"
        if any(os.fstat(file).st_size > self.spec["outputBytes"] for file in self.outputs[:2]):
            return "output_limit"
        return self.limit or ("time_limit" if cpu_ms > self.spec["cpuMs"] else None)

    def read_outputs(self, limit: str | None) -> list[bytes]:
        stdout, stderr, results = self.outputs
        keep = self.spec["keep"]
        return [
            read_file(stdout, min(keep["stdout"], _KEPT_OF_FLOOD) if limit else keep["stdout"]),
            read_file(stderr, keep["stderr"], from_end=keep["stderrFromEnd"]),
            read_file(results, keep["results"]),
        ]

    def report(self) -> tuple[dict[str, Any], list[bytes]]:
        assert self.ending
        status, cpu_ms, peak_bytes, fault = self.ending
        if fault:
            raise RunFaultError(fault)
        killer = os.WTERMSIG(status) if os.WIFSIGNALED(status) else None
        self.limit = self.limit or ("output_limit" if killer == signal.SIGXFSZ else None)
        cpu_ms = max(0, cpu_ms - self.spent_ms)
        limit = self.broken_limit(cpu_ms, peak_bytes)
        code = None if killer else os.WEXITSTATUS(status)
        return {"limit": limit, "code": code, "signal": killer, "cpuMs": cpu_ms}, self.read_outputs(limit)


def wait(process: Process, wall_ms: float, plan: Plan, *until: int) -> None:
    """Returns when the process has ended, or a file in `until` can be read.

    The wall clock is CPU time plus time asleep, so waiting for a core does not count. The server hears of sleep as it
    happens, so that it can give the core to another run.
    """
    control = process.server.control.fileno()
    started = last_look = time.monotonic()
    asleep_ms = 0.0
    while True:
        ready = select.select([0, *until, control], [], [], _TICK_SECONDS)[0]
        if 0 in ready:
            raise EOFError("the server has gone")
        if ready == [control]:
            process.ending = process.server.ending()
        if ready:
            return
        cpu_ms, busy = process.watch()
        now = time.monotonic()
        if not busy:
            # A late look means that this process was starved or frozen, and says nothing of the time between.
            slept_ms = min(now - last_look, 3 * _TICK_SECONDS) * 1000
            asleep_ms += slept_ms
            send({"sleptMs": slept_ms}, [])
        last_look = now
        if not plan["namespaces"] and scratch.is_overfull(plan["scratch"]):
            process.limit = process.limit or "output_limit"
        if (asleep_ms and asleep_ms + cpu_ms > wall_ms) or (now - started) * 1000 > _PATIENCE * wall_ms:
            process.limit = process.limit or "time_limit"
        if process.limit:
            process.server.stop_child()


def put_files(request: dict[str, Any], contents: list[bytes], plan: Plan) -> None:
    for name, content in zip(request["files"], contents):
        scratch.put(plan["scratch"], name, content, plan["uid"])


def fetch_files(request: dict[str, Any], plan: Plan) -> dict[str, bytes]:
    fetched, room = {}, request["fetchBytes"]
    for name in request["fetch"]:
        found = scratch.fetch(plan["scratch"], name, room)
        if found is not None:
            fetched[name] = found
            room -= len(found)
    return fetched


def run(request: dict[str, Any], blobs: list[bytes], servers: ForkServers, plan: Plan) -> tuple[Any, list[bytes]]:
    spec = request["process"]
    process = Process(servers.get(spec["server"]), spec)
    with ExitStack() as cleanup:
        put_files(request, blobs[1:], plan)
        process.start(blobs[0], [], cleanup)
        wait(process, request["wallMs"], plan)
        report, outputs = process.report()
    fetched = fetch_files(request, plan)
    return {"exits": [report], "files": [*fetched]}, [*outputs, *fetched.values()]
