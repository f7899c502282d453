"""Nameless files, which carry a run's input and output."""

from __future__ import annotations

import fcntl
import functools
import os

from . import libc

_CLOSE_ON_EXEC, _ALLOW_SEALING = 1, 2
_ADD_SEALS, _ALL_SEALS = 1033, 0xF
IN_MEMORY = os.uname().sysname == "Linux" and libc.MACHINE in ("x86_64", "aarch64")


def anonymous_file(content: bytes = b"", flags: int = 0) -> int:
    if hasattr(os, "memfd_create"):
        file = os.memfd_create("run", _CLOSE_ON_EXEC | flags)
    elif IN_MEMORY:
        file = libc.syscall("memfd_create", b"run", _CLOSE_ON_EXEC | flags)
    else:
        import tempfile

        file, path = tempfile.mkstemp()
        os.unlink(path)
    written = 0
    while written < len(content):
        written += os.pwrite(file, content[written:], written)
    return file


def read_file(file: int, most: int, from_end: bool = False) -> bytes:
    size = os.fstat(file).st_size if most else 0
    return os.pread(file, min(size, most), max(0, size - most) if from_end else 0) if size else b""


class _Sealed:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as source:
            self.file = anonymous_file(source.read(), _ALLOW_SEALING)
        fcntl.fcntl(self.file, _ADD_SEALS, _ALL_SEALS)

    def __del__(self) -> None:
        if hasattr(self, "file"):
            os.close(self.file)


@functools.lru_cache(maxsize=2)
def _sealed(path: str, _version: tuple[int, int, int]) -> _Sealed:
    return _Sealed(path)


def copy_of_binary(path: str) -> int:
    """A copy that cannot be changed, so that the jail need not see the folder of compiled solutions."""
    status = os.stat(path)
    return os.dup(_sealed(path, (status.st_ino, status.st_size, status.st_mtime_ns)).file)
