"""Notes which rights Odoo checks for one account, from when an administrator asks for that."""

import importlib
from functools import wraps
from typing import Any

CONTEXT_KEY = "erp_harness_checks_of"
"""With an account's id under it, `has_access` gives what was noted, and begins anew for that id."""


class _Notes:
    uid = 0
    checks: set[tuple[str, ...]] = set()  # noqa: RUF012


def report_access_checks() -> None:
    """Make `has_access` answer to `CONTEXT_KEY`. No check is wrapped until it has been used."""
    model = importlib.import_module("odoo.models").BaseModel
    has_access = model.has_access

    @wraps(has_access)
    def has_access_or_notes(self: Any, operation: str) -> Any:
        if CONTEXT_KEY not in self.env.context or not self.env.user._is_system():
            return has_access(self, operation)
        _wrap_checks(self.env.registry)
        noted, _Notes.checks, _Notes.uid = _Notes.checks, set(), self.env.context[CONTEXT_KEY]
        return sorted(noted)

    model.has_access = has_access_or_notes


def _wrap_checks(registry: Any) -> None:
    access, rules, users = (registry[name] for name in ("ir.model.access", "ir.rule", "res.users"))
    if "_notes_checks" in vars(access):
        return
    check, compute_domain, has_group = access.check, rules._compute_domain, users._has_group

    def note(env: Any, *what: str) -> None:
        if env.uid == _Notes.uid and not env.su:
            _Notes.checks.add(what)

    @wraps(check)
    def noted_check(self: Any, model: str, mode: str = "read", raise_exception: bool = True) -> Any:
        note(self.env, "access", model, mode)
        return check(self, model, mode, raise_exception)

    @wraps(compute_domain)
    def noted_domain(self: Any, model_name: str, mode: str = "read") -> Any:
        note(self.env, "rule", model_name, mode)
        return compute_domain(self, model_name, mode)

    @wraps(has_group)
    def noted_group(self: Any, group_ext_id: str) -> Any:
        if self._ids == (_Notes.uid,):
            _Notes.checks.add(("group", group_ext_id))
        return has_group(self, group_ext_id)

    access.check, rules._compute_domain, users._has_group = noted_check, noted_domain, noted_group
    access._notes_checks = True
