"""Landlock: which files a process may open. It needs no privilege and no namespace."""

from __future__ import annotations

import os
import struct

from . import libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE


def version() -> int:
    """0 where the kernel lacks Landlock or has it turned off."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def create_ruleset(readable: list[str], writable: list[str]) -> int:
    handled = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
    ruleset = libc.call("syscall", _CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for paths, rights in ((readable, _EXECUTE | _READ_FILE | _READ_FOLDER), (writable, handled)):
        for path in filter(os.path.exists, paths):
            allowed = rights if os.path.isdir(path) else rights & _FILE_RIGHTS
            target = os.open(path, os.O_PATH)
            libc.call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, target), 0)
            os.close(target)
    return ruleset


def enforce(ruleset: int) -> None:
    libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
