"""What a fork server's descendants are using at this moment, read from the host's /proc."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from typing import NamedTuple

_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
_TICK_MS = 1000 / os.sysconf("SC_CLK_TCK")
_LISTS_CHILDREN = os.path.exists(f"/proc/self/task/{os.getpid()}/children")
# Indices into /proc/PID/stat, counted from the field after the name.
_STATE, _PARENT, _OWN_TIMES, _REAPED_TIMES, _RESIDENT = 0, 1, slice(11, 13), slice(13, 15), 21


class Usage(NamedTuple):
    cpu_ms: float
    memory_bytes: int
    tasks: int
    # Something is running, or waiting for a core or the disk.
    busy: bool


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def _list(path: str) -> list[str]:
    try:
        return os.listdir(path)
    except OSError:
        return []


def _stat(folder: str) -> list[bytes]:
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _children(pid: int, threads: list[str]) -> list[int]:
    if _LISTS_CHILDREN:
        return [int(child) for thread in threads for child in _read(f"/proc/{pid}/task/{thread}/children").split()]
    others = filter(str.isdigit, _list("/proc"))
    return [int(other) for other in others if _stat(f"/proc/{other}")[_PARENT : _PARENT + 1] == [b"%d" % pid]]


def resident_bytes(pid: int) -> int:
    fields = _stat(f"/proc/{pid}")
    return int(fields[_RESIDENT]) * _PAGE_BYTES if fields else 0


def _status_bytes(pid: int, field: bytes) -> int:
    after = _read(f"/proc/{pid}/status").partition(b"\n" + field + b":")[2]
    return int(after.split(None, 1)[0]) * 1024 if after else 0


def _page_table_bytes(pid: int) -> int:
    """Reading a vast empty mapping takes gigabytes of these, and adds nothing to resident memory."""
    return _status_bytes(pid, b"VmPTE")


def peak_bytes(server: int) -> int:
    """The most memory that any living child of the fork server has held."""
    return max((_status_bytes(pid, b"VmHWM") for pid in _children(server, [str(server)])), default=0)


def exact_cpu_ms(server: int) -> float:
    """The CPU time of the fork server's living children, from their own clocks: /proc counts only whole ticks."""
    seconds = 0.0
    for pid in _children(server, [str(server)]):
        with suppress(OSError):
            seconds += time.clock_gettime(~pid << 3 | 2)
    return seconds * 1000


def reaped_ms(pid: int) -> float:
    return sum(map(int, _stat(f"/proc/{pid}")[_REAPED_TIMES])) * _TICK_MS


def measure(server: int, inherited_bytes: int) -> Usage:
    """`inherited_bytes` of each process are the fork server's, and are not counted."""
    ticks, memory, tasks = 0, 0, 0
    busy = _stat(f"/proc/{server}")[:1] in ([b"R"], [b"D"])
    pending = _children(server, [str(server)])
    while pending:
        pid = pending.pop()
        threads, fields = _list(f"/proc/{pid}/task"), _stat(f"/proc/{pid}")
        if not fields:
            continue
        ticks += sum(map(int, fields[_OWN_TIMES] + fields[_REAPED_TIMES]))
        # A process whose first thread has ended shows its memory only through the others.
        each = [fields] if len(threads) < 2 else [_stat(f"/proc/{pid}/task/{thread}") for thread in threads]
        pages = max((int(thread[_RESIDENT]) for thread in each if thread), default=0)
        memory += max(0, pages * _PAGE_BYTES - inherited_bytes) + _page_table_bytes(pid)
        busy = busy or any(thread[_STATE] in b"RD" for thread in each if thread)
        tasks += len(threads)
        pending += _children(pid, threads)
    return Usage(ticks * _TICK_MS, memory, tasks, busy)
