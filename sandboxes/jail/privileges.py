"""Gives up root and its capabilities."""

from __future__ import annotations

import ctypes
import os
import struct

from . import libc

_HEADER = struct.pack("Ii", 0x20080522, 0)
_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH, _CAP_SETPCAP = 1, 2, 8
_NO_ROOT_AND_NO_SETUID_FIXUP_LOCKED = 0b1111
_AMBIENT_RAISE = 2


def _held() -> int:
    sets = ctypes.create_string_buffer(24)
    libc.call("capget", _HEADER, sets)
    return int(struct.unpack_from("I", sets)[0])


def drop(uid: int | None) -> None:
    """Becomes `uid`, where one is given: the kernel does not limit the number of root's processes."""
    held = _held()
    kept: list[int] = []
    if held >> _CAP_SETPCAP & 1:
        libc.prctl(libc.PR_SET_SECUREBITS, _NO_ROOT_AND_NO_SETUID_FIXUP_LOCKED)
        if uid is not None:
            # The runtime may lie under root's private home. Mounts and Landlock still decide what can be opened.
            kept = [bit for bit in (_CAP_DAC_READ_SEARCH, _CAP_DAC_OVERRIDE) if held >> bit & 1][:1]
    if uid is not None:
        os.setgroups([])
        os.setresgid(uid, uid, uid)
        os.setresuid(uid, uid, uid)
    mask = sum(1 << bit for bit in kept)
    libc.call("capset", _HEADER, struct.pack("6I", mask, mask, mask, 0, 0, 0))
    for bit in kept:
        libc.prctl(libc.PR_CAP_AMBIENT, _AMBIENT_RAISE, bit)
    libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
    # Keeps children out of this process's memory, and crashes out of the host's core dump handler.
    libc.prctl(libc.PR_SET_DUMPABLE, 0)
