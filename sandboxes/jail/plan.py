"""Finds the strongest jail that this host allows."""

from __future__ import annotations

import os
import site
import sys
from collections.abc import Callable
from typing import TypedDict

from . import landlock, libc, namespaces, privileges, seccomp

_SYSTEM_PATHS = [
    *("/bin", "/lib", "/lib64", "/nix/store", "/etc/alternatives", "/etc/ld.so.cache", "/usr/share/zoneinfo"),
    # Not all of /usr: images often keep the application and its data in /usr/src or /usr/share.
    *(f"{top}/{name}" for top in ("/usr", "/usr/local") for name in ("bin", "include", "lib", "lib64", "libexec")),
]


class Plan(TypedDict):
    jailed: bool
    namespaces: bool
    landlock: int
    # The user that root becomes in the jail.
    uid: int | None
    # Whether the kernel counts the jail's processes apart from all others, so that it can limit them.
    counted: bool
    root: str
    scratch: str
    readable: list[str]


class NoJailError(Exception):
    pass


def _succeeds(attempt: Callable[[], object]) -> bool:
    """Tries a step in a child, because a half-made namespace cannot be left again."""
    pid = os.fork()
    if pid == 0:
        try:
            attempt()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def _has_namespaces(plan: Plan, through_user_namespace: bool) -> bool:
    def attempt() -> None:
        namespaces.enter_as_supervisor(plan["scratch"], through_user_namespace)
        namespaces.unshare()
        if not _succeeds(lambda: namespaces.change_root(plan["root"], [], plan["scratch"])):
            raise OSError

    return _succeeds(attempt)


def _choose_uid(scratch: str) -> int | None:
    """An id that no account and no other worker has. A container may map only the first 65,536."""
    drawn = int.from_bytes(os.urandom(3), "big")
    for uid in (0x70000000 + drawn, 61184 + drawn % 4096):
        if _succeeds(lambda uid=uid: privileges.drop(uid)):  # type: ignore[misc]
            try:
                os.chown(scratch, uid, uid)
            except OSError:
                continue
            return uid
    return None


def _has_seccomp() -> None:
    libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
    seccomp.Filters().confine_server()


def _runtime_paths() -> list[str]:
    prefixes = {sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix}
    paths = [os.path.join(prefix, name) for prefix in prefixes for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    own = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return [*_SYSTEM_PATHS, *paths, *site.getsitepackages(), site.getusersitepackages(), own]


def make_plan(folder: str, jailed: bool) -> Plan:
    """Also takes the supervisor's own steps: afterwards it may be in a namespace."""
    root, scratch = os.path.join(folder, "root"), os.path.join(folder, "scratch")
    os.mkdir(root)
    os.mkdir(scratch, 0o700)
    plan = Plan(
        jailed=jailed, namespaces=False, landlock=0, uid=None, counted=False, root=root, scratch=scratch, readable=[]
    )
    if not jailed:
        return plan
    if os.uname().sysname != "Linux" or libc.MACHINE not in seccomp.ARCHITECTURES:
        raise NoJailError("the jail needs Linux on x86-64 or arm64")
    if not _succeeds(_has_seccomp):
        raise NoJailError("the jail needs seccomp filters, which this kernel or container refuses")
    is_root = os.geteuid() == 0
    plan["landlock"] = landlock.version()
    plan["readable"] = sorted({path for path in _runtime_paths() if os.path.exists(path)})
    if is_root and _has_namespaces(plan, False):
        namespaces.enter_as_supervisor(scratch, False)
        plan["namespaces"] = True
    elif not (is_root and plan["landlock"]) and _has_namespaces(plan, True):
        # Root prefers Landlock: in a user namespace it could not change its id.
        namespaces.enter_as_supervisor(scratch, True)
        plan["namespaces"] = True
        release = [int(part) for part in os.uname().release.replace("-", ".").split(".")[:2]]
        plan["counted"] = not is_root and release >= [5, 14]
    elif not plan["landlock"]:
        raise NoJailError("the jail needs user namespaces or Landlock (Linux 5.13), and this host allows neither")
    if is_root:
        plan["uid"] = _choose_uid(scratch)
        plan["counted"] = plan["uid"] is not None
        if plan["counted"]:
            os.chmod(folder, 0o711)
    libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)
    return plan
