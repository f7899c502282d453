"""Client for the nearmiss grading service, with reward functions and environments for trainers."""

from .environment import Environment
from .reward import (
    Client,
    GradeReply,
    NearmissError,
    TrlReward,
    compute_score,
    compute_score_async,
    compute_score_batch,
    figures_of,
    trl_reward,
)
from .sample import execution_mask, score, score_async

__all__ = [
    "Client",
    "Environment",
    "GradeReply",
    "NearmissError",
    "TrlReward",
    "compute_score",
    "compute_score_async",
    "compute_score_batch",
    "execution_mask",
    "figures_of",
    "score",
    "score_async",
    "trl_reward",
]
