"""A warm interpreter inside the jail that forks a child for each run. See `jail/__init__.py`.

Every module imported here makes every fork slower.
"""

from __future__ import annotations

import _socket
import fcntl
import gc
import marshal
import os
import resource
import signal
import sys
from typing import Any, NoReturn

from jail import namespaces
from jail.huge_text import use_huge_text
from jail.walls import Walls, lower_limit

# With 0 to 9 kept free, the files of a run arrive at their final numbers.
STDIN, STDOUT, STDERR, RESULTS, REQUEST, EXTRA = range(6)
CONTROL, LEASH, SPARE = 10, 11, 12
_LINUX = os.uname().sysname == "Linux"
_RSS_UNIT = 1024 if _LINUX else 1
_EVERY_KIND_OF_CHILD = 0x40000000 if _LINUX else 0


def execute(spec: dict[str, Any], scratch: str) -> NoReturn:
    os.closerange(RESULTS, EXTRA)
    if _LINUX:
        lower_limit(resource.RLIMIT_STACK, int(spec.get("stackMb", 8)) << 20)
    environment = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": scratch, "TMPDIR": scratch, "LANG": "C.UTF-8"}
    environment.update(spec.get("env", {}))
    if spec.get("binary") is True:
        os.set_inheritable(EXTRA, False)
        os.execve(EXTRA, spec["argv"], environment)
    os.execvpe(spec.get("binary", spec["argv"][0]), spec["argv"], environment)


def become_child(walls: Walls) -> NoReturn:
    try:
        spec = marshal.loads(os.pread(REQUEST, os.lseek(REQUEST, 0, os.SEEK_END), 0))
        walls.surround_child(spec)
        if "argv" in spec:
            execute(spec, walls.scratch)
        run = sys.modules[spec["module"]].run
        os.close(REQUEST)
        # A module's task arrives as its input, and must be gone from there before the untrusted program starts.
        task = os.pread(STDIN, spec["taskBytes"], 0)
        os.ftruncate(STDIN, 0)
    except BaseException as error:
        # Only code that runs before the untrusted program can report a fault of the service.
        os.write(CONTROL, f"fault {error!r}\n".encode())
        os._exit(1)
    try:
        os.closerange(CONTROL, SPARE + 1)
        run(task)
        os._exit(0)
    finally:
        os._exit(1)


def serve(walls: Walls) -> None:
    control = _socket.socket(fileno=CONTROL)
    child = 0

    def on_leash(*_: object) -> None:
        if child:
            walls.kill_all(child)
        try:
            os.read(LEASH, 4096)
        except OSError:
            pass

    signal.signal(signal.SIGIO, on_leash)
    room = _socket.CMSG_SPACE(4 * (EXTRA + 1))
    gc.collect()
    gc.freeze()
    while control.recvmsg(1, room)[0]:
        child = os.fork()
        if child == 0:
            become_child(walls)
        os.closerange(STDIN, EXTRA + 1)
        seconds, peak, status = 0.0, 0, 0
        try:
            while True:
                pid, ending, usage = os.wait4(-1, _EVERY_KIND_OF_CHILD)
                seconds += usage.ru_utime + usage.ru_stime
                peak = max(peak, usage.ru_maxrss)
                if pid == child:
                    status = ending
                    walls.kill_all(child)
        except ChildProcessError:
            child = 0
        os.write(CONTROL, b"done %d %d %d\n" % (status, seconds * 1e6, peak * _RSS_UNIT))


def main() -> None:
    """Arrives with the control socket as its input, and as its output a socket whose every change means "stop"."""
    os.dup2(STDIN, CONTROL, inheritable=False)
    os.dup2(STDOUT, LEASH, inheritable=False)
    with open(STDIN, "rb", closefd=False) as control:
        plan, options = marshal.load(control)
    if plan["namespaces"]:
        namespaces.unshare()
        if os.fork():
            os._exit(0)
    outer_pid = int(os.readlink("/proc/self")) if plan["namespaces"] else os.getpid()
    for name in ("SIGINT", "SIGPIPE", "SIGXFSZ"):
        signal.signal(getattr(signal, name), signal.SIG_DFL)
    fcntl.fcntl(LEASH, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(LEASH, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    if options["preload"]:
        use_huge_text()
    walls = Walls(plan, options["readable"])
    os.environ.update(HOME=walls.scratch, TMPDIR=walls.scratch)
    for name in options["preload"]:
        __import__(name)
    for name in options["optional"]:
        try:
            __import__(name)
        except Exception:  # A solution that needs it meets the same error.
            continue
    walls.surround_server(SPARE)
    sys.path.remove(os.path.dirname(os.path.realpath(__file__)))
    os.write(CONTROL, b"ready %d\n" % outer_pid)
    os.closerange(STDIN, CONTROL)
    serve(walls)
    os._exit(0)


if __name__ == "__main__":
    main()
