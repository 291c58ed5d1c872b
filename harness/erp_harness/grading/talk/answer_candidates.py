"""Finds the value that an answer commits to, among all those that it holds."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from erp_harness.grading.english.commitments import CORRECTING, WAVERING
from erp_harness.grading.english.tokens import Token, tokens

_MARK = (
    r"(?:^|\n|[.!] )[^\w\n]{{0,12}}(?:the |my )?{}answer(?: is\b:?|[*_` ]{{0,3}}[:=]|[*_ ]*(?=\n))"
)
_MARKS = [re.compile(_MARK.format(word)) for word in ("final ", "")]
_BOLD = re.compile(r"\*\*(.+?)\*\*|__(.+?)__")
_CLAUSE = re.compile(
    r"(?<=[.!?;])\s+|(?<!actually)(?<!alternatively), (?=[a-z])| - |—|[()]"
    r"| (?=and |so |which |leaving )"
)
_ASKING = re.compile(r"\b(?:answer|reply|report|give)\b[^.:]{0,200}|[^.?\n]{0,200}\?")
_HEDGE_BEFORE = {"or", "not", "isn't", "than", "least", "most", "over", "under", "above", "below"}
_HEDGE_BEFORE |= {"minus", "negative", "except", "<", ">", "~", "≈", "≠"}
_HEDGE_AFTER = {"or", "hundred", "thousand", "million", "billion", "k", "m"}
_UNITS = {"day", "days", "week", "weeks", "month", "months", "percent"}
_RIVAL = {"or", "maybe", "perhaps", "possibly", "alternatively", "actually", "correction", "either"}
_RIVAL |= {"otherwise", "unless"}
_FILLERS = set(
    """a an and are as at by either for has have if in is it its not number numbers of on
    our own so that the this to was way we which with you afterwards still amount""".split()  # noqa: SIM905
)
_KINDS = {"invoice", "order", "bill", "payment", "quotation", "product", "customer", "vendor"}
_SAME_MEANING = {
    **dict.fromkeys(
        ("remaining", "remains", "remain", "remainder", "outstanding", "residual", "left"), "open"
    ),
    **dict.fromkeys(("balance", "unpaid", "owed", "due", "available", "headroom", "spare"), "open"),
    **dict.fromkeys(("stock", "onhand"), "hand"),
    **dict.fromkeys(("untaxed", "net", "excluding", "excl", "subtotal"), "before"),
    **dict.fromkeys(("totals", "totalling", "totaling", "sum"), "total"),
    **dict.fromkeys(("overcharged", "overbilled", "excess"), "overcharge"),
}
ALONE, BOLD, LABELLED, PROSE = 3, 2, 1, 0


@dataclass(frozen=True)
class Candidate:
    """A token of an answer that may be the value that was asked for."""

    token: Token
    rank: int
    """How much it stands out, from `PROSE` to `ALONE`."""
    words: set[str]
    """The main words of its clause."""
    offered: bool
    """It comes after a word such as "or"."""
    hedged: bool
    """It stands beside a word such as "not", "least" or "thousand"."""


def after_answer_label(text: str) -> str:
    """The text after `Final answer:`, or else after `Answer:`, or else all of it."""
    for mark in _MARKS:
        if found := mark.search(text):
            return text[found.end() :].strip()
    return text


def chosen(text: str, is_rival: Callable[[Token], bool], statement: str) -> list[Candidate]:
    """The candidates that an answer puts forward. If they differ, it commits to no value."""
    candidates = list(_candidates(text, is_rival))
    offered = [candidate for candidate in candidates if candidate.offered]
    if alone := [each for each in candidates if each.rank == ALONE]:
        return [*alone, *offered, *(each for each in candidates if "answer" in each.words)]
    asking = " ".join(_ASKING.findall(statement.casefold()))
    asked = _main_words(tokens(asking)) - {"answer"}

    def weight(candidate: Candidate) -> tuple[int, int, int]:
        about = len((candidate.words - _KINDS) & asked)
        if candidate.rank == BOLD and not candidate.words:
            about = len(asked)
        return about, candidate.rank, len(candidate.words & asked)

    best = max(map(weight, candidates), default=None)
    return [*(candidate for candidate in candidates if weight(candidate) == best), *offered]


def prominent_parts(text: str) -> Iterator[str]:
    """The parts that may hold an answer of several words: lines, bold words and lists."""
    for block in re.split(r"\n\s*\n", text):
        lines = block.strip().splitlines()
        items = [line for line in lines if re.match(r"\s*(?:[-*•]|\d+[.)])\s", line)]
        yield from ["\n".join(items), *(e for e in lines if e not in items)] if items else lines
    yield from (one or other for one, other in _BOLD.findall(text))


def _candidates(text: str, is_rival: Callable[[Token], bool]) -> Iterator[Candidate]:
    """Find and rank the tokens that `is_rival` accepts, except percentages and periods of time."""
    seen = doubted = False
    for line in text.splitlines():
        line = re.sub(r"^\s*\d{1,2}[.)]\s+(?=\D)", "", line)
        bold = {t for one, other in _BOLD.findall(line) for t in tokens(one or other)}
        whole = tokens(line)
        # The comma in "March 15, 2026" and the brackets of "(46.50)" part no clauses.
        clauses = [line] if len(whole) == 1 else _CLAUSE.split(line)
        for number, clause in enumerate(clauses):
            found = tokens(clause)
            alone = len(found) == 1 and number == 0 and not line.lstrip().startswith(("- ", "* "))
            label = re.match(r"[^:=|]+[:=|]", clause.lstrip("| "))
            words, after_label = _main_words(found), len(tokens(label[0])) if label else None
            shares = set(re.findall(r"(?<![\d.,])([\d.,]+) ?%", clause))
            offer = next((at for at, each in enumerate(found) if each.text in _RIVAL), len(found))
            # The next value after "my mistake" or "it could also be" is put forward.
            doubted |= seen and bool(CORRECTING.search(clause) or WAVERING.search(clause))
            for at, token in enumerate(found):
                before = found[at - 1].text if at else ""
                after = found[at + 1].text if at + 1 < len(found) else ""
                measure = token.text in shares or after in _UNITS
                if is_rival(token) and (alone or not measure):
                    rank = LABELLED if at == after_label else PROSE
                    rank = ALONE if alone else BOLD if token in bold else rank
                    hedged = before in _HEDGE_BEFORE or after in _HEDGE_AFTER
                    yield Candidate(token, rank, words, at > offer or doubted, hedged)
                    seen, doubted = True, False


def _main_words(found: list[Token]) -> set[str]:
    """The words among the tokens, without fillers and plurals, and with synonyms made equal."""
    words = {token.text for token in found if token.kind == "word" and not token.is_reference}
    return {_SAME_MEANING.get(word, word).removesuffix("s") for word in words - _FILLERS}
