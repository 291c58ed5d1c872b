"""Separates what a model says from the private reasoning that its server left in the text."""

import re

_TAG = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|scratchpad|inner_monologue)"
_MARK = re.compile(
    rf"""
    (?P<json_string> "\s*:\s*"(?:[^"\\\n]|\\.)*+" )  # a quoted tag is no tag
    | (?P<opens>
        <{_TAG}(?:\s[^<>]{{0,80}})?> | \[think\] | ◁think▷ | <\|channel>thought | <unused94>
        | <\|(?:think|start_thinking|begin_of_thought|inner_prefix)\|>
        | <\|channel\|>\s*(?:analysis|commentary) | \A\s*(?-i:analysis(?=[A-Z]))
        | \A\s*Here\ are\ my\ reasoning\ steps: )
    | (?P<closes>
        </{_TAG}\s*> | \[/think\] | ◁/think▷ | <channel\|> | <unused95>
        | <\|(?:/think|end_thinking|end_of_thought|inner_suffix|content)\|>
        | <\|channel\|>\s*final(?:\s*<\|constrain\|>\w+)? | assistantfinal
        | \[BEGIN\ FINAL\ RESPONSE\] )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CONTROL = re.compile(r"<\|\w+\|>|<end_of_turn>|\[END FINAL RESPONSE\]|[\u200b\ufeff]")
_WRAPPED = re.compile(r"<(answer|response)>(.*)</\1>", re.DOTALL)


def without_thoughts(text: str) -> str:
    """Remove a model's thoughts, and the control tokens around its answer.

    A thought that is never closed runs to the end. One that is only closed began with the text,
    because the chat template opened it.
    """
    said: list[str] = []
    start: int | None = 0
    for mark in _MARK.finditer(text):
        if mark["opens"] and start is not None:
            said.append(text[start : mark.start()])
            start = None
        elif mark["closes"]:
            if start is not None:
                said.clear()
            start = mark.end()
    if start is not None:
        said.append(text[start:])
    answer = _CONTROL.sub("", "".join(said)).strip()
    return wrapped[2].strip() if (wrapped := _WRAPPED.fullmatch(answer)) else answer
