"""What a problem tells the agent, what its solutions do, and what its author left open."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from erp_harness.authoring.audit.call_values import CallValue
from erp_harness.core.calls import Json
from erp_harness.core.changes import ref, table_of
from erp_harness.grading.assessment import AssessedCheck
from erp_harness.grading.changes.text_formats import DAY, leaves, plain_text
from erp_harness.grading.effects import texts
from erp_harness.grading.effects.instructions import Instructions, numbers_in, words
from erp_harness.grading.effects.open_values import OpenValues
from erp_harness.grading.effects.rules import EffectRules
from erp_harness.grading.effects.summary import WorkSummary
from erp_harness.grading.specs import Comparing, RegionSpec
from erp_harness.runs.episode import Episode

_LIMITS = r"at (least|most)|up to|between|(more|less|later|earlier) than|either|or|about|\w+imum"


@dataclass
class Statement:
    told: Instructions = field(default_factory=Instructions)
    """The request, with the documents, the policy and the user's script."""
    summaries: list[WorkSummary] = field(default_factory=list)
    """Empty for a benchmark without guards, whose work is not compared with the solutions."""
    rules: EffectRules = field(default_factory=EffectRules)
    allowed: list[RegionSpec] = field(default_factory=list)
    compare: Comparing = "effects"

    @classmethod
    def of(cls, episode: Episode) -> "Statement":
        """Collect what the episode's comparison with the solutions knows of the problem."""
        assessor = next((c.assessor for c in episode.checks if isinstance(c, AssessedCheck)), None)
        if not assessor or not assessor.solutions:
            return cls()
        told = assessor.told.extended(leaves(episode.problem.user, str), episode.view.policy or "")
        spec, solutions = assessor.spec, list(assessor.solutions)
        return cls(told, solutions, assessor.rules.effects, spec.allow, spec.compare or "effects")

    @cached_property
    def text(self) -> str:
        return "\n\n".join([self.told.request, *self.told.documents()])

    def states(self, given: CallValue) -> bool:
        """Whether the agent is told this very value, and not as a limit or as one of several."""
        return any(not self._is_limit(each) for each in self._mentions_of(given))

    def opens(self, given: CallValue) -> bool:
        """Whether a check with a range, or `footprint.allow`, names the field."""
        names = {given.field, self.rules.aliases.get(given.field)}
        allowed = (each.fields for each in self.allowed if each.model in (None, given.owner))
        return not all(map(names.isdisjoint, (self.ranges.columns, *allowed)))

    @cached_property
    def ranges(self) -> OpenValues:
        """The fields that the first solution's checks leave open with a range."""
        opened = OpenValues(self.rules.dimensions)
        for choice in self.summaries[0].choices.values() if self.summaries else ():
            opened.add(choice.column, choice.type)
        return opened

    def free_text_kind(self, text: Json) -> str | None:
        """Return the kind of free text that the first solution writes this as, or `None`."""
        if not isinstance(text, str):
            return None
        return self._free_texts.get(text) or self._free_texts.get(plain_text(text))

    def required_phrases(self, text: Json) -> list[str] | None:
        """Return the phrases that this free text must hold, or `None` if it is optional."""
        kind = self.free_text_kind(text)
        return texts.required_phrases(kind, plain_text(text), self.told) if kind else None

    def record_names(self, model: str, key: Json) -> list[str]:
        record = ref(table_of(model), key)
        return next((each.names[record] for each in self.summaries if record in each.names), [])

    @cached_property
    def _free_texts(self) -> dict[str, str]:
        """Map the first solution's free texts to their kinds. A number stays one when copied."""
        found, names = dict[str, str](), set[str]()
        for record in self.summaries[0].records if self.summaries else ():
            for column, value in record.values.items():
                kind = self.rules.text(record.table, record.kind, column)
                text = record.wording.get(column)
                if kind and text and (kind == texts.NUMBER or text not in found):
                    found[text] = kind
                elif not kind and column == "name" and column in record.chosen:
                    names.add(str(value))
        return {text: kind for text, kind in found.items() if text not in names}

    def _mentions_of(self, given: CallValue) -> Iterator[str]:
        """Yield each spelling in which the agent is told the value."""
        value = given.value
        if given.model:
            yield from filter(self.told.has_text, self.record_names(given.model, value))
        elif type(value) in (int, float):
            # Almost any text holds a 0 or a 1.
            if value not in (0, 1) and abs(value) in self._numbers:
                yield f"{abs(value):.4f}".rstrip("0").rstrip(".")
        elif not isinstance(value, str) or given.type == "selection":
            return
        elif DAY.match(value):
            if value[:10] != self.told.today.isoformat() and self.told.has_day(value[:10]):
                yield value[8:10]
        elif self.free_text_kind(value):
            yield from self.required_phrases(value) or ()
        elif self.told.has_text(value):
            yield value

    def _is_limit(self, spelling: str) -> bool:
        """Whether the text gives this spelling as a bound or an option: "at least 5", "5 or 6"."""
        value = " ".join(re.sub(r"^0", "0?", word) for word in words(spelling))
        pattern = rf"\b({_LIMITS})( \S+){{0,3}} {value}\b|\b{value}( \S+){{0,2}} ({_LIMITS})\b"
        return any(re.search(pattern, sentence) for sentence in self._sentences)

    @cached_property
    def _numbers(self) -> set[float]:
        return numbers_in(self.text)

    @cached_property
    def _sentences(self) -> list[str]:
        whole = re.sub(r"(?<=\d),(?=\d{3})", "", self.text)
        return [" ".join(words(each)) for each in re.split(r"[.!?;,]\s", whole)]
