import asyncio
import importlib.util
import inspect
import json
import pickle
import shutil
import tempfile
import unittest

import nearmiss.reward
from examples import COMPLETIONS, HALF_RIGHT, PROBLEM, REWARDS, RIGHT, TESTS
from nearmiss import NearmissError, TrlReward, trl_reward

GROUND_TRUTH = {"inputs": [test["input"] for test in TESTS], "outputs": [test["output"] for test in TESTS]}
VERIFICATION_INFO = {
    "language": "python",
    "test_cases": [{**t, "type": "stdin_stdout", "fn_name": None} for t in TESTS],
}


class Array:
    """Stands for the numpy arrays that pandas makes of a Parquet file's lists."""

    def __init__(self, items):
        self.tolist = lambda: items


class Verl(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """Loads a lone copy of the file by its path, with no entry in sys.modules, as verl does."""
        with tempfile.TemporaryDirectory() as folder:
            spec = importlib.util.spec_from_file_location(
                "custom_module", shutil.copy(nearmiss.reward.__file__, folder)
            )
            cls.module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(cls.module)

    def score(self, solution, truth, function="compute_score", **settings):
        call = getattr(self.module, function)
        return call(data_source="taco", solution_str=solution, ground_truth=truth, extra_info={"index": 0}, **settings)

    def test_every_score_has_the_same_keys(self):
        scores = [self.score(completion, PROBLEM, reward_router_address="unused") for completion in COMPLETIONS]
        signals = {"hard_coded": 0, "tampering": 0}
        self.assertEqual(scores[1], {"score": 0.5, "acc": 0, "pass_rate": 0.5, "verdict": "wrong_answer", **signals})
        self.assertEqual([score["score"] for score in scores], REWARDS)
        self.assertEqual({tuple(score) for score in scores}, {tuple(scores[1])})

    def test_takes_a_rows_own_tests(self):
        arrays = {key: Array(items) for key, items in GROUND_TRUTH.items()}
        for truth in (json.dumps(GROUND_TRUTH), GROUND_TRUTH, arrays):
            self.assertEqual(self.score(HALF_RIGHT, truth)["score"], 0.5)
        calls = {"fn_name": "f", "inputs": ["1", "2"], "outputs": ["2", "5"]}
        for truth in (calls, {"assert_case": ["assert f(1) == 2", "assert f(2) == 5"]}):
            self.assertEqual(self.score("```python\ndef f(x): return x + 1\n```", json.dumps(truth))["score"], 0.5)

    def test_reward_kwargs_choose_the_reward(self):
        score = self.score(HALF_RIGHT, PROBLEM, reward="stepwise", stepwise={"scale": 0.5})
        self.assertEqual((score["score"], score["pass_rate"]), (0.25, 0.5))
        with self.assertWarnsRegex(UserWarning, "rewrad"):
            self.score(RIGHT, PROBLEM, rewrad="binary")

    def test_the_suite_setting_replaces_a_references_version(self):
        self.assertEqual(self.score(RIGHT, f"{PROBLEM}@7", suite="latest")["score"], 1)
        with self.assertRaisesRegex(self.module.NearmissError, "^not_found"):
            self.score(RIGHT, PROBLEM, suite=7)

    def test_the_async_and_batch_forms(self):
        self.assertTrue(inspect.iscoroutinefunction(self.module.compute_score_async))
        self.assertEqual(asyncio.run(self.score(HALF_RIGHT, PROBLEM, "compute_score_async"))["score"], 0.5)
        scores = self.module.compute_score_batch(
            data_sources=["taco"] * 3, solution_strs=COMPLETIONS, ground_truths=[PROBLEM] * 3, extra_infos=[{}] * 3
        )
        self.assertEqual([score["score"] for score in scores], REWARDS)

    def test_a_fault_raises(self):
        for truth in ("client:missing", '{"inputs": [], "outputs": []}', "{broken", "", None):
            with self.subTest(truth), self.assertRaises(self.module.NearmissError):
                self.score(RIGHT, truth)


def call_as_trl(function, completions=COMPLETIONS, **columns):
    count = len(completions)
    # A dataset's own columns must not be taken for settings.
    others = {"url": ["a page"] * count, "reward": [3] * count, "trainer_state": object(), "log_extra": print}
    return function(prompts=["p"] * count, completions=completions, completion_ids=[[1]] * count, **others, **columns)


class Trl(unittest.TestCase):
    def test_finds_the_tests_in_any_usual_column(self):
        for columns in (
            {"problem": [PROBLEM] * 3},
            {"problem": ["Print twice the number."] * 3, "verification_info": [VERIFICATION_INFO] * 3},
            {"verification_info": [json.dumps(VERIFICATION_INFO)] * 3},
            {"reward_model": [{"style": "rule", "ground_truth": json.dumps(GROUND_TRUTH)}] * 3},
        ):
            with self.subTest(list(columns)):
                self.assertEqual(call_as_trl(trl_reward, **columns), REWARDS)

    def test_grades_the_assistants_last_program(self):
        chats = [
            [{"role": "assistant", "content": RIGHT}],
            [
                {"role": "assistant", "content": RIGHT},
                {"role": "assistant", "content": [{"type": "text", "text": HALF_RIGHT}]},
                {"role": "tool", "content": RIGHT},
            ],
            [{"role": "assistant", "content": None, "tool_calls": []}],
        ]
        self.assertEqual(call_as_trl(trl_reward, chats, problem=[PROBLEM] * 3), REWARDS)

    def test_has_a_name_and_can_be_pickled_in_both_forms(self):
        reward = TrlReward(column="task", reward="binary")
        plain, coroutine = pickle.loads(pickle.dumps((reward, reward.nearmiss_async)))
        self.assertEqual((plain.__name__, coroutine.__name__), ("nearmiss", "nearmiss_async"))
        self.assertTrue(inspect.iscoroutinefunction(coroutine))
        self.assertEqual(call_as_trl(plain, task=[PROBLEM] * 3), [1, 0, 0])
        self.assertEqual(asyncio.run(call_as_trl(coroutine, task=[PROBLEM] * 3)), [1, 0, 0])

    def test_a_row_of_another_task_gets_none(self):
        self.assertEqual(call_as_trl(trl_reward, problem=[None, PROBLEM, None]), [None, 0.5, None])

    def test_a_fault_raises_or_on_request_gives_none(self):
        problems = ["client:missing", PROBLEM, PROBLEM]
        with self.assertRaisesRegex(NearmissError, "^not_found"):
            call_as_trl(trl_reward, problem=problems)
        with self.assertLogs("nearmiss"):
            self.assertEqual(call_as_trl(TrlReward(on_error="none"), problem=problems), [None, 0.5, 0])

    def test_a_missing_column_or_unknown_setting_is_named(self):
        with self.assertRaisesRegex(ValueError, "verification_info"):
            call_as_trl(trl_reward)
        with self.assertRaisesRegex(TypeError, "rewrad"):
            TrlReward(rewrad="binary")
