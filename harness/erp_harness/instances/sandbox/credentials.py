"""Finds each role's key for a sandbox, and keeps the harness's own key away from agents."""

import os
import re
from collections.abc import Collection

from erp_harness.core.errors import BadInput
from erp_harness.instances.instance import ADMIN, Instance

KEY = "ERP_HARNESS_ERP_KEY"
AGENT_KEY = f"{KEY}_AGENT"
_ADVICE = (
    f"Make an account with only the rights that the work needs, and put its key in {AGENT_KEY}. "
    "Only --agent reference and --agent idle may run without one."
)


def credential_of(role: str) -> tuple[str, str]:
    """Return the environment variable that holds a role's key, and the key.

    An agent's role falls back to the agents' common key, and then to the harness's own,
    which `require_own_keys` leaves to the built-in agents.
    """
    own = f"{KEY}_{re.sub(r'[^A-Z0-9]', '_', role.upper())}"
    for variable in (KEY,) if role == ADMIN else (own, AGENT_KEY, KEY):
        if value := os.environ.get(variable, "").strip():
            if not value.isprintable():
                raise BadInput(f"{variable} holds a line break or a control character.")
            return variable, value
    raise BadInput(f"The sandbox's key is missing. Put it in the environment variable {KEY}.")


def require_own_keys(roles: Collection[str], passed_on: Collection[str]) -> None:
    """Refuse settings that would hand an agent the harness's key. It makes no connection.

    `passed_on` are the variables of --agent-env.
    """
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
    if any(credential_of(role)[1] == credential_of(ADMIN)[1] for role in roles):
        raise BadInput(f"The agent would act with the administrator's key in {KEY}. {_ADVICE}")


def require_own_accounts(roles: Collection[str], instance: Instance) -> None:
    """Refuse a role whose key, though different, belongs to the administrator's account."""
    admin = instance.account(ADMIN)
    for role in roles:
        if instance.account(role).username == admin.username:
            raise BadInput(
                f'{credential_of(role)[0]} and {KEY} are both keys of "{admin.username}". {_ADVICE}'
            )
