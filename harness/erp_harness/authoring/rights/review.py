"""Says what an exported group allows and why, for the terminal and the addon's README."""

from collections.abc import Iterator

from erp_harness.authoring.rights.finding import FoundGroups
from erp_harness.authoring.rights.search import Search
from erp_harness.erps.odoo.rights.entries import (
    INTERNAL,
    OPERATIONS,
    Access,
    Implied,
    Rule,
    group_id,
    implied_groups,
)


def totals(search: Search) -> str:
    """Say what the group is made of, and how many models it opens beside the role."""
    group = search.group
    rights, rules = (sum(isinstance(e, kind) for e in group) for kind in (Access, Rule))
    shares = []
    for operation in OPERATIONS:
        now, before = (
            sum(isinstance(entry, Access) and entry.operation == operation for entry in entries)
            for entries in (search.granted, search.held)
        )
        shares.append(f"{operation} {now} (the role: {before})")
    return (
        f"Implied groups: {', '.join(implied_groups(group)) or 'none'}. Access rights of its own: "
        f"{rights}. Record rules: {rules}. Models that it can {', '.join(shares)}."
    )


def cautions(search: Search, ignored: tuple[str, ...]) -> Iterator[str]:
    if Implied(INTERNAL) not in search.granted:
        yield "Its members are not internal users: they can call the API, but not use the pages."
    if any(case.uses_pages for case in search.cases):
        yield "The agent used Odoo's pages, whose menus and buttons may need more than its calls."
    for model in ignored:
        if (right := Access(model, "read")) in search.granted:
            cause = (
                "other calls need that" if right in search.group else "an implied group allows it"
            )
            yield f"It can still read {model}: {cause}."


def reasons(search: Search) -> Iterator[tuple[str, str]]:
    """Yield each entry of the group, and what happens without it."""
    for entry in sorted(
        search.group, key=lambda entry: (entry.check[0] != "group", entry.check[1:])
    ):
        if need := search.needs.get(entry):
            yield str(entry), f"{need.case.name}: {need.outcome.difference}"
        else:
            yield str(entry), "The group would reach records that the role could not."


def readme(found: FoundGroups, ignored: tuple[str, ...], rerun: str) -> str:
    served = found.passing - len(found.left_out)
    lines = [
        "# The rights that an agent needed",
        "",
        f"`erp-harness rights` replayed {served} passing trials under these groups. Each got the",
        "same replies from Odoo, and passed again. Install this addon, and give the agent's",
        "account its role's group and no other. To test the groups, also after editing them:",
        "",
        f"    {_line(rerun)}",
    ]
    for role, search in sorted(found.searches.items()):
        lines += ["", f"## {group_id(role)}", "", totals(search), *cautions(search, ignored), ""]
        lines += ["| Entry | Without it |", "|---|---|"]
        lines += [f"| {_cell(entry)} | {_cell(why)} |" for entry, why in reasons(search)]
    if found.left_out:
        lines += ["", "## Trials that were left out", "", "| Trial | Why |", "|---|---|"]
        lines += [f"| {_cell(name)} | {_cell(why)} |" for name, why in found.left_out.items()]
    return "\n".join(lines) + "\n"


def _line(text: str) -> str:
    return " ".join(text.splitlines())


def _cell(text: str) -> str:
    """Put text in a code span, so that it makes no link, image or further cell."""
    return f"`{_line(text).replace('`', 'ˋ').replace('|', '¦')}`"
