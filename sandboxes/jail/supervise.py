"""Answers the server's requests, one at a time."""

from __future__ import annotations

import os
import select
import sys
from contextlib import suppress

from . import scratch
from .messages import receive, send
from .namespaces import unmount
from .plan import NoJailError, Plan, make_plan
from .resident import Resident
from .runs import RunFaultError, run
from .servers import IDLE_SECONDS, ForkServers, ServerLostError
from .turns import run_turns


def _answer(servers: ForkServers, resident: Resident, compiler: Resident, plan: Plan) -> None:
    request, blobs = receive()
    try:
        if "resident" in request:
            send(*(compiler if request["resident"].get("compiler") else resident).ask(request, blobs[0]))
        else:
            resident.close()
            send(*(run_turns if "turns" in request else run)(request, blobs, servers, plan))
    except RunFaultError as error:
        send({"error": f"a jailed process did not start: {error}"}, [])
    scratch.wipe(plan["scratch"])


def supervise(folder: str, jailed: bool) -> None:
    try:
        plan = make_plan(folder, jailed)
    except NoJailError as error:
        send({"error": str(error)}, [])
        return
    version = ".".join(map(str, sys.version_info[:3]))
    python = {"version": version, "path": sys.executable}
    send({"plan": plan, "python": python}, [])
    # A warm compiler has a fork server of its own, which no other run can take or close.
    servers, compiler_servers = ForkServers(plan), ForkServers(plan)
    resident, compiler = Resident(servers), Resident(compiler_servers)
    try:
        while True:
            if select.select([0], [], [], IDLE_SECONDS)[0]:
                _answer(servers, resident, compiler, plan)
            else:
                resident.close()
                compiler.close()
            servers.close_idle()
    except (EOFError, BrokenPipeError):
        pass
    except ServerLostError as error:
        sys.exit(str(error))
    finally:
        servers.close()
        compiler_servers.close()
        # The server does this too, unless it was killed.
        with suppress(OSError):
            scratch.wipe(plan["scratch"])
            if plan["namespaces"]:
                unmount(plan["scratch"])
            scratch.wipe(folder)
            os.rmdir(folder)
