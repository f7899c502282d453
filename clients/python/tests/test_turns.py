import asyncio
import json
import unittest

from examples import HALF_RIGHT, PROBLEM, RIGHT, TESTS, WITH_PUBLIC
from nearmiss import (
    Environment,
    NearmissError,
    TrlReward,
    compute_score,
    compute_score_async,
    execution_mask,
    score,
    score_async,
)


class Episodes(unittest.TestCase):
    def test_feedback_is_public_and_the_reward_is_not(self):
        environment = Environment()
        environment.reset(ground_truth=WITH_PUBLIC)
        self.assertIn("Expected:\n4", environment.run_tests("print(0)"))
        self.assertEqual(environment.run_tests("print(4)"), "Public tests passed: 1 of 1.")
        self.assertEqual((environment.get_reward(), environment.get_reward(RIGHT)), (0.5, 1))
        environment.reset(problem=PROBLEM)
        self.assertEqual(environment.get_reward(), 0)
        self.assertIn("no public tests", environment.run_tests(RIGHT))
        self.assertEqual(environment.get_reward(), 1)

    def test_a_policys_bad_argument_is_no_fault(self):
        environment = Environment()
        environment.reset(ground_truth=WITH_PUBLIC)
        self.assertIn("No code", environment.run_tests(7))
        self.assertEqual(environment.get_reward(), 0)

    def test_a_fault_in_a_turn_is_raised_again_with_the_reward(self):
        environment = Environment()
        environment.reset(problem="client:missing")
        self.assertRaises(NearmissError, environment.run_tests, RIGHT)
        self.assertRaises(NearmissError, environment.get_reward)


class Samples(unittest.TestCase):
    def test_finds_the_tests_in_each_frameworks_row(self):
        text = json.dumps(TESTS)
        for row in (PROBLEM, TESTS, WITH_PUBLIC, {"reward_spec": {"ground_truth": text}}, {"unit_tests": WITH_PUBLIC}):
            self.assertEqual(score(HALF_RIGHT, row)["reward"], 0.5)
        self.assertEqual(asyncio.run(score_async(RIGHT, {"problem": "Double it.", "tests": text}))["reward"], 1)

    def test_reasoning_is_open_by_the_prompt_unless_the_trainer_took_it_out(self):
        self.assertEqual(score(RIGHT, PROBLEM, prompt="Q<think>\n")["verdict"], "no_code")
        parsed = [{"role": "assistant", "reasoning_content": "Hm.", "content": RIGHT}]
        self.assertEqual(score(parsed, PROBLEM, reasoning_open=True)["reward"], 1)

    def test_takes_code_from_a_tool_call(self):
        call = {"function": {"name": "run", "arguments": {"code": "print(int(input()) * 2)  # </tool_call>"}}}
        chat = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": HALF_RIGHT}]
        self.assertEqual(score([*chat, {"role": "assistant", "content": "Done."}], PROBLEM)["reward"], 1)

    def test_a_rows_language_is_used_and_an_unknown_one_is_an_error(self):
        completions = ["```js\nconsole.log(4)\n```"]
        self.assertEqual(TrlReward()(completions, problem=[PROBLEM], language=["JavaScript"]), [0.5])
        self.assertRaises(NearmissError, TrlReward(), completions, problem=[PROBLEM], language=["cobol"])

    def test_masks_the_lines_that_no_test_ran(self):
        completion = "😀\n```python\nn = int(input())\nif n < 0:\n    n = 0\nprint(2 * n)\n```"
        reply = score(completion, PROBLEM, coverage=True)
        mask = execution_mask(completion, reply)
        self.assertEqual("".join(c for c, kept in zip(completion, mask) if not kept), "    n = 0\n")
        at = completion.index("n = 0")
        self.assertEqual(execution_mask(completion, reply, [(0, 0), (at - 5, at + 1), (at + 5, at + 11)]), [1, 0, 1])


def math_for_verl(data_source, solution_str, ground_truth, extra_info):
    return 0.25


class MixedDatasets(unittest.TestCase):
    def test_verl_sends_other_rows_to_the_fallback_with_the_same_keys(self):
        settings = {"fallback": f"{__name__}:math_for_verl"}
        ours = compute_score("code", RIGHT, json.dumps(WITH_PUBLIC), **settings)
        for answer in ("42", "[1, 2]", "3:4", "\\frac{1}{2}", 7):
            other = asyncio.run(compute_score_async("math", "42", answer, **settings))
            self.assertEqual((ours["score"], other["score"], other.keys()), (1, 0.25, ours.keys()))
        self.assertEqual(compute_score("math", "", "x:y", code_sources=["code"], **settings)["score"], 0.25)

    def test_broken_tests_are_still_an_error(self):
        self.assertRaises(NearmissError, compute_score, "code", RIGHT, '{"inputs": [', fallback=math_for_verl)

    def test_trl_calls_the_fallback_on_the_other_rows_alone(self):
        reward = TrlReward(fallback=lambda completions, answer, **_: [float(completions == answer)] * len(answer))
        columns = {"ground_truth": [None, PROBLEM, "7"], "answer": ["6", None, "7"]}
        self.assertEqual(reward(["6", HALF_RIGHT, "7"], **columns), [1, 0.5, 1])
        self.assertEqual(asyncio.run(reward.nearmiss_async(["6", HALF_RIGHT, "7"], **columns)), [1, 0.5, 1])
