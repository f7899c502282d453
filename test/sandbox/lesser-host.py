"""Starts a supervisor on a host that offers less: `lesser-host.py LACKS SANDBOXES -E SUPERVISOR FOLDER MODE`.

LACKS names any of root, namespaces and landlock. SANDBOXES is a copy of that folder that any user can read.
"""

import os
import sys

lacks, sandboxes, flag, _, folder, mode = sys.argv[1:]
sys.path.insert(0, sandboxes)

from jail import libc, seccomp  # noqa: E402

NOBODY = 65534
CALLS = {"namespaces": {"x86_64": 272, "aarch64": 97}[libc.MACHINE], "landlock": 444}

if "root" in lacks and os.geteuid() == 0:
    os.chown(folder, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    os.environ["HOME"] = folder
libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
# As a container's default profile does.
seccomp.install({number: seccomp.REFUSE for name, number in CALLS.items() if name in lacks}, seccomp.ALLOW)
os.execv(sys.executable, [sys.executable, flag, os.path.join(sandboxes, "supervisor.py"), folder, mode])
