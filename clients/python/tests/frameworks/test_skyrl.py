import json
import unittest

import skyrl_gym
from examples import HALF_RIGHT, RIGHT, WITH_PUBLIC
from nearmiss import NearmissError
from omegaconf import DictConfig

skyrl_gym.register(id="nearmiss", entry_point="nearmiss.adapters.skyrl_env:CodeEnv")


def environment(truth, max_turns=1, **settings):
    extras = {"reward_spec": {"method": "rule", "ground_truth": truth}, "max_turns": max_turns}
    return skyrl_gym.make("nearmiss", env_config=DictConfig(settings), extras=extras)


class SkyRl(unittest.TestCase):
    def test_gives_feedback_until_the_public_tests_pass(self):
        env = environment(json.dumps(WITH_PUBLIC), 5, reward="stepwise", stepwise={"scale": 0.5})
        first, second = env.step("```python\nprint(0)\n```"), env.step(HALF_RIGHT)
        self.assertIn("0 of 1", first["observations"][0]["content"])
        self.assertEqual((first["done"], second["done"], second["reward"]), (False, True, 0.25))
        self.assertEqual(env.aggregate_metrics([env.get_metrics()])["pass_rate"], 0.5)

    def test_agrees_with_its_own_grader_on_its_own_rows(self):
        case = {"input": "[1, 1]", "output": "[1]", "testtype": "functional", "metadata": {"func_name": "f"}}
        extras = {"reward_spec": {"ground_truth": json.dumps([case])}}
        for body, reward in (("a[:1]", 1), ("a[0]", 0)):
            text = f"```python\nclass Solution:\n    def f(self, a): return {body}\n```"
            own = skyrl_gym.make("lcb", env_config=DictConfig({}), extras=extras).step(text)["reward"]
            self.assertEqual((environment(json.dumps([case])).step(text)["reward"], own), (reward, reward))

    def test_a_fault_raises(self):
        self.assertRaises(NearmissError, environment("client:missing").step, RIGHT)
