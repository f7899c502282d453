import unittest

import verifiers.v1 as vf
from examples import COMPLETIONS, PROBLEM, REWARDS, RIGHT, WITH_PUBLIC
from nearmiss.adapters.verifiers_task import CodeData, CodeTask
from verifiers.v1.errors import TaskError
from verifiers.v1.graph import MessageNode


def rollout(text, truth):
    node = MessageNode(message=vf.AssistantMessage(content=text), sampled=True)
    return CodeTask(CodeData(ground_truth=truth)), vf.Trace.model_construct(nodes=[node])


class Verifiers(unittest.IsolatedAsyncioTestCase):
    async def test_rewards(self):
        for truth in (PROBLEM, WITH_PUBLIC):
            for text, reward in zip(COMPLETIONS, REWARDS):
                task, trace = rollout(text, truth)
                await task.score(trace)
                self.assertEqual((trace.rewards["nearmiss"].score, trace.metrics["pass_rate"]), (reward, reward))

    async def test_a_fault_leaves_no_reward(self):
        task, trace = rollout(RIGHT, "client:missing")
        with self.assertRaises(TaskError):
            await task.score(trace)
        self.assertIsNone(trace.rewards["nearmiss"])
