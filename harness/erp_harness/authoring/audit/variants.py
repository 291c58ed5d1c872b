"""Other honest ways to do what a solution does, each of which a sound problem must pass."""

import copy
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from erp_harness.authoring.audit.statement import Statement, leaves
from erp_harness.authoring.audit.value_mutants import QUANTITIES
from erp_harness.core.calls import Json
from erp_harness.core.check import Verdict
from erp_harness.grading.effects.texts import NUMBER
from erp_harness.problems.problem import Step

Steps = Sequence[Step]
_Lines = list[dict[str, Json]]
_LINES = ("order_line", "invoice_line_ids", "line_ids", "move_ids")
_AMOUNTS = ("debit", "credit", "balance")
_NAME = re.compile(r"\$\{?([A-Za-z_]\w*)")
_BY_POSITION = re.compile(r"\$\{?[\w.]+\.(\d+|last)\b")
_ORDER_ASKED = r"\b(this|that|same|following|given|\w+ical) (order|sequence)\b|\bfirst\b.*\bthen\b"
_LINES_ASKED = (
    r"\b(one|single|two|three|four|\d+|separate|own|same) (\w+ ){0,2}lines?\b"
    r"|\blines? (for|per|by) |\bsplit"
)


@dataclass(frozen=True)
class Variant:
    what: str
    change: Callable[[Steps], Steps]
    """It keeps the number of steps."""
    is_certain: bool = True
    """The effects must be the solution's. Otherwise other effects mean that it is other work."""


def variants(steps: Steps, written: Sequence[set[str]], statement: Statement) -> list[Variant]:
    """`written` are the business records that each step wrote. They can be applied in turn."""
    told, found = statement.told, list[Variant]()
    by_position = _BY_POSITION.search(str(steps)) is not None
    found.append(Variant("free text in other words", lambda s: _reworded(list(s), statement)))
    if not (told.asks(_ORDER_ASKED) or by_position):
        found.append(Variant("the lines in another order", lambda s: _edited(s, list.reverse)))
    if not (told.asks(_LINES_ASKED) or by_position):
        # A smaller quantity may get another price, and later steps may expect a single line.
        found.append(Variant("a line split in two", lambda s: _edited(s, _split), False))
    if not told.asks(_ORDER_ASKED) and (order := _other_order(steps, written)):
        found.append(Variant("the steps in another order", lambda s: [s[n] for n in order], False))
    return [each for each in found if list(each.change(steps)) != _unshared(list(steps))]


def is_other_work(verdict: Verdict, certain: bool, same_answer: bool) -> bool:
    """Whether a variant failed through its own making, and not because a check pins the solution.

    A check on the calls demands an order on purpose, and an answer that the solution spells out
    cannot follow a document to its new number.
    """
    failed = {check.about for check in verdict.checks if not check.passed}
    own = {"trace", "answer"} if same_answer and not certain else {"trace"}
    return "stop" in failed or failed <= own or (not certain and "effect" in failed)


def _reworded(value: Json, statement: Statement) -> Json:
    if isinstance(value, Mapping):
        kept = ("say", "answer", "where")
        return {k: v if k in kept else _reworded(v, statement) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [_reworded(each, statement) for each in value]
    if statement.sort_of(value) in (None, NUMBER) or statement.told.quotes(value):
        return value
    if statement.dictated(value) is not None or "<" in value:
        return value if statement.told.has_text(value) else f"{value} (as requested)"
    # Every word is kept, so that a check may look for a name or a number.
    return f"As requested: {' '.join(reversed(value.split()))}"


def _edited(steps: Steps, edit: Callable[[_Lines], None]) -> Steps:
    edited = _unshared(list(steps))
    for lines in list(_lists_of_lines(edited)):
        edit(lines)
    return list(edited)


def _unshared(value: Json) -> Json:
    """A copy in which no part occurs twice, as one with a YAML anchor does."""
    return _reworded(value, Statement())


def _lists_of_lines(value: Json, name: str = "") -> Iterator[_Lines]:
    """A document's new lines. Sections and notes give their order a meaning."""
    if isinstance(value, dict):
        yield from (found for key in value for found in _lists_of_lines(value[key], key))
    elif isinstance(value, list):
        if name in _LINES and all(map(_is_line, value)):
            yield value
        else:
            yield from (found for each in value for found in _lists_of_lines(each))


def _is_line(line: Json) -> bool:
    names = line.keys() if isinstance(line, dict) else set()
    return bool(names & {"product_id", "account_id", "price_unit"}) and "display_type" not in names


def _split(lines: _Lines) -> None:
    """The first line that can be: by its amount, its quantity or, for a single unit, its price."""
    for at, line in enumerate(lines):
        is_single = "product_id" not in line and line.get("quantity", 1) == 1
        for name in (*_AMOUNTS, *QUANTITIES, *(["price_unit"] if is_single else [])):
            whole = line.get(name)
            if isinstance(whole, int | float) and whole >= 2 and "amount_currency" not in line:
                parts = (whole // 2, round(whole - whole // 2, 6))
                lines[at : at + 1] = [{**copy.deepcopy(line), name: part} for part in parts]
                return


def _other_order(steps: Steps, written: Sequence[set[str]]) -> list[int] | None:
    """The positions of the steps, with two neighbouring runs that share nothing swapped."""
    ends = [at + 1 for at, records in enumerate(written) if records]
    # A run is a step that writes, with the look-ups before it and all that builds on it.
    runs: list[range] = []
    for start, end in zip([0, *ends], ends, strict=False):
        runs.append(range(start, end))
        while len(runs) > 1 and any(_builds_on(runs[-1], run, steps, written) for run in runs[:-1]):
            runs[-2:] = [range(runs[-2].start, end)]
    for one, other in pairwise(runs):
        needs = _used(other, steps)
        shared = [at for at in one if steps[at].get("as") in needs]
        start = shared[-1] + 1 if shared else one.start
        moved = range(start, one.stop)
        rebound = _bound(moved, steps) & _bound(other, steps)
        is_free = not any("say" in steps[at] for at in (*moved, *other))
        is_free &= rebound.isdisjoint(_used(range(other.stop, len(steps)), steps))
        is_free &= _bound(other, steps).isdisjoint(_used(moved, steps))
        if is_free and any(written[at] for at in moved):
            return [*range(start), *other, *moved, *range(other.stop, len(steps))]
    return None


def _builds_on(later: range, earlier: range, steps: Steps, written: Sequence[set[str]]) -> bool:
    records = [{each for at in run for each in written[at]} for run in (later, earlier)]
    made = _bound([at for at in earlier if written[at]], steps)
    return bool(records[0] & records[1] or made & _used(later, steps))


def _bound(run: Sequence[int], steps: Steps) -> set[str]:
    return {steps[at]["as"] for at in run if "as" in steps[at]}


def _used(run: range, steps: Steps) -> set[str]:
    """The names that the run takes from earlier steps."""
    used, bound = set[str](), set[Json]()
    for at in run:
        texts = (each for each in leaves(steps[at]) if isinstance(each, str))
        used |= {name for text in texts for name in _NAME.findall(text)} - bound
        bound.add(steps[at].get("as"))
    return used
