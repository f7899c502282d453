import unittest

import nearmiss
from examples import COMPLETIONS, PROBLEM, REWARDS
from swift.rewards import orms
from swift.rl_core.data import GRPOSample
from swift.rl_core.grpo_algorithm import compute_rewards_per_func
from swift.utils import import_external_file

import_external_file(f"{nearmiss.__path__[0]}/adapters/swift_plugin.py")


def rewards_on(problem):
    samples = [GRPOSample([{"role": "assistant", "content": text}], extra={"problem": problem}) for text in COMPLETIONS]
    return compute_rewards_per_func(samples, [orms["nearmiss"](args=None)], None, "cpu").flatten().tolist()


class Swift(unittest.TestCase):
    def test_rewards(self):
        self.assertEqual(rewards_on(PROBLEM), REWARDS)

    def test_a_fault_raises(self):
        self.assertRaises(nearmiss.NearmissError, rewards_on, "client:missing")
