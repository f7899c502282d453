"""Puts the fork server, and then each of its children, inside the jail that the plan describes."""

from __future__ import annotations

import os
import resource
from typing import TYPE_CHECKING, Any

from . import landlock, libc, namespaces, privileges, seccomp

if TYPE_CHECKING:
    from .plan import Plan

MAX_TASKS = 128
_MAX_OPEN_FILES = 256
# Address space that is mapped but never touched, such as threads' stacks. The supervisor counts what is touched.
_RESERVE_BYTES = 2 << 30
_SIGKILL = 9


def lower_limit(kind: int, soft: int, hard: int | None = None) -> None:
    """Sets a limit, or the nearest that the host's own hard limit allows. No `hard` leaves that one as it is."""
    ceiling = resource.getrlimit(kind)[1]
    if ceiling != resource.RLIM_INFINITY:
        soft, hard = min(soft, ceiling), min(ceiling if hard is None else hard, ceiling)
    resource.setrlimit(kind, (soft, ceiling if hard is None else hard))


class Walls:
    def __init__(self, plan: Plan, readable: list[str]) -> None:
        self._plan = plan
        self._readable = plan["readable"] + readable
        self._ruleset = -1
        self.scratch = namespaces.SCRATCH if plan["namespaces"] else plan["scratch"]

    def surround_server(self, spare_fd: int) -> None:
        """All that can be done once, so that a child pays nothing for it."""
        plan = self._plan
        lower_limit(resource.RLIMIT_CORE, 0, 0)
        lower_limit(resource.RLIMIT_NOFILE, _MAX_OPEN_FILES, _MAX_OPEN_FILES)
        if plan["jailed"]:
            self._filters = seccomp.Filters()
            libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)
            if plan["namespaces"]:
                namespaces.change_root(plan["root"], self._readable, plan["scratch"])
            if plan["landlock"]:
                readable = [*self._readable, *namespaces.DEVICES, *(["/proc"] if plan["namespaces"] else [])]
                ruleset = landlock.create_ruleset(readable, [self.scratch, os.devnull])
                self._ruleset = os.dup2(ruleset, spare_fd)
                os.close(ruleset)
        os.chdir(self.scratch)
        if plan["jailed"]:
            privileges.drop(plan["uid"])
            if plan["counted"]:
                lower_limit(resource.RLIMIT_NPROC, MAX_TASKS, MAX_TASKS)
            if plan["namespaces"] and plan["landlock"]:
                landlock.enforce(self._ruleset)
            self._filters.confine_server(own_files_only=plan["namespaces"])

    def surround_child(self, spec: dict[str, Any]) -> None:
        plan = self._plan
        if not plan["namespaces"]:
            os.setsid()
        # Only a backstop, and a distant one: the kernel counts this limit in ticks, which run ahead on a busy machine.
        seconds = 2 * int(spec["cpuMs"]) // 1000 + 3
        lower_limit(resource.RLIMIT_CPU, seconds, seconds + 1)
        lower_limit(resource.RLIMIT_FSIZE, spec["fileBytes"], spec["fileBytes"])
        if not plan["jailed"]:
            return
        data = 2 * (int(spec["memoryMb"]) << 20) + _RESERVE_BYTES
        lower_limit(resource.RLIMIT_DATA, data, data)
        if not plan["namespaces"]:
            libc.prctl(libc.PR_SET_PDEATHSIG, _SIGKILL)
            # A domain of its own also keeps a child out of the fork server's memory.
            landlock.enforce(self._ruleset)
        if not (plan["namespaces"] and plan["counted"]):
            self._filters.confine_child(plan["counted"] or spec.get("subprocesses", False))

    def kill_all(self, child: int) -> None:
        """Ends the child and all that it started."""
        try:
            # Only the first process of a process namespace may use -1: there it means the jail and nothing else.
            os.kill(-1 if self._plan["namespaces"] and os.getpid() == 1 else -child, _SIGKILL)
        except (ProcessLookupError, PermissionError):
            pass
