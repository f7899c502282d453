"""Moves the interpreter's own machine code to huge pages.

A fork leaves out the page tables of mapped files, so each child would fault that code in again, piece by piece. A huge
page is inherited whole.
"""

from __future__ import annotations

import ctypes
from contextlib import suppress

_HUGE = 2 << 20
_MOST_BYTES = 4 * _HUGE
_READ_WRITE, _READ_EXECUTE, _PRIVATE_ANONYMOUS = 3, 5, 0x22
_MADV_HUGEPAGE, _MOVE_TO = 14, 3


def _constant_span() -> tuple[int, int]:
    """The addresses of the unwritable mappings that adjoin the interpreter's code."""
    inside = ctypes.cast(ctypes.pythonapi.PyEval_EvalCode, ctypes.c_void_p).value or 0
    low = high = 0
    with open("/proc/self/maps", "rb") as maps:
        for line in maps:
            span, rights, _, _, inode = line.split()[:5]
            start, end = (int(part, 16) for part in span.split(b"-"))
            constant = rights[:2] == b"r-" and inode != b"0"
            if constant and start == high:
                high = end
            elif low <= inside < high:
                break
            else:
                low, high = (start, end) if constant else (0, 0)
    return (low, high) if low <= inside < high else (0, 0)


def _move(start: int, size: int) -> None:
    libc = ctypes.CDLL(None)
    libc.mmap.restype = ctypes.c_ssize_t
    word = ctypes.c_ssize_t
    room = libc.mmap(None, word(size + _HUGE), _READ_WRITE, _PRIVATE_ANONYMOUS, -1, word(0))
    if room == -1:
        return
    copy = room + -room % _HUGE
    if libc.madvise(word(copy), word(size), _MADV_HUGEPAGE) == 0:
        ctypes.memmove(copy, start, size)
        if libc.mprotect(word(copy), word(size), _READ_EXECUTE) == 0:
            libc.mremap(word(copy), word(size), word(size), _MOVE_TO, word(start))
    libc.munmap(word(room), word(size + _HUGE))


def use_huge_text() -> None:
    """Does nothing where the host has no huge pages to give."""
    with suppress(OSError):
        with open("/sys/kernel/mm/transparent_hugepage/enabled", "rb") as setting:
            if b"[never]" in setting.read():
                return
        low, high = _constant_span()
        start = low + -low % _HUGE
        size = min(_MOST_BYTES, (high - start) // _HUGE * _HUGE)
        if size > 0:
            _move(start, size)
