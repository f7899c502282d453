"""Grades one completion against one dataset row, and turns the reply into a loss mask."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .reward import TRL_COLUMNS, GradeReply, _check_settings, _over_row, _request, _shared_client

# SkyRL, DeepCoder and NeMo Gym have names of their own for a row's tests.
COLUMNS = (*TRL_COLUMNS[:-1], "reward_spec", "tests", "unit_tests", TRL_COLUMNS[-1])


def _row_request(completion: Any, row: Any, prompt: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    _check_settings(settings)
    if not isinstance(row, Mapping):
        return _request(completion, row, settings, prompt)
    tests = next((row[name] for name in COLUMNS if row.get(name) is not None), row)
    return _request(completion, tests, _over_row(settings, language=row.get("language")), prompt)


def score(completion: Any, row: Any, prompt: Any = None, **settings: Any) -> GradeReply:
    """Grades a completion, which is text or a list of messages. A fault raises NearmissError.

    `row` is a dataset's row, or its tests alone, or a problem reference. A `prompt` that is text shows whether the
    completion starts inside a reasoning block.
    """
    return _shared_client(settings).grade(**_row_request(completion, row, prompt, settings))


async def score_async(completion: Any, row: Any, prompt: Any = None, **settings: Any) -> GradeReply:
    return await _shared_client(settings).grade_async(**_row_request(completion, row, prompt, settings))


def execution_mask(completion: str, reply: GradeReply, offsets: Iterable[Sequence[int]] | None = None) -> list[int]:
    """0 for each character of a code line that no test ran, and 1 for every other, as in StepCoder.

    The reply must come from `coverage=True`. With a tokenizer's `offset_mapping`, there is one item for each token.
    Nothing is masked where no line ran, so that code which does not compile still bears its reward.
    """
    if "executed_lines" not in reply:
        raise ValueError("the reply has no executed_lines: grade with coverage=True")
    mask = [1] * len(completion)
    executed, span = set(reply["executed_lines"] or ()), reply["code_span"]
    if executed and span:
        at = span[0]
        for number, line in enumerate(completion[at : span[1]].split("\n"), 1):
            end = min(at + len(line) + 1, span[1])
            if number not in executed and line.strip()[:1] not in ("", "#"):
                mask[at:end] = [0] * (end - at)
            at = end
    if offsets is None:
        return mask

    def keeps(start: int, end: int) -> int:
        visible = [mask[at] for at in range(start, end) if not completion[at].isspace()]
        return max(visible or mask[start:end], default=1)

    return [keeps(start, end) for start, end in offsets]
