"""The `[tolerances]` of the settings file: what a team accepts, for all processes and for each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import BaseModel

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.suggestions import did_you_mean
from erp_harness.runs.formats import RunInfo

_KEYS = ("go", "go-with-review", "money-per-1000")
_NUMBER = re.compile(r"\s*(\d{1,3}(?:[.,]\d{1,6})?)\s*(%?)\s*")


class Tolerance(BaseModel):
    go: float
    """The least pass rate at which the agent may work alone."""
    go_with_review: float | None = None
    """The least at which it may work if a person checks its work."""
    money_per_1000: float | dict[str, float] | None = None
    """The most that it may misstate in 1,000 documents: one amount, or one for each currency."""

    @property
    def least(self) -> float:
        """The pass rate below which the answer is no."""
        return self.go_with_review or self.go


@dataclass(frozen=True)
class Tolerances:
    default: Tolerance | None = None
    by_process: Mapping[str, Tolerance] = field(default_factory=dict)
    file: str = ""

    def of(self, process: str | None) -> Tolerance | None:
        return self.by_process.get(process or "", self.default)

    def require_processes(self, info: RunInfo) -> None:
        """Refuse a table for a process that the benchmark does not have, which would be lost."""
        known = {*info.left_out, *(problem.family or "" for problem in info.problems)}
        for name in (name for name in self.by_process if name not in known):
            hint = did_you_mean(name, sorted(filter(None, known))) or "Remove the table."
            raise BadInput(
                f'{self.file}: [tolerances] names the process "{name}", but no problem of this '
                f"benchmark has that family. {hint} For another benchmark, give another --config."
            )


NO_TOLERANCES = Tolerances()


def parse_tolerances(table: Json, file: str) -> Tolerances:
    """Read the `[tolerances]` table. A process's own table overrides it key by key."""
    if not isinstance(table, Mapping):
        raise BadInput(f'{file}: "tolerances" must be a table: [tolerances], and then go = 0.98.')
    processes = {k: v for k, v in table.items() if isinstance(v, Mapping) and _key(k) not in _KEYS}
    where = f"{file}: [tolerances]"
    shared = _values({k: v for k, v in table.items() if k not in processes}, where)
    by_process = {}
    for name, own in processes.items():
        own_place = f"{file}: [tolerances.{name}]"
        by_process[name] = _tolerance(shared | _values(own, own_place), own_place)
    has_default = "go" in shared or (shared and not processes)
    return Tolerances(_tolerance(shared, where) if has_default else None, by_process, file)


def _key(spelling: str) -> str:
    return spelling.lower().replace("_", "-")


def _values(table: Mapping[str, Json], where: str) -> dict[str, Json]:
    values = {}
    for spelling, value in table.items():
        if (key := _key(spelling)) not in _KEYS:
            raise BadInput(f'{where} has an unknown key "{spelling}". {did_you_mean(key, _KEYS)}')
        if (name := key.replace("-", "_")) in values:
            raise BadInput(f'{where} sets "{key}" twice, in two spellings. Remove one.')
        values[name] = (_money if key == "money-per-1000" else _rate)(value, f"{where} {key}")
    return values


def _tolerance(values: Mapping[str, Json], where: str) -> Tolerance:
    if "go" not in values:
        raise BadInput(f'{where} needs "go", the least pass rate to accept, such as go = 0.98.')
    if (review := values.get("go_with_review", 0)) > values["go"]:
        raise BadInput(
            f"{where}: go-with-review ({review:g}) is above go ({values['go']:g}). Work that is "
            "reviewed needs no higher pass rate, so lower go-with-review there."
        )
    return Tolerance(**values)


def _rate(value: Json, where: str) -> float:
    if type(value) is float and 0 < value < 1:
        return value
    advice = "such as 0.98 for 98%"
    if typed := _NUMBER.fullmatch(str(value)):
        number = float(typed[1].replace(",", "."))
        share = number / 100 if typed[2] or number > 1 else number
        if share == 1:
            advice = "since no number of cases can show 100%. Try 0.999"
        elif 0 < share < 1:
            advice = f"with no quotes or percent sign. Write {share:.8g}"
    raise BadInput(f"{where} is {value!r:.40}. It must be a number between 0 and 1, {advice}.")


def _money(value: Json, where: str) -> float | dict[str, float]:
    if not isinstance(value, Mapping):
        return _amount(value, where)
    amounts = {code.upper(): _amount(each, f"{where}.{code}") for code, each in value.items()}
    if not amounts or len(amounts) < len(value) or not all(map(_is_currency_code, amounts)):
        raise BadInput(f"{where} must name each currency once, as in {{USD = 500, EUR = 450}}.")
    return amounts


def _is_currency_code(code: str) -> bool:
    return len(code) == 3 and code.isalpha()


def _amount(value: Json, where: str) -> float:
    if type(value) not in (int, float) or not 0 <= value < 1e18:
        raise BadInput(
            f"{where} is {value!r:.40}. It must be an amount of 0 or more with no quotes or "
            "separators, such as 1500.50, or one for each currency, such as {USD = 500, EUR = 450}."
        )
    return float(value)
