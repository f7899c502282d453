"""The standard streams. They are real files, so `open(0)`, `os.read` and `fstat` work as they do anywhere."""

from __future__ import annotations

import os
import sys
from io import BufferedReader, BufferedWriter, FileIO, TextIOWrapper
from typing import Any

_KEPT_OF_STDERR = 1 << 16
# A program may close 0, 1 and 2, so copies are kept here.
_STDIN, _STDOUT, _STDERR = 7, 8, 9


def keep_copies() -> None:
    for stream in range(3):
        os.dup2(stream, _STDIN + stream, inheritable=False)


def write_all(file: int, data: bytes) -> None:
    written = os.write(file, data)
    while written < len(data):
        written += os.write(file, memoryview(data)[written:])


def set_input(data: bytes) -> None:
    os.dup2(_STDIN, 0)
    os.dup2(_STDOUT, 1)
    written = 0
    while written < len(data):
        written += os.pwrite(0, data[written:], written)
    os.ftruncate(0, written)
    os.lseek(0, 0, os.SEEK_SET)


def _open_text(file: int) -> Any:
    if file == 0:
        stream: Any = TextIOWrapper(BufferedReader(FileIO(0, "r", False)), "utf-8", "surrogateescape")
    else:
        errors = "backslashreplace" if file == 2 else "surrogateescape"
        stream = TextIOWrapper(BufferedWriter(FileIO(file, "w", False)), "utf-8", errors, "\n", file == 2)
    stream.mode = "w" if file else "r"
    return stream


def reopen(with_stderr: bool = True) -> None:
    streams: dict[str, Any] = vars(sys)
    streams["stdin"] = streams["__stdin__"] = _open_text(0)
    streams["stdout"] = streams["__stdout__"] = _open_text(1)
    if with_stderr:
        os.dup2(_STDERR, 2)
        streams["stderr"] = streams["__stderr__"] = _open_text(2)


def release() -> None:
    """Lets go of streams that the program opened itself. Freed later, they would close the next case's files."""
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__


def flush() -> None:
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:  # The program closed or replaced it.
            continue


def _take(file: int, size: int, most: int) -> str:
    data = os.pread(file, min(size, most), max(0, size - most))
    os.ftruncate(file, 0)
    os.lseek(file, 0, os.SEEK_SET)
    return data.decode("utf-8", "replace")


def take_output(most: int) -> str | None:
    """Empties the output for the next case. Longer output stays where it is, for the supervisor to read."""
    size = os.lseek(_STDOUT, 0, os.SEEK_END)
    if size > most:
        return None
    return _take(_STDOUT, size, most) if size else ""


def take_errors(most: int) -> str | None:
    size = os.lseek(_STDERR, 0, os.SEEK_END)
    if size > min(most, _KEPT_OF_STDERR):
        return None
    return _take(_STDERR, size, most) if size else ""
