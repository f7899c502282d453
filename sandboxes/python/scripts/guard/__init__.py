"""What keeps a solution from reading a script's answers, replacing its judges or passing with a wildcard."""

from __future__ import annotations

from typing import NoReturn

# What the solution was caught at. One entry fails every test of the script, even if the exception is swallowed.
caught: list[str] = []


def refuse(deed: str) -> NoReturn:
    caught.append(deed)
    raise PermissionError(f"the solution {deed}")
