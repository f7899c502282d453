"""A workflow for AReaL."""

# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

from typing import Any

from areal.workflow.rlvr import RLVRWorkflow

from nearmiss import score_async


class CodeWorkflow(RLVRWorkflow):
    """`RLVRWorkflow`, with the client's `settings` in the place of `reward_fn`."""

    def __init__(self, settings: dict[str, Any] | None = None, **kwargs: Any) -> None:
        super().__init__(reward_fn=self._reward, **kwargs)
        self._settings = settings or {}
        # AReaL's own wrapper gives 0 to a reward that takes over 15 s, as one in a long queue does.
        self.async_reward_fn = self._reward

    async def _reward(self, prompt: str, completion: str, /, *_: Any, **row: Any) -> float:
        return float((await score_async(completion, row, prompt, **self._settings))["reward"])
