"""Tool calling, with a sample of worked examples in the system prompt."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

from erp_harness.agents.strategies.tool_calling import ToolCalling
from erp_harness.core.agent import AgentView
from erp_harness.core.errors import BadInput
from erp_harness.core.text_files import numbered_lines, read_text
from erp_harness.models.prompts import prompt
from erp_harness.models.run_models import RunModels

_MAX_BYTES = 100_000_000

_SHOTS = 5


class FewShot(ToolCalling):
    def __init__(self, models: RunModels, view: AgentView, examples: Sequence[str]) -> None:
        super().__init__(models, view)
        rng = random.Random(f"{models.seed}/{view.problem_id}/{view.trial}")
        self._shots = rng.sample(examples, min(_SHOTS, len(examples)))

    def instructions(self) -> str:
        shots = (f"## Example {number}\n{shot}" for number, shot in enumerate(self._shots, 1))
        return prompt(__file__, "few_shot", examples="\n\n".join(shots))


def load_examples(path: Path | None) -> list[str]:
    """Read the examples of --few-shot-displays-path, one JSON object on each line."""
    if path is None:
        raise BadInput("--agent-strategy few-shot needs examples. Give --few-shot-displays-path.")
    try:
        lines = numbered_lines(read_text(path, _MAX_BYTES, "Keep fewer examples."))
    except OSError as error:
        raise BadInput(f"--few-shot-displays-path: cannot read {path}: {error}") from None
    examples = [_parse_example(line, f"{path}, line {number}") for number, line in lines]
    if not examples:
        raise BadInput(f"{path} holds no examples.")
    return examples


def _parse_example(line: str, place: str) -> str:
    advice = 'Each line must be one JSON object like {"messages_display": "..."}.'
    try:
        example = json.loads(line)["messages_display"]
    except json.JSONDecodeError as error:
        raise BadInput(f"{place}, column {error.colno}: not JSON. {advice}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        example = None
    if not isinstance(example, str) or not example.strip():
        raise BadInput(f'{place} has no text under "messages_display". {advice}')
    return example
