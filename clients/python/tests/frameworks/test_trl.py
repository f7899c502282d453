import tempfile
import unittest

from examples import WITH_PUBLIC
from fakes import MODEL, tokens, tool_call
from nearmiss import Environment, NearmissError, TrlReward
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen3_chat_template

from datasets import Dataset


class ScriptedTrainer(GRPOTrainer):
    """No small model calls tools, so the policy's turns are written out."""

    def _generate_single_turn(self, prompt_ids, *_, **__):
        self.seen.append(self.processing_class.decode(prompt_ids[0]))
        return [tokens(text + "<|im_end|>") for text in self.turns.pop(0)], None, None


def train(truth):
    tokenizer = AutoTokenizer.from_pretrained(MODEL, chat_template=qwen3_chat_template)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes))
    rows = Dataset.from_list([{"prompt": [{"role": "user", "content": "Double n."}], "ground_truth": truth}])
    with tempfile.TemporaryDirectory() as folder:
        batch = {"num_generations": 2, "per_device_train_batch_size": 2, "max_completion_length": 400}
        config = GRPOConfig(folder, max_steps=1, logging_steps=1, use_cpu=True, bf16=False, report_to="none", **batch)
        trainer = ScriptedTrainer(
            model, [TrlReward()], config, rows, processing_class=tokenizer, environment_factory=Environment
        )
        second = [tool_call("print(2 * int(input()))"), tool_call("print(4)")]
        trainer.turns, trainer.seen = [[tool_call("print(0)")] * 2, second, ["Done."] * 2], []
        trainer.train()
    return trainer


class TrlEnvironments(unittest.TestCase):
    def test_a_step_with_tool_turns(self):
        trainer = train(WITH_PUBLIC)
        self.assertIn("Public tests passed: 0 of 1", trainer.seen[1])
        log = trainer.state.log_history[0]
        self.assertEqual((log["rewards/Environment/mean"], log["rewards/nearmiss/mean"]), (0.75, 0.75))
        self.assertEqual(log["nearmiss/acc"], 0.5)

    def test_a_fault_stops_the_step(self):
        self.assertRaises(NearmissError, train, "client:missing")
