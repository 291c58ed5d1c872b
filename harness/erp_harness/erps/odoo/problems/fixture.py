"""A company as data: the modules to install, the roles, and the steps that fill it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pydantic import Field

from erp_harness.core.assets import asset_dir
from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.erps.odoo.versions import ODOO_19
from erp_harness.problems.digest import digest_of
from erp_harness.problems.fixture_paths import fixture_file, is_backup
from erp_harness.problems.origin import Origin, Place, raise_if_any
from erp_harness.problems.problem import Step
from erp_harness.problems.specs import Spec, parse
from erp_harness.problems.step_syntax import bound_names, step_mistakes
from erp_harness.problems.yaml_file import only_document, read_yaml

MAX_PARTS = 1000
MAX_BYTES = 20_000_000
"""Of all the parts of a fixture."""
_LANGUAGE = 1
"""Raise it when the same steps come to build another database, so that templates are rebuilt."""


class FixtureFile(Spec):
    """A company: the modules to install, the roles, and the steps that create its records."""

    extends: str | None = None
    """A fixture that is built first: a built-in name, or a path from this file."""
    modules: list[str] = Field(default=[])
    roles: dict[str, list[str]] = Field(default={})
    """Each role's login, and the external ids of its groups."""
    parts: list[str] = Field(default=[])
    """Files beside this one that hold steps, in order."""
    steps: list[Json] = Field(default=[])
    """Played after the parts."""


@dataclass(frozen=True)
class Part:
    """A list of steps, and where it was written."""

    steps: Sequence[Step]
    origin: Origin
    typed: Mapping[Place, str]
    """How each number and truth value in the steps was spelt."""


@dataclass(frozen=True)
class Fixture:
    """A loaded fixture, merged with the fixtures that it extends."""

    name: str
    modules: tuple[str, ...]
    roles: Mapping[str, list[str]]
    """Logins and their groups. The steps create these users, without a password."""
    steps: tuple[Step, ...]
    timezone: str = "UTC"
    parts: tuple[Part, ...] = field(default=(), compare=False, repr=False)

    @property
    def spelling_digest(self) -> str | None:
        """A hash of how numbers were typed (`1.10`), which `digest` ignores. `None` if built in."""
        built_in = asset_dir("erp_fixtures")
        own = [part for part in self.parts if not part.origin.file.is_relative_to(built_in)]
        return digest_of([list(part.typed.values()) for part in own]) if own else None

    @property
    def digest(self) -> str:
        """A hash of all that decides the fixture's database."""
        return digest_of([_LANGUAGE, self.modules, self.steps])

    @property
    def names(self) -> set[str]:
        """The names that the steps give to records."""
        return {name for step in self.steps for name in bound_names(step)}


def load_fixture(name: str) -> Fixture:
    """Load a fixture by built-in name, by file, or by a folder with a `fixture.yaml`."""
    file = fixture_file(name, Path())
    return (
        _load_built_in(file) if file.is_relative_to(asset_dir("erp_fixtures")) else _load(file, ())
    )


def fixture_names(name: str) -> set[str]:
    """Return the names of a fixture's records. A backup is assumed to have the default's.

    What a backup really names is known only once it runs, and is checked then.
    """
    return load_fixture("default" if is_backup(name) else name).names


@cache
def _load_built_in(file: Path) -> Fixture:
    return _load(file, ())


def _load(file: Path, extended_by: tuple[Path, ...]) -> Fixture:
    """Read and check a fixture file, after the one that it extends."""
    if file in extended_by:
        raise BadInput(f"{file} extends itself.")
    document = only_document(read_yaml(file), file)
    spec = parse(FixtureFile, document.data, document.origin)
    base = Fixture("", (), {}, ())
    if spec.extends:
        base = _load(fixture_file(spec.extends, file.parent), (*extended_by, file))
    if taken := spec.roles.keys() & {"admin", *base.roles}:
        raise BadInput(f"{document.origin.at(('roles',))}: the role {min(taken)} exists already.")
    steps = [*base.steps, *([_create_users_step(spec.roles)] if spec.roles else [])]
    typed = {place[1:]: text for place, text in document.typed.items() if place[0] == "steps"}
    parts = [
        *_read_parts(file, spec.parts),
        Part(spec.steps, document.origin.within("steps"), typed),
    ]
    known = {name for step in steps for name in bound_names(step)}
    for part in parts:
        mistakes = step_mistakes(part.steps, ODOO_VERBS, known, ())
        raise_if_any(f"{part.origin.at(place)}: {text}" for place, text in mistakes)
        steps += part.steps
        known |= {name for step in part.steps for name in bound_names(step)}
    return Fixture(
        name=file.parent.name if file.stem == "fixture" else file.stem,
        modules=tuple(dict.fromkeys([*base.modules, *spec.modules])),
        roles={**base.roles, **spec.roles},
        steps=tuple(steps),
        parts=(*base.parts, *parts),
    )


def _read_parts(file: Path, names: Sequence[str]) -> list[Part]:
    paths = [file.parent / name for name in names]
    if len(paths) > MAX_PARTS or sum(p.stat().st_size for p in paths if p.is_file()) > MAX_BYTES:
        raise BadInput(
            f"{file} has over {MAX_PARTS:,} parts or {MAX_BYTES:,} bytes of them. For that much "
            "data, give a backup with --fixture."
        )
    return [Part(each.data, each.origin, each.typed) for path in paths for each in read_yaml(path)]


def _create_users_step(roles: Mapping[str, list[str]]) -> Step:
    return {
        "create": "res.users",
        # With notifications in the inbox, the only mail ever queued is mail to the outside.
        "values": {"tz": "UTC", "notification_type": "inbox"},
        "context": {"no_reset_password": True},
        "each": {
            f"{login}_user": {
                "login": login,
                "name": f"{login.replace('_', ' ').title()} Agent",
                # Odoo refuses to post a message for a user who has no address.
                "email": f"{login}@agents.example",
                ODOO_19.groups_field: [f"$ref({group})" for group in ("base.group_user", *groups)],
            }
            for login, groups in roles.items()
        },
    }
