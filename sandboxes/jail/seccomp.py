"""System call filters, as classic BPF."""

from __future__ import annotations

import ctypes
import errno
import os
import struct

from . import libc

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

_LOAD, _AND, _IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_ALLOW, _ERRNO, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_REFUSE, _IGNORE, _MISSING = _ERRNO | errno.EPERM, _ERRNO, _ERRNO | errno.ENOSYS
_CLONE_THREAD = 0x10000
_CLONE_NAMESPACES = 0x7E020000


def _step(code: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, operand & 0xFFFFFFFF)


def _by_argument(index: int, values: list[int], then: int, otherwise: int, mask: int = -1) -> bytes:
    """Answers `then` where the masked low half of an argument is one of `values`."""
    tests = [_step(_IF_EQUAL, value, len(values) - at) for at, value in enumerate(values)]
    load = _step(_LOAD, 16 + 8 * index) + _step(_AND, mask)
    return load + b"".join(tests) + _step(_RETURN, otherwise) + _step(_RETURN, then)


def _read_table() -> dict[str, tuple[int, str]]:
    column = 1 + list(ARCHITECTURES).index(libc.MACHINE)
    with open(os.path.join(os.path.dirname(__file__), "syscalls.txt"), encoding="ascii") as lines:
        rows = [line.split() for line in lines if not line.startswith("#")]
    return {row[0]: (int(row[column]), row[3]) for row in rows if row[column] != "-"}


class Filters:
    def __init__(self) -> None:
        self._table = _read_table()

    def confine_server(self) -> None:
        """The allow-list. The fork server installs it once, and its children inherit it at no cost."""
        actions = {"allow": _ALLOW, "ignore": _IGNORE, "refuse": _REFUSE}
        rules = {name: _step(_RETURN, actions[action]) for name, (_, action) in self._table.items()}
        truncates_unwritable = [os.O_RDONLY | os.O_TRUNC, 3 | os.O_TRUNC]
        rules.update(
            # Before its third version, Landlock takes this for a read.
            open=_by_argument(1, truncates_unwritable, _REFUSE, _ALLOW, 3 | os.O_TRUNC),
            openat=_by_argument(2, truncates_unwritable, _REFUSE, _ALLOW, 3 | os.O_TRUNC),
            clone=_by_argument(0, [0], _ALLOW, _REFUSE, _CLONE_NAMESPACES),
            # Shared anonymous memory can be held without counting as any process's.
            mmap=_by_argument(3, [0x21], _REFUSE, _ALLOW, 0x21),
            # Only streams: a datagram socket could send to any named one.
            socketpair=_by_argument(1, [1], _ALLOW, _REFUSE, 0xF),
            # TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX.
            ioctl=_by_argument(1, [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451], _ALLOW, _ERRNO | errno.ENOTTY),
            # Copies, flags and locks; not owners (which get signals), leases, seals or pipe sizes.
            fcntl=_by_argument(1, [*range(8), 1030], _ALLOW, _REFUSE),
            prctl=_by_argument(0, [libc.PR_SET_PDEATHSIG, 15, 16, libc.PR_SET_SECCOMP], _ALLOW, _REFUSE),
            prlimit64=_by_argument(0, [0], _ALLOW, _REFUSE),
            # With SIGCHLD ignored, a child's CPU time would be added to nobody's.
            rt_sigaction=_by_argument(0, [17], _IGNORE, _ALLOW),
        )
        self._install(rules, _MISSING)

    def confine_child(self, subprocesses: bool) -> None:
        """Stands in for a process namespace: the child stays in its process group, and signals nothing else."""
        pid = os.getpid()
        refuse = _step(_RETURN, _REFUSE)
        rules = {
            "kill": _by_argument(0, [0, pid, -pid], _ALLOW, _REFUSE),
            "tgkill": _by_argument(0, [pid], _ALLOW, _REFUSE),
            "tkill": refuse,
            "setsid": refuse,
            "setpgid": refuse,
            "prctl": _by_argument(0, [libc.PR_SET_PDEATHSIG], _REFUSE, _ALLOW),
        }
        if not subprocesses:
            rules.update(fork=refuse, vfork=refuse, clone=_by_argument(0, [0], _REFUSE, _ALLOW, _CLONE_THREAD))
        self._install(rules, _ALLOW)

    def _install(self, rules: dict[str, bytes], otherwise: int) -> None:
        steps = [_step(_LOAD, 4), _step(_IF_EQUAL, ARCHITECTURES[libc.MACHINE], 1), _step(_RETURN, _KILL)]
        steps.append(_step(_LOAD, 0))
        for name, rule in rules.items():
            if name in self._table:
                steps += [_step(_IF_EQUAL, self._table[name][0], 0, len(rule) // 8), rule]
        program = b"".join([*steps, _step(_RETURN, otherwise)])
        buffer = ctypes.c_char_p(program)
        libc.prctl(libc.PR_SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, struct.unpack("P", buffer)[0]))
