"""Client for the nearmiss grading service, with reward functions for verl and TRL."""

from .reward import (
    Client,
    GradeReply,
    NearmissError,
    TrlReward,
    compute_score,
    compute_score_async,
    compute_score_batch,
    trl_reward,
)

__all__ = [
    "Client",
    "GradeReply",
    "NearmissError",
    "TrlReward",
    "compute_score",
    "compute_score_async",
    "compute_score_batch",
    "trl_reward",
]
