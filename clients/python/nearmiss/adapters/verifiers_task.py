"""A task for the v1 API of verifiers, in which a fault fails the rollout and leaves its reward unset."""

# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="import-not-found"
from typing import Any, ClassVar

import verifiers.v1 as vf

from nearmiss import figures_of, score_async


class CodeData(vf.TaskData):
    ground_truth: Any
    """The row's tests, or a problem reference."""


class CodeTask(vf.Task[CodeData]):
    """Subclass it to give `settings`."""

    settings: ClassVar[dict[str, Any]] = {}

    @vf.reward
    async def nearmiss(self, trace: vf.Trace) -> float:
        messages = [message.model_dump() for message in trace.assistant_messages]
        reply = await score_async(trace.root_reply or messages, self.data.model_dump(), **self.settings)
        trace.record_metrics(figures_of(reply))
        return float(reply["reward"])
