"""The Linux calls that Python's `os` lacks, or lacks in some builds."""

from __future__ import annotations

import ctypes
import os

CLONE_NEWNS = 0x00020000
CLONE_NEWUTS = 0x04000000
CLONE_NEWIPC = 0x08000000
CLONE_NEWUSER = 0x10000000
CLONE_NEWPID = 0x20000000
CLONE_NEWNET = 0x40000000

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_SECCOMP = 22
PR_SET_SECUREBITS = 28
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
PR_CAP_AMBIENT = 47

MACHINE = os.uname().machine
_NUMBERS = {
    "pivot_root": {"x86_64": 155, "aarch64": 41},
    "memfd_create": {"x86_64": 319, "aarch64": 279},
}
_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *args: object) -> int:
    """Calls a C function, and raises `OSError` where it fails."""
    widened = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    result: int = getattr(_libc, name)(*widened)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{name}: {os.strerror(code)}")
    return result


def syscall(name: str, *args: object) -> int:
    return call("syscall", _NUMBERS[name][MACHINE], *args)


def prctl(option: int, first: object, second: object = 0) -> None:
    call("prctl", option, first, second, 0, 0)
