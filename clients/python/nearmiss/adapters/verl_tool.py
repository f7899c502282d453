"""The `run_tests` tool for verl's agent loop. The reward is still `compute_score`'s."""

# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import asyncio
import json
from typing import Any
from uuid import uuid4

from verl.tools.base_tool import BaseTool
from verl.tools.schemas import OpenAIFunctionToolSchema, ToolResponse

from nearmiss import Environment

SCHEMA = {
    "name": "run_tests",
    "description": "Runs a solution on the public tests, and says which fail.",
    "parameters": {
        "type": "object",
        "properties": {"code": {"type": "string", "description": "The whole program."}},
        "required": ["code"],
    },
}


class RunTestsTool(BaseTool):
    """Its `config` holds the client's settings, and a row's `create_kwargs` hold its `ground_truth`."""

    def __init__(self, config: dict[str, Any], tool_schema: Any = None) -> None:
        super().__init__(config, tool_schema or OpenAIFunctionToolSchema(type="function", function=SCHEMA))
        self._settings = {name: value for name, value in config.items() if name != "type"}
        self._environments: dict[str, Environment] = {}
        Environment(**self._settings)  # A misspelt setting fails now, and not in every call.

    async def create(self, instance_id: str | None = None, **kwargs: Any) -> tuple[str, Any]:
        instance_id = instance_id or uuid4().hex
        self._environments[instance_id] = Environment(**self._settings)
        self._environments[instance_id].reset(**kwargs.get("create_kwargs", {}))
        return instance_id, ToolResponse()

    async def execute(self, instance_id: str, parameters: Any, **kwargs: Any) -> tuple[Any, float, dict[str, Any]]:
        code = parameters.get("code", "")
        try:
            feedback = await asyncio.to_thread(self._environments[instance_id].run_tests, code)
        except Exception as error:
            # verl shows the exception to the policy and goes on. This field reaches `compute_score`, which raises it.
            if "agent_data" in kwargs:
                fault = [getattr(error, "code", "internal"), getattr(error, "message", repr(error))]
                kwargs["agent_data"].extra_fields["nearmiss_fault"] = json.dumps(fault)
            raise
        return ToolResponse(text=feedback), 0.0, {}

    async def calc_reward(self, instance_id: str, **_: Any) -> float:
        return await asyncio.to_thread(self._environments[instance_id].get_reward)

    async def release(self, instance_id: str, **_: Any) -> None:
        self._environments.pop(instance_id, None)
