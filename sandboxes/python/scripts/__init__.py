"""Runs a test script as written, in the solution's process, and keeps the solution from steering its verdict.

`entry` takes a task, `script` runs one script, and `parts` records its tests. `names` decides what script and
solution see of each other. `guard` holds the defences, which `docs/security.md` describes.
"""

import builtins
from typing import Any

# Each module here takes these as its builtins, so neither a solution nor a script's mock can replace one under it.
BUILTINS: dict[str, Any] = dict(vars(builtins))
