"""An evaluator for rllm."""

# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="import-not-found"
from typing import Any

import rllm
from rllm.eval.types import EvalOutput, Signal

from nearmiss import figures_of, score


def code_evaluator(**settings: Any) -> Any:
    """Grades an episode's `answer` artifact against its task's row."""

    def nearmiss(task: Any, episode: Any) -> Any:
        reply = score(str(episode.artifacts.get("answer") or ""), getattr(task, "metadata", task), **settings)
        signals = [Signal(name=name, value=value) for name, value in figures_of(reply).items()]
        return EvalOutput(reward=float(reply["reward"]), is_correct=reply["verdict"] == "accepted", signals=signals)

    return rllm.evaluator(nearmiss)
