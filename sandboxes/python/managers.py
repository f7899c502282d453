"""Lets `multiprocessing.Manager` work in the jail, which has no named sockets.

A manager's address becomes a pair of sockets that is made before its process forks. A client connects by sending one
end of a new pair through it.
"""

from __future__ import annotations

import signal
import socket
from multiprocessing import managers
from multiprocessing.connection import Connection, answer_challenge, deliver_challenge
from typing import Any

_start = managers.BaseManager.start
_doors: list[tuple[socket.socket, socket.socket]] = []


class _Listener:
    def __init__(self, address: int, **_: Any) -> None:
        self.address = address

    def accept(self) -> Any:
        return Connection(socket.recv_fds(_doors[self.address][0], 1, 1)[1][0])

    def close(self) -> None:
        """The door closes with the process."""


def _connect(address: int, authkey: bytes) -> Any:
    near, far = socket.socketpair()
    with far:
        socket.send_fds(_doors[address][1], [b"."], [far.fileno()])
    connection = Connection(near.detach())
    answer_challenge(connection, authkey)
    deliver_challenge(connection, authkey)
    return connection


def _start_behind_a_door(manager: Any, *args: Any, **kwargs: Any) -> None:
    manager._address = len(_doors)
    _doors.append(socket.socketpair())
    # Only the manager's process keeps the inner end, so connecting fails once it has gone.
    with _doors[-1][0]:
        _start(manager, *args, **kwargs)


# As in a plain interpreter, writing to a manager that has ended raises an exception.
signal.signal(signal.SIGPIPE, signal.SIG_IGN)
vars(managers)["listener_client"]["pickle"] = (_Listener, _connect)
managers.BaseManager.start = _start_behind_a_door  # type: ignore[method-assign,assignment]
