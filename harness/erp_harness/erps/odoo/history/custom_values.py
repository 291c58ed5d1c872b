"""Enters the fields of a team's addons, and leaves open those that nothing tells the agent."""

from collections.abc import Sequence

from erp_harness.core.calls import Json
from erp_harness.erps.odoo.history.draft import ProblemDraft
from erp_harness.erps.odoo.history.state import Row
from erp_harness.problems.step_syntax import escaped


async def custom_values(
    draft: ProblemDraft, model: str, record: Row, precedents: Sequence[Row] = ()
) -> Row:
    """Return the solution's values for the custom fields of a record that the clerk made.

    A value is fixed if all the `precedents` have it, or if they have the field and the document
    shows the value. The statement then asks for the field.
    """
    fields, values = await draft.later.fields(model), dict[str, Json]()
    known = await draft.earlier.custom_fields(model)
    defaults = await draft.earlier.read(model, "default_get", known) if known else {}
    for name in (name for name in await draft.later.custom_fields(model) if name in known):
        value, about, default = record[name], fields[name], defaults.get(name, False)
        before = {row.get(name) for row in precedents}
        if value == default and before <= {default}:
            continue
        if value != default:
            related = about.get("relation")
            values[name] = await draft.find(related, value) if related and value else escaped(value)
        is_usual = before == {value}
        is_shown = bool(before) and all(before) and await _is_shown(draft, about, value)
        if not (value and (is_usual or is_shown)):
            draft.leave_open(model, name)
        elif (request := f' Fill in the field "{about["string"]}" too.') not in draft.statement:
            draft.statement += request
    return values


async def _is_shown(draft: ProblemDraft, about: Row, value: Json) -> bool:
    if not (source := draft.source) or not value or about["type"] in ("boolean", "selection"):
        return False
    if about["type"] == "many2one":
        row = await draft.states.as_seen(about["relation"], value)
        return any(source.shows(row.get(name)) for name in ("name", "code"))
    if about["type"] == "date":
        return source.shows_day(value)
    return source.shows(value) if isinstance(value, str) else source.shows_number(value)
