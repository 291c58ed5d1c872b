"""What a group is made of. Each entry only adds to what the group's members may do."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from erp_harness.problems.digest import digest_of

OPERATIONS = ("read", "write", "create", "unlink")
INTERNAL = "base.group_user"
PREFERENCES = ("mail.group_mail_notification_type_inbox",)
"""Groups that stand for a setting of the account, and for no right."""
NO_RECORDS = "[(0, '=', 1)]"

AccessCheck: TypeAlias = tuple[str, ...]
"""A question that Odoo asks about an account, as `launch/access_checks.py` notes it."""


@dataclass(frozen=True)
class Implied:
    group: str
    """Its external id."""

    @property
    def check(self) -> AccessCheck:
        return ("group", self.group)

    def __str__(self) -> str:
        return f"implies {self.group}"


@dataclass(frozen=True)
class Access:
    model: str
    """Its name or, if it was read from an addon, its external id."""
    operation: str

    @property
    def check(self) -> AccessCheck:
        return ("access", self.model, self.operation)

    def __str__(self) -> str:
        return f"{self.operation} {self.model}"


@dataclass(frozen=True)
class Rule:
    """A record rule, for one operation."""

    model: str
    operation: str
    domain: str
    name: str = field(default="", compare=False)
    module: str | None = field(default=None, compare=False)
    """The module of the rule that it copies, which has the fields of the domain."""

    @property
    def check(self) -> AccessCheck:
        return ("rule", self.model, self.operation)

    @property
    def allows_all(self) -> bool:
        return "".join(self.domain.split()).replace('"', "'") in ("[]", "[(1,'=',1)]")

    def __str__(self) -> str:
        return f'{self.operation} {self.model} by the rule "{self.name}"'


Entry: TypeAlias = Implied | Access | Rule
Group: TypeAlias = frozenset[Entry]


def group_id(role: str) -> str:
    """Return the id of a role's group in an addon. A role of a backup may be any login."""
    plain = re.sub(r"[^a-z0-9_]+", "_", role.lower())
    return f"group_{role}" if plain == role else f"group_{plain}_{digest_of(role)[:6]}"


def implied_groups(group: Iterable[Entry]) -> list[str]:
    return sorted(entry.group for entry in group if isinstance(entry, Implied))


def access_rows(group: Iterable[Entry]) -> dict[str, set[str]]:
    """Return the operations for each model, as one access right holds them."""
    rows = defaultdict[str, set[str]](set)
    for entry in group:
        if isinstance(entry, Access):
            rows[entry.model].add(entry.operation)
    return dict(sorted(rows.items()))


def rule_rows(group: Iterable[Entry]) -> list[tuple[Rule, set[str]]]:
    """Return one rule for each model and domain, with all its operations."""
    rows: dict[tuple[str, str], tuple[Rule, set[str]]] = {}
    rules = (entry for entry in group if isinstance(entry, Rule))
    for rule in sorted(rules, key=lambda rule: (rule.model, rule.domain, rule.name)):
        rows.setdefault((rule.model, rule.domain), (rule, set()))[1].add(rule.operation)
    return list(rows.values())


def permissions(operations: set[str]) -> dict[str, bool]:
    return {f"perm_{name}": name in operations for name in OPERATIONS}
