"""Trains a small model with TRL's GRPOTrainer on rewards from nearmiss. It needs no GPU.

    uv run clients/python/examples/trl_grpo.py

Run it in a built checkout. It starts a server of its own, unless NEARMISS_URL names one.
"""

# /// script
# requires-python = ">=3.11"
# dependencies = ["nearmiss", "trl>=1.20"]
# [tool.uv.sources]
# nearmiss = { path = ".." }
# ///
# mypy: disable-error-code="import-not-found, attr-defined"

from __future__ import annotations

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nearmiss import TrlReward
from trl import GRPOConfig, GRPOTrainer

from datasets import Dataset

COMMAND = Path(__file__).resolve().parents[3] / "dist" / "cli" / "main.js"
# A signature, what the function returns, and its tests.
PROBLEMS = [
    ("last(items)", "the last item of a list", ["last([1, 2]) == 2", "last([7]) == 7", "last([3, 1, 2]) == 2"]),
    ("is_odd(n)", "whether n is odd", ["is_odd(3) == True", "is_odd(8) == False", "is_odd(-1) == True"]),
    ("spread(items)", "the largest item minus the smallest", ["spread([4, 9]) == 5", "spread([6, 1, 3]) == 5"]),
    ("shout(text)", "the text in upper case, with ! added", ["shout('hi') == 'HI!'", "shout('') == '!'"]),
    ("count_zeros(items)", "how many items are 0", ["count_zeros([0, 1, 0]) == 2", "count_zeros([]) == 0"]),
    ("cube(n)", "n to the power of 3", ["cube(2) == 8", "cube(-3) == -27", "cube(1) == 1"]),
]


def row_of(signature: str, returns: str, tests: list[str]) -> dict[str, Any]:
    question = f"Write a Python function `{signature}` that returns {returns}. Reply with the code alone."
    asserts = [f"assert {test}" for test in tests]
    return {"prompt": [{"role": "user", "content": question}], "ground_truth": {"assert_case": asserts}}


@contextmanager
def server(folder: str) -> Iterator[str]:
    if url := os.environ.get("NEARMISS_URL"):
        yield url
        return
    command = ["node", str(COMMAND), "serve", "--port", "0"]
    environment = {**os.environ, "NEARMISS_HOME": f"{folder}/nearmiss"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            started = next(filter(None, (re.search(r"serving at (\S+)", line) for line in process.stdout or ())), None)
            if not started:
                raise SystemExit("the server did not start: run `npm ci && npm run build` first")
            yield started[1]
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--group", type=int, default=6, help="completions of the one problem in each step")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, server(folder) as url:
        config = GRPOConfig(
            output_dir=folder,
            max_steps=options.steps,
            num_generations=options.group,
            per_device_train_batch_size=options.group,
            max_completion_length=48,
            temperature=0.7,
            learning_rate=1e-5,
            use_cpu=True,
            bf16=False,
            gradient_checkpointing=False,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        rows = Dataset.from_list([row_of(*problem) for problem in PROBLEMS])
        reward = TrlReward(url=url)
        trainer = GRPOTrainer(model=options.model, args=config, train_dataset=rows, reward_funcs=[reward])
        trainer.train()
    for log in trainer.state.log_history:
        if "reward" in log:
            print(f"step {log['step']}: mean reward {log['reward']:.3f}, gradient norm {log['grad_norm']:.3f}")


if __name__ == "__main__":
    main()
