"""An environment for SkyRL. Register `nearmiss.adapters.skyrl_env:CodeEnv` as its entry point."""

# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from skyrl_gym.envs.base_text_env import BaseTextEnv

from nearmiss import Environment, figures_of


class CodeEnv(BaseTextEnv):
    """Each reply gets feedback until it passes the public tests or `max_turns` is reached. The last one is rewarded."""

    def __init__(self, env_config: Mapping[str, Any] | None = None, extras: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self.turns = 0
        self.max_turns = (extras or {}).get("max_turns", 1)
        self._environment = Environment(**(env_config or {}))
        self._environment.reset(**(extras or {}))
        self._figures: dict[str, float] = {}

    def step(self, action: str) -> dict[str, Any]:
        environment = self._environment
        self.turns += 1
        if self.turns < self.max_turns:
            feedback = environment.run_tests(action)
            if environment.last and environment.last["verdict"] != "accepted":
                observations = [{"role": "user", "content": feedback}]
                return {"observations": observations, "reward": 0.0, "done": False, "metadata": {}}
        reward = environment.get_reward(action)
        self._figures = figures_of(environment.last) if environment.last else {}
        return {"observations": [], "reward": reward, "done": True, "metadata": self._figures}

    def get_metrics(self) -> dict[str, float]:
        return self._figures
