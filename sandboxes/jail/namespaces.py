"""Namespaces: a file tree, a process table and an empty network of the jail's own."""

from __future__ import annotations

import os

from . import libc

SCRATCH = "/scratch"
SCRATCH_BYTES = 512 << 20
SCRATCH_FILES = 4096
DEVICES = ["/dev/null", "/dev/random", "/dev/urandom"]

_READ_ONLY, _NO_SUID, _NO_DEVICES, _NO_EXEC, _REMOUNT = 1, 2, 4, 8, 32
_BIND, _RECURSIVE, _PRIVATE = 1 << 12, 1 << 14, 1 << 18
_DETACH = 2


def _mount(source: str, target: str, kind: str, flags: int, options: str = "") -> None:
    libc.call("mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode())


def enter_as_supervisor(scratch: str, through_user_namespace: bool) -> None:
    """Gains the right to mount, and makes the scratch folder a bounded file system in memory."""
    uid, gid = os.geteuid(), os.getegid()
    libc.call("unshare", libc.CLONE_NEWNS | (libc.CLONE_NEWUSER if through_user_namespace else 0))
    if through_user_namespace:
        for name, text in (("setgroups", "deny"), ("uid_map", f"0 {uid} 1"), ("gid_map", f"0 {gid} 1")):
            with open(f"/proc/self/{name}", "w", encoding="ascii") as file:
                file.write(text)
    _mount("none", "/", "", _RECURSIVE | _PRIVATE)
    options = f"size={SCRATCH_BYTES},nr_inodes={SCRATCH_FILES},mode=700"
    _mount("scratch", scratch, "tmpfs", _NO_SUID | _NO_DEVICES, options)


def unshare() -> None:
    """The caller's next child is the first process of the new process namespace."""
    kinds = libc.CLONE_NEWNS | libc.CLONE_NEWPID | libc.CLONE_NEWNET | libc.CLONE_NEWIPC | libc.CLONE_NEWUTS
    libc.call("unshare", kinds)


def unmount(target: str) -> None:
    libc.call("umount2", os.fsencode(target), _DETACH)


def _bind(path: str, target: str) -> None:
    if os.path.isdir(path):
        os.makedirs(target, exist_ok=True)
    else:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.close(os.open(target, os.O_CREAT))
    _mount(path, target, "", _BIND | _RECURSIVE)


def change_root(root: str, readable: list[str], scratch: str) -> None:
    """Leaves nothing in sight but `readable`, a few devices and the scratch folder."""
    _mount("root", root, "tmpfs", _NO_SUID, "size=1m,mode=755")
    present = [path for path in readable if os.path.exists(path)]
    for path in sorted({*present, *map(os.path.realpath, present)}):
        if not os.path.lexists(root + path):
            _bind(path, root + path)
            # A user namespace may add restrictions to a mount, but must repeat those that it has.
            kept = os.statvfs(path).f_flag & _NO_EXEC
            _mount("none", root + path, "", _REMOUNT | _BIND | _READ_ONLY | _NO_SUID | _NO_DEVICES | kept)
    for device in DEVICES:
        _bind(device, root + device)
    _bind(scratch, root + SCRATCH)
    os.mkdir(root + "/proc")
    _mount("proc", root + "/proc", "proc", _READ_ONLY | _NO_SUID | _NO_DEVICES | _NO_EXEC)
    links = {"/tmp": SCRATCH, "/dev/shm": SCRATCH, "/dev/fd": "/proc/self/fd"}
    links.update({f"/dev/{name}": f"/proc/self/fd/{fd}" for fd, name in enumerate(("stdin", "stdout", "stderr"))})
    for link, target in links.items():
        if not os.path.exists(root + link):
            os.symlink(target, root + link)
    os.chdir(root)
    libc.syscall("pivot_root", b".", b".")
    unmount(".")
    _mount("none", "/", "", _REMOUNT | _BIND | _READ_ONLY | _NO_SUID)
