"""Readies a fork server's interpreter. Importing this module does it.

A child pays for every page that it writes to first, so whatever Python does only once is done here, before the fork.
"""

from __future__ import annotations

import _thread
import os
import sys
from collections.abc import Callable

# `random` would reseed itself from the system after every fork, just before each case seeds it.
_register_at_fork, os.register_at_fork = os.register_at_fork, lambda **_: None
__import__("random")
os.register_at_fork = _register_at_fork

# Threads would otherwise get stacks as large as the main one.
_thread.stack_size(16 << 20)

# Enough for the interpreter to specialise its bytecode, which it does by writing to it.
_ROUNDS = 20
SAMPLE = '''
from typing import Dict, List, Optional, Tuple
import math

for kind in (int, float, str):  # `typing` remembers these.
    List[kind], List[List[kind]], Optional[kind], Tuple[kind, kind], Dict[str, kind]

def sample(items: List[float], scale: int = 2) -> dict:
    """Uses what most solutions use."""
    kept = sorted(abs(item) for item in items if isinstance(item, float))
    words = " ".join(map(str, kept)).strip().lower().split()
    kept.append(math.floor(max(kept)) * scale)
    return {"kept": kept, "pair": (len(set(words)), [word[:1] for word in words])}
'''


def rehearse(step: Callable[[], object]) -> None:
    """Runs `step` on this file's own sample, never on a request."""
    main = sys.modules["__main__"]
    for _ in range(_ROUNDS):
        step()
    sys.modules["__main__"] = main
    sys.modules.pop("solution", None)
