import os
import sys
import unittest
from importlib.machinery import ModuleSpec
from types import SimpleNamespace
from unittest import mock

import torch
from examples import COMPLETIONS, PROBLEM, REWARDS, RIGHT
from fakes import tokenizer, tokens
from openrlhf.utils.agent import SingleTurnAgentExecutor

# These start GPU engines, which the reward's path never touches. The other frameworks must not find the stand-ins.
ENGINES = ("vllm", "openrlhf.trainer.ray", "openrlhf.trainer.ray.vllm_engine")
sys.modules.update(dict.fromkeys(ENGINES, mock.MagicMock(__spec__=ModuleSpec("engine", None))))
try:
    from openrlhf.trainer.ppo_utils.samples_generator import SamplesGenerator
finally:
    for name in ENGINES:
        del sys.modules[name]


async def experience_of(text, label=PROBLEM, prompt="<|im_start|>assistant\n"):
    output = SimpleNamespace(token_ids=tokens(text + "<|im_end|>"), finish_reason="stop")
    engine = SimpleNamespace(generate=mock.AsyncMock(return_value=SimpleNamespace(outputs=[output])))
    executor = SingleTurnAgentExecutor(f"{os.environ['NEARMISS_URL']}/trainers/openrlhf")
    sampling = SimpleNamespace(max_tokens=99, logprobs=None)
    response = await executor.execute(prompt, label, sampling, 999, tokenizer(), engine)
    return SamplesGenerator._process_response_into_experience(None, response)


class OpenRlhf(unittest.IsolatedAsyncioTestCase):
    async def test_every_reward_becomes_a_float_tensor(self):
        experiences = [await experience_of(text) for text in COMPLETIONS]
        self.assertEqual([experience.rewards.item() for experience in experiences], REWARDS)
        tensors = [tensor for it in experiences for tensor in (it.rewards, it.scores, it.info["accepted"])]
        self.assertEqual({tensor.dtype for tensor in tensors}, {torch.float32})

    async def test_neither_the_prompt_nor_open_reasoning_earns(self):
        self.assertEqual((await experience_of("No.", prompt=RIGHT + "\n")).rewards.item(), 0)
        self.assertEqual((await experience_of(RIGHT, prompt="<|im_start|>assistant\n<think>\n")).rewards.item(), 0)

    async def test_a_fault_leaves_no_reward(self):
        self.assertIsNone((await experience_of(RIGHT, "client:missing")).rewards)
