import json
import os
import tempfile
import unittest
from types import SimpleNamespace

import nearmiss.reward
import torch
from examples import COMPLETIONS, HALF_RIGHT, PROBLEM, REWARDS, RIGHT, WITH_PUBLIC
from fakes import tokenizer, tokens, tool_call
from omegaconf import OmegaConf
from verl import DataProto
from verl.experimental.agent_loop.tool_agent_loop import ToolAgentLoop
from verl.experimental.reward_loop.reward_manager.naive import NaiveRewardManager
from verl.tools.tool_registry import initialize_tools_from_config
from verl.trainer.ppo.reward import get_custom_reward_fn
from verl.utils.reward_score import default_compute_score


async def reward_of(text, truth, source="taco", name="compute_score_async", fields=None, **settings):
    """verl loads the client's one file by its path, decodes the tokens and calls it."""
    function = {"path": nearmiss.reward.__file__, "name": name, "reward_kwargs": settings}
    config = OmegaConf.create({"reward": {"custom_reward_function": function}})
    ids = torch.tensor([tokens(text)])
    columns = {"data_source": [source], "reward_model": [{"ground_truth": truth}], "tool_extra_fields": [fields or {}]}
    data = DataProto.from_dict({"responses": ids, "attention_mask": torch.ones_like(ids)}, columns)
    return await NaiveRewardManager(config, tokenizer(), get_custom_reward_fn(config)).run_single(data)


async def call_tool(code, truth):
    tool = {"class_name": "nearmiss.adapters.verl_tool.RunTestsTool", "config": {"type": "native"}}
    with tempfile.NamedTemporaryFile(suffix=".yaml") as file:
        OmegaConf.save({"tools": [tool]}, file.name)
        tools = {tool.name: tool for tool in initialize_tools_from_config(file.name)}
    loop, agent = SimpleNamespace(tools=tools, max_tool_response_length=999), SimpleNamespace(extra_fields={})
    call = SimpleNamespace(name="run_tests", arguments=json.dumps({"code": code}))
    row = {"run_tests": {"create_kwargs": {"ground_truth": truth}}}
    response, _, _ = await ToolAgentLoop._call_tool(loop, call, row, agent)
    return response.text, agent.extra_fields


class Verl(unittest.IsolatedAsyncioTestCase):
    async def test_rewards(self):
        for name in ("compute_score", "compute_score_async"):
            results = [await reward_of(text + "<|im_end|>", PROBLEM, name=name) for text in COMPLETIONS]
            self.assertEqual([result["reward_score"] for result in results], REWARDS)

    async def test_its_own_scorer_takes_the_rows_that_are_not_code(self):
        fallback = "verl.utils.reward_score:default_compute_score"
        math = await reward_of("#### 72", "72", "openai/gsm8k", fallback=fallback)
        code = await reward_of(HALF_RIGHT, json.dumps(WITH_PUBLIC), fallback=fallback)
        self.assertEqual((math["reward_score"], code["reward_score"]), (1, 0.5))
        self.assertEqual(math["reward_extra_info"].keys(), code["reward_extra_info"].keys())

    async def test_a_tool_turn(self):
        feedback, _ = await call_tool("print(0)", WITH_PUBLIC)
        self.assertIn("0 of 1", feedback)
        answer = f"<|im_end|>\n<|im_start|>user\n<tool_response>\n{RIGHT}\n</tool_response><|im_end|>\n"
        text = f"{tool_call('print(4)')}{answer}<|im_start|>assistant\nDone.<|im_end|>"
        self.assertEqual((await reward_of(text, PROBLEM))["reward_score"], 0.5)

    async def test_a_fault_raises_even_if_it_was_a_tools(self):
        _, fields = await call_tool("print(4)", "client:missing")
        for truth, extra in (("client:missing", None), (PROBLEM, fields)):
            with self.assertRaisesRegex(Exception, "^not_found"):
                await reward_of(RIGHT, truth, fields=extra)

    def test_its_sandbox_client(self):
        url = f"{os.environ['NEARMISS_URL']}/run_code"
        calls = {"fn_name": "f", "inputs": ["1", "2"], "outputs": ["2", "5"]}
        for text, tests in ((HALF_RIGHT, WITH_PUBLIC), ("```python\ndef f(n): return n + 1\n```", calls)):
            self.assertEqual(default_compute_score("taco", text, json.dumps(tests), sandbox_fusion_url=url), 0.5)
