"""The `Erp` record: all that the rest of the harness knows about one kind of ERP."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

from pydantic import BaseModel

from erp_harness.core.calls import Call, Json
from erp_harness.core.changes import Change
from erp_harness.core.errors import BadInput
from erp_harness.core.reader import Facts, Reader
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.core.settings.sandbox import SandboxOptions
from erp_harness.gateway.api import Api
from erp_harness.grading.rules import GradingRules
from erp_harness.instances.instance import Instance, InstanceSource, Reset
from erp_harness.instances.sandbox.safety import Sandbox
from erp_harness.problems.problem import Problem, Step, seed_steps
from erp_harness.problems.steps import Verbs


@dataclass(frozen=True)
class ServerFactory:
    """How the harness starts an ERP itself, from a fixture."""

    source: Callable[[RuntimeOptions, str], Awaitable[InstanceSource]]
    """Given a fixture, builds its template unless that is cached."""

    fixture_names: Callable[[str], Collection[str]]
    """The records that a fixture names, which problems may refer to."""

    fixture_file: type[BaseModel]
    starter: Path
    """The folder that `init` copies."""

    version: Callable[[RuntimeOptions, str], Awaitable[str]] | None = None
    """Given a fixture, tells which version `source` would start, and builds no template."""


ForgedCalls: TypeAlias = tuple[str, list[Call]]
"""What a forgery is called, and its calls. It has none where it does not apply."""


@dataclass(frozen=True)
class FieldNames:
    """The fields that the audit knows by name. It tries nothing that needs a missing one."""

    product: str = ""
    quantities: Sequence[str] = ()
    signed_amounts: Sequence[str] = ()
    taxes: Sequence[str] = ()
    names: Sequence[str] = ()
    """What a statement may call a record by."""
    kinds: Sequence[str] = ()
    """What makes records similar, the most important first."""
    remarks: Sequence[str] = ()
    """Texts that can be edited without any other effect."""
    random: Sequence[str] = ()
    """Numbers that the ERP draws by chance."""
    new_lines: Sequence[str] = ()
    """Where a solution lists a new document's lines."""
    related_lines: Sequence[str] = ()
    """The lists that an agent would read along with a record."""
    sides: Sequence[tuple[str, str]] = ()
    """Pairs of fields, such as source and destination, whose swap reverses the work."""
    opposites: Sequence[tuple[str, str]] = ()
    """Pairs of a selection's values, such as inbound and outbound."""

    def opposite(self, value: Json) -> str | None:
        """Return the other value of the pair of `opposites` that holds this one."""
        return next((b if value == a else a for a, b in self.opposites if value in (a, b)), None)


@dataclass(frozen=True)
class AuditRules:
    """What the audit needs to turn a solution into wrong ones. The defaults need no schema."""

    has_schema: bool = False
    """Whether `fields_get` tells all the fields of a model, and their types."""

    names: FieldNames = FieldNames()

    forgery_routes: int = 0
    forgeries: Callable[[Call, Sequence[Change], Mapping[str, str]], list[ForgedCalls]] = (
        lambda *_: []
    )
    """Given a call, its changes and the schema's `lines`, each route to the state that it set."""

    fallback_models: Sequence[str] = ()
    """Where to make an unrelated edit, if the problem's own models have no other record."""

    technical_models: tuple[str, ...] = ()
    """The prefixes of models in which an agent would not look for a value."""

    packs: tuple[str, Sequence[Json]] | None = None
    """The model of units of measure, and a domain for those that hold several pieces."""

    by_version: Callable[[Facts], "AuditRules"] | None = None
    """Gives the rules for a running ERP, if they depend on its version."""

    def on(self, facts: Facts) -> "AuditRules":
        return self.by_version(facts) if self.by_version else self


class SandboxAccess(Protocol):
    numbers_documents: bool
    """Whether the ERP names a record that is given no `name`, so that it needs no prefix."""

    def name(self, options: SandboxOptions) -> str:
        """Return the name that --erp-sandbox must give. Raises `BadInput` for wrong flags."""

    async def open(self, sandbox: Sandbox) -> Instance: ...

    async def restore(self, sandbox: Sandbox, *, take_over: bool, accept: bool) -> Reset:
        """Undo what an interrupted run left. The result also lists what earlier trials left."""


class Groups(Protocol):
    """For each of some roles, a group of rights to work with in place of its own."""

    @property
    def digest(self) -> str: ...

    async def require_usable(self, instance: Instance, roles: Collection[str]) -> None:
        """Raises `BadInput` if a role has no group, or a group names what the ERP lacks."""

    async def confine(self, instance: Instance, role: str) -> None:
        """Leave the role's account nothing but its group. A reset undoes that."""


class OwnRights(Protocol):
    """The rights that a role's account had at one moment."""

    async def give_back(self) -> bool:
        """Undo a later `Groups.confine`, and say whether there was one."""


@dataclass(frozen=True)
class RightsRules:
    """How an ERP runs a role under other rights than its own."""

    read_groups: Callable[[Path], Groups]
    own_rights: Callable[[Instance, str], Awaitable[OwnRights]]


async def _skip_validation(problems: Sequence[Problem], reader: Reader) -> None:
    pass


@dataclass(frozen=True)
class Erp:
    name: str
    server: ServerFactory | None
    api: Api
    verbs: Verbs
    rules: GradingRules
    sandbox: Callable[[], SandboxAccess] | None = None
    """A function, so that only a run on a sandbox imports its clients."""

    seed_steps: Callable[[Problem], list[Step]] = seed_steps
    validate: Callable[[Sequence[Problem], Reader], Awaitable[None]] = _skip_validation
    """Raises `BadInput` for problems that do not fit the models and fields of a running ERP."""

    audit: AuditRules = AuditRules()
    rights: RightsRules | None = None
    example_model: str = "order"
    """For messages."""

    def require_server(self) -> ServerFactory:
        if self.server is None:
            raise BadInput(f"The harness cannot start {self.name}. Name a sandbox with --erp-url.")
        return self.server
