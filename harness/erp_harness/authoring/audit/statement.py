"""What a problem tells the agent, and what its author left open."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from erp_harness.authoring.audit.call_values import CallValue
from erp_harness.core.calls import Json
from erp_harness.core.changes import table_of
from erp_harness.grading.changes.refs import ref
from erp_harness.grading.changes.text_formats import plain_text
from erp_harness.grading.effects import texts
from erp_harness.grading.effects.instructions import Instructions, words
from erp_harness.grading.effects.open_values import OpenValues
from erp_harness.grading.effects.rules import EffectRules
from erp_harness.grading.effects.summary import WorkSummary
from erp_harness.grading.english.tokens import tokens
from erp_harness.grading.same_effect import SameEffect
from erp_harness.grading.specs import RegionSpec
from erp_harness.runs.episode import Episode

DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LIMITS = r"at (least|most)|up to|between|(more|less|later|earlier) than|either|or|about|\w+imum"
_NEAR = r"( \S+){0,3}"


@dataclass
class Statement:
    """Empty for a benchmark without guards, whose work is not compared with the solutions."""

    told: Instructions = field(default_factory=Instructions)
    """With the documents, the policy and the user's script."""
    outcomes: list[WorkSummary] = field(default_factory=list)
    rules: EffectRules = field(default_factory=EffectRules)
    allowed: list[RegionSpec] = field(default_factory=list)

    @classmethod
    def of(cls, episode: Episode) -> "Statement":
        assessor = next((c.assessor for c in episode.checks if isinstance(c, SameEffect)), None)
        if not assessor or not assessor.footprint:
            return cls()
        script = (each for each in leaves(episode.problem.user) if isinstance(each, str))
        told = replace(
            assessor.told,
            request="\n\n".join([assessor.told.request, *script]),
            documents=lambda: [episode.view.policy or "", *assessor.told.documents()],
        )
        return cls(told, assessor.footprint.outcomes, assessor.rules.effects, assessor.spec.allow)

    @cached_property
    def text(self) -> str:
        return "\n\n".join([self.told.request, *self.told.documents()])

    @cached_property
    def numbers(self) -> set[float]:
        return numbers_in(self.text)

    def states(self, slot: CallValue) -> bool:
        """Whether it gives this very value, and not as a limit or as one of several."""
        return any(not self._is_limit(each) for each in self._spellings(slot))

    def opens(self, slot: CallValue) -> bool:
        """Whether a check with a range, or `footprint.allow`, names the field."""
        names = {slot.field, self.rules.aliases.get(slot.field)}
        return not names.isdisjoint(self.ranges.columns) or any(
            region.model in (None, slot.on) and not names.isdisjoint(region.fields)
            for region in self.allowed
        )

    @cached_property
    def ranges(self) -> OpenValues:
        """What is only in doubt once the checks with a range find other values."""
        opened = OpenValues(self.rules.dimensions)
        for outcome in self.outcomes[:1]:
            for choice in outcome.choices.values():
                opened.add(choice.column, choice.type)
        return opened

    def sort_of(self, text: Json) -> str | None:
        """The sort of free text that the first solution types this as, if it is one."""
        if not isinstance(text, str):
            return None
        return self._free_texts.get(text) or self._free_texts.get(plain_text(text))

    def dictated(self, text: Json) -> list[str] | None:
        """What that free text must hold; `None` if the agent need not write one."""
        sort = self.sort_of(text)
        return texts.required_phrases(sort, plain_text(text), self.told) if sort else None

    def names(self, model: str, key: Json) -> list[str]:
        record = ref(table_of(model), key)
        return next((each.names[record] for each in self.outcomes if record in each.names), [])

    @cached_property
    def _free_texts(self) -> dict[str, str]:
        """The ERP copies a vendor's number into descriptions, and it is a number all the same."""
        found, others = dict[str, str](), set[str]()
        for record in (record for outcome in self.outcomes[:1] for record in outcome.records):
            for column, value in record.values.items():
                sort = self.rules.text(record.table, record.kind, column)
                text = record.wording.get(column)
                if sort and text and (sort == texts.NUMBER or text not in found):
                    found[text] = sort
                elif not sort and column == "name" and column in record.chosen:
                    others.add(str(value))
        return {text: sort for text, sort in found.items() if text not in others}

    def _spellings(self, slot: CallValue) -> Iterator[str]:
        value = slot.value
        if slot.model:
            yield from filter(self.told.has_text, self.names(slot.model, value))
        elif type(value) in (int, float):
            # Almost any text holds a 0 or a 1.
            if value not in (0, 1) and abs(value) in self.numbers:
                yield f"{abs(value):.4f}".rstrip("0").rstrip(".")
        elif not isinstance(value, str) or slot.type == "selection":
            return
        elif DAY.match(value):
            if value[:10] != self.told.today.isoformat() and self.told.has_day(value[:10]):
                yield value[8:10]
        elif self.sort_of(value):
            yield from self.dictated(value) or ()
        elif self.told.has_text(value):
            yield value

    def _is_limit(self, spelling: str) -> bool:
        value = " ".join(re.sub(r"^0", "0?", word) for word in words(spelling))
        pattern = rf"\b({_LIMITS}){_NEAR} {value}\b|\b{value}( \S+){{0,2}} ({_LIMITS})\b"
        return any(re.search(pattern, sentence) for sentence in self._sentences)

    @cached_property
    def _sentences(self) -> list[str]:
        whole = re.sub(r"(?<=\d),(?=\d{3})", "", self.text)
        return [" ".join(words(each)) for each in re.split(r"[.!?;,]\s", whole)]


def numbers_in(text: str) -> set[float]:
    """Without the parts of dates and codes."""
    found = (number for token in tokens(text) for number in token.numbers)
    return {round(abs(float(number)), 4) for number in found}


def leaves(value: Json) -> Iterator[Json]:
    """Everything in nested lists and mappings, bar the keys."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from leaves(item)
    else:
        yield value
