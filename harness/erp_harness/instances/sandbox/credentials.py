"""Keeps the key with which the harness undoes trials away from agents."""

from collections.abc import Collection

from erp_harness.core.errors import BadInput
from erp_harness.instances.instance import ADMIN, Instance
from erp_harness.instances.sandbox.safety import AGENT_KEY, KEY, key_of

_ADVICE = (
    f"Make an account with only the rights that the work needs, and put its key in {AGENT_KEY}. "
    "Only --agent reference and --agent idle may run without one."
)


def require_own_keys(roles: Collection[str], passed_on: Collection[str]) -> None:
    """`passed_on` are the variables of --agent-env. It makes no connection."""
    for name in passed_on:
        if name.startswith(KEY) or name == "PGPASSWORD":
            raise BadInput(
                f"--agent-env {name} would let the agent work on the sandbox unseen. Leave it out: "
                "erp_config.json has the trial's token."
            )
    if ADMIN in roles:
        raise BadInput(
            f'The role "{ADMIN}" would give the agent the key in {KEY}. Name another role in the '
            f"problem. {_ADVICE}"
        )
    if any(key_of(role)[1] == key_of(ADMIN)[1] for role in roles):
        raise BadInput(f"The agent would act with the administrator's key in {KEY}. {_ADVICE}")


def require_own_accounts(roles: Collection[str], instance: Instance) -> None:
    """An account of Odoo can have several keys."""
    admin = instance.account(ADMIN)
    for role in roles:
        if instance.account(role).username == admin.username:
            raise BadInput(
                f'{key_of(role)[0]} and {KEY} are both keys of "{admin.username}". {_ADVICE}'
            )
