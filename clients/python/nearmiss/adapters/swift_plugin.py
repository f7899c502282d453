"""A plug-in for ms-swift: give this file to `--external_plugins`, and `nearmiss` to `--reward_funcs`."""

# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from swift.rewards import ORM, orms

from nearmiss import TrlReward


class NearmissReward(ORM):
    """Subclass it to give `reward` other settings."""

    reward = TrlReward()

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float | None]:
        return self.reward(completions, **columns)


orms["nearmiss"] = NearmissReward
