"""A program that is slow to start, and so runs several inputs in turn, each measured from outside like a whole run.

Descriptor 5 is a socket. The program writes a byte to it once it has started, before any untrusted code runs. For each
turn the supervisor fills standard input and sends `m` if more may follow, or `l` for the last. The program ends the
turn by writing its exit code as one byte, or by ending. A turn is charged all CPU time up to the reading of its output,
so a program gains nothing by saying early that it is done.
"""

from __future__ import annotations

import os
import socket
import time
from contextlib import ExitStack, suppress
from typing import Any

from .files import IN_MEMORY
from .plan import Plan
from .runs import Process, fetch_files, put_files, wait
from .servers import ForkServers
from .usage import exact_cpu_ms, peak_bytes

_START_MS = 10_000
# No further turn starts once the reply is this large or this late, so that the server can apply its own limits.
_MAX_REPLY_BYTES = 16 << 20
_MAX_SECONDS = 10


def _refill(file: int, content: bytes = b"") -> None:
    os.ftruncate(file, 0)
    written = 0
    while written < len(content):
        written += os.pwrite(file, content[written:], written)
    os.lseek(file, 0, os.SEEK_SET)


class _Turns:
    def __init__(self, process: Process, link: socket.socket, plan: Plan) -> None:
        self._process, self._link, self._plan = process, link, plan

    def finish(self, wall_ms: float) -> tuple[dict[str, Any], list[bytes]]:
        """Waits for the end of the turn, or of the program."""
        process = self._process
        wait(process, wall_ms, self._plan, self._link.fileno())
        said = b""
        if not process.ending:
            with suppress(ConnectionError):
                said = self._link.recv(1)
        if said and not process.limit:
            outputs = process.read_outputs(None)
            cpu_ms = max(process.watch()[0], exact_cpu_ms(process.server.pid) - process.spent_ms)
            limit = process.broken_limit(cpu_ms, peak_bytes(process.server.pid))
            if not limit:
                process.spent_ms += cpu_ms
                return {"limit": None, "code": said[0], "signal": None, "cpuMs": cpu_ms}, outputs
            process.limit = limit
        if not process.ending:
            wait(process, wall_ms, self._plan)
        return process.report()

    def begin(self, stdin: bytes, last: bool) -> None:
        _refill(self._process.stdin, stdin)
        for file in self._process.outputs[:2]:
            _refill(file)
        with suppress(ConnectionError):
            self._link.send(b"l" if last else b"m")

    def stop(self) -> None:
        process = self._process
        if not process.ending:
            process.limit = "time_limit"
            process.server.stop_child()
            wait(process, 0, self._plan)


def run_turns(request: dict[str, Any], blobs: list[bytes], servers: ForkServers, plan: Plan) -> tuple[Any, list[bytes]]:
    """The first report is of the program's start. One follows for each turn that it reached."""
    spec, count = request["process"], request["turns"]
    # Outside Linux a process can be measured only when it ends.
    inputs = blobs[: count if IN_MEMORY else 1]
    # The kernel's own limit must last for the program's whole life. The watch keeps each turn's.
    process = Process(servers.get(spec["server"]), {**spec, "cpuMs": _START_MS + len(inputs) * spec["cpuMs"]})
    link, far = socket.socketpair()
    with link, ExitStack() as cleanup:
        put_files(request, blobs[count:], plan)
        with far:
            process.start(b"", [far.fileno()], cleanup)
        turns = _Turns(process, link, plan)
        process.spec = {**spec, "cpuMs": _START_MS}
        reports = [turns.finish(_START_MS)]
        process.spec, size, deadline = spec, 0, time.monotonic() + _MAX_SECONDS
        for index, stdin in enumerate(inputs):
            if process.ending or size > _MAX_REPLY_BYTES or (index and time.monotonic() > deadline):
                break
            turns.begin(stdin, index == len(inputs) - 1)
            reports.append(turns.finish(request["wallMs"]))
            size += sum(map(len, reports[-1][1]))
        turns.stop()
    fetched = fetch_files(request, plan)
    contents = [blob for _, outputs in reports for blob in outputs]
    return {"exits": [report for report, _ in reports], "files": [*fetched]}, [*contents, *fetched.values()]
