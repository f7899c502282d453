"""System call filters, as classic BPF."""

from __future__ import annotations

import ctypes
import errno
import os
import struct

from . import libc

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

_LOAD, _AND, _IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_CLONE_THREAD = 0x10000
_CLONE_NAMESPACES = 0x7E020000


def _step(code: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, operand & 0xFFFFFFFF)


def _fail_with(code: int) -> bytes:
    return _step(_RETURN, 0x00050000 | code)


ALLOW, _KILL = _step(_RETURN, 0x7FFF0000), _step(_RETURN, 0x80000000)
REFUSE, _IGNORE, _MISSING = _fail_with(errno.EPERM), _fail_with(0), _fail_with(errno.ENOSYS)


def install(rules: dict[int, bytes], otherwise: bytes) -> None:
    """Applies a rule to each system call, by its number. Calls made as another architecture end the process."""
    steps = [_step(_LOAD, 4), _step(_IF_EQUAL, ARCHITECTURES[libc.MACHINE], 1), _KILL, _step(_LOAD, 0)]
    for number, rule in rules.items():
        steps += [_step(_IF_EQUAL, number, 0, len(rule) // 8), rule]
    program = b"".join([*steps, otherwise])
    address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
    libc.prctl(libc.PR_SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, address))


def _by_argument(index: int, values: list[int], then: bytes, otherwise: bytes, mask: int = -1) -> bytes:
    """Answers `then` where the masked low half of an argument is one of `values`."""
    tests = [_step(_IF_EQUAL, value, len(values) - at) for at, value in enumerate(values)]
    load = _step(_LOAD, 16 + 8 * index) + _step(_AND, mask)
    return load + b"".join(tests) + otherwise + then


def _read_table() -> dict[str, tuple[int, str]]:
    column = 1 + list(ARCHITECTURES).index(libc.MACHINE)
    with open(os.path.join(os.path.dirname(__file__), "syscalls.txt"), encoding="ascii") as lines:
        rows = [line.split() for line in lines if not line.startswith("#")]
    return {row[0]: (int(row[column]), row[3]) for row in rows if row[column] != "-"}


class Filters:
    def __init__(self) -> None:
        self._table = _read_table()

    def confine_server(self, own_files_only: bool = False) -> None:
        """The allow-list. The fork server installs it once, and its children inherit it at no cost."""
        actions = {"allow": ALLOW, "ignore": _IGNORE, "refuse": REFUSE, "scratch": ALLOW if own_files_only else _IGNORE}
        rules = {name: actions[action] for name, (_, action) in self._table.items()}
        truncates_unwritable = [os.O_RDONLY | os.O_TRUNC, 3 | os.O_TRUNC]
        rules.update(
            # Before its third version, Landlock takes this for a read.
            open=_by_argument(1, truncates_unwritable, REFUSE, ALLOW, 3 | os.O_TRUNC),
            openat=_by_argument(2, truncates_unwritable, REFUSE, ALLOW, 3 | os.O_TRUNC),
            clone=_by_argument(0, [0], ALLOW, REFUSE, _CLONE_NAMESPACES),
            # Shared anonymous memory can be held without counting as any process's.
            mmap=_by_argument(3, [0x21], REFUSE, ALLOW, 0x21),
            # Only streams and sequenced packets: a datagram socket could send to any named one.
            socketpair=_by_argument(1, [1, 5], ALLOW, REFUSE, 0xF),
            # TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX.
            ioctl=_by_argument(1, [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451], ALLOW, _fail_with(errno.ENOTTY)),
            # Copies, flags and locks; not owners (which get signals), leases, seals or pipe sizes.
            fcntl=_by_argument(1, [*range(8), 1030], ALLOW, REFUSE),
            prctl=_by_argument(0, [libc.PR_SET_PDEATHSIG, 15, 16, libc.PR_SET_SECCOMP], ALLOW, REFUSE),
            prlimit64=_by_argument(0, [0], ALLOW, REFUSE),
            # With SIGCHLD ignored, a child's CPU time would be added to nobody's.
            rt_sigaction=_by_argument(0, [17], _IGNORE, ALLOW),
        )
        self._install(rules, _MISSING)

    def confine_child(self, subprocesses: bool) -> None:
        """Stands in for a process namespace: the child stays in its process group, and signals nothing else."""
        pid = os.getpid()
        rules = {
            "kill": _by_argument(0, [0, pid, -pid], ALLOW, REFUSE),
            "tgkill": _by_argument(0, [pid], ALLOW, REFUSE),
            "tkill": REFUSE,
            "setsid": REFUSE,
            "setpgid": REFUSE,
            "prctl": _by_argument(0, [libc.PR_SET_PDEATHSIG], REFUSE, ALLOW),
        }
        if not subprocesses:
            rules.update(fork=REFUSE, vfork=REFUSE, clone=_by_argument(0, [0], REFUSE, ALLOW, _CLONE_THREAD))
        self._install(rules, ALLOW)

    def _install(self, rules: dict[str, bytes], otherwise: bytes) -> None:
        install({self._table[name][0]: rule for name, rule in rules.items() if name in self._table}, otherwise)
