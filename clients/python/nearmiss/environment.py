"""An episode of several turns: feedback from the public tests, and a reward from all of them."""

from __future__ import annotations

from typing import Any

from .reward import GradeReply, NearmissError, _check_settings, _shared_client
from .sample import _row_request, score

NO_PUBLIC_TESTS = "This problem has no public tests, so nothing was run."


class Environment:
    """One rollout at a time. TRL takes the class as `environment_factory`, and offers `run_tests` as a tool.

    `last` is the reply behind the latest feedback or reward.
    """

    def __init__(self, **settings: Any) -> None:
        _check_settings(settings)
        self._settings = settings
        self.reset()

    def reset(self, **row: Any) -> None:
        """Starts an episode on a dataset's row."""
        self._row, self._code = row, ""
        self._fault: Exception | None = None
        self.last: GradeReply | None = None

    def run_tests(self, code: str) -> str:
        """Runs a solution on the public tests. The last solution that you run is your answer.

        Args:
            code: The whole program.

        Returns:
            How many tests passed, and how the others failed.
        """
        # A policy may pass anything as a tool's argument, and that is no fault of the service.
        self._code, self.last = code if isinstance(code, str) else "", None
        try:
            # A public run is for its feedback, so it needs none of the reward's settings.
            settings = {**self._settings, "reward": None, "speed_bonus": None, "coverage": None}
            request = _row_request(self._code, self._row, None, settings)
            self.last = _shared_client(settings).grade(**request, only="public")
        except Exception as error:
            if isinstance(error, NearmissError) and error.code == "no_public_tests":
                return NO_PUBLIC_TESTS
            # Trainers show a tool's exception to the policy and go on, so it is raised again with the reward.
            self._fault = error
            raise
        return self.last["feedback"]

    def get_reward(self, completion: Any = None) -> float:
        """The reward on all tests: of `completion`, or else of the last code that was run."""
        if self._fault:
            raise self._fault
        self.last = score(self._code if completion is None else completion, self._row, **self._settings)
        return float(self.last["reward"])
