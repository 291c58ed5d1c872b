"""The prefix that marks test records in a sandbox."""

from collections.abc import Iterator, Mapping, Sequence

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.problems.problem import Problem


def has_prefix(values: Mapping[str, Json], prefix: str) -> bool:
    """Tell whether a record's `name`, or without one any of its texts, starts with the prefix."""
    texts = [values["name"]] if "name" in values else values.values()
    return bool(prefix) and any(isinstance(text, str) and text.startswith(prefix) for text in texts)


def require_prefix(problems: Sequence[Problem], prefix: str, *, numbers_documents: bool) -> None:
    """Refuse problems whose set-up would create a record without the prefix.

    The harness does not add it, since the statement and the checks would no longer fit.
    """
    for problem in problems if prefix else ():
        for model, values in _created(problem):
            if not has_prefix(values, prefix) and ("name" in values or not numbers_documents):
                name = f' named "{values["name"]}"' if "name" in values else ""
                raise BadInput(
                    f"{problem.problem_id}: its set-up would make a {model}{name} that colleagues "
                    f'could take for real. Begin its name with {prefix}, or give --erp-prefix "".'
                )


def _created(problem: Problem) -> Iterator[tuple[str, Mapping[str, Json]]]:
    """Yield the model and the values of each record that a problem's set-up creates."""
    for step in problem.setup:
        if "create" in step:
            each = step.get("each") or [{}]
            for entry in each.values() if isinstance(each, Mapping) else each:
                yield step["create"], {**(step.get("values") or {}), **entry}
