"""The tokenizer that the frameworks' tests share, and what stands in for a policy."""

import json
from functools import cache

from transformers import AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@cache
def tokenizer():
    return AutoTokenizer.from_pretrained(MODEL)


def tokens(text):
    return tokenizer().encode(text, add_special_tokens=False)


def tool_call(code):
    return f"<tool_call>\n{json.dumps({'name': 'run_tests', 'arguments': {'code': code}})}\n</tool_call>"
