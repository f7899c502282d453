"""Answers the server's requests, one at a time.

A message is a line of JSON, whose `sizes` gives the lengths of the blobs that follow it.
"""

from __future__ import annotations

import json
import os
import select
import sys
from contextlib import suppress
from typing import Any

from . import scratch
from .namespaces import unmount
from .plan import NoJailError, Plan, make_plan
from .resident import Resident
from .runs import RunFaultError, run
from .servers import IDLE_SECONDS, ForkServers, ServerLostError
from .turns import run_turns


def _send(header: dict[str, Any], blobs: list[bytes]) -> None:
    line = json.dumps({**header, "sizes": [len(blob) for blob in blobs]}).encode() + b"\n"
    sys.stdout.buffer.writelines([line, *blobs])
    sys.stdout.buffer.flush()


def _answer(servers: ForkServers, resident: Resident, compiler: Resident, plan: Plan) -> None:
    line = sys.stdin.buffer.readline()
    if not line:
        raise EOFError
    request = json.loads(line)
    blobs = [sys.stdin.buffer.read(size) for size in request["sizes"]]
    try:
        if "resident" in request:
            _send(*(compiler if request["resident"].get("compiler") else resident).ask(request, blobs[0]))
        else:
            resident.close()
            _send(*(run_turns if "turns" in request else run)(request, blobs, servers, plan))
    except RunFaultError as error:
        _send({"error": f"a jailed process did not start: {error}"}, [])
    scratch.wipe(plan["scratch"])


def supervise(folder: str, jailed: bool) -> None:
    try:
        plan = make_plan(folder, jailed)
    except NoJailError as error:
        _send({"error": str(error)}, [])
        return
    version = ".".join(map(str, sys.version_info[:3]))
    python = {"version": version, "path": sys.executable}
    _send({"plan": plan, "python": python}, [])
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
