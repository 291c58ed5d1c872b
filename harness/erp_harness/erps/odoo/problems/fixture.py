"""A company as data: the modules to install, the roles, and the steps that fill it."""

import traceback
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, cached_property
from pathlib import Path

from pydantic import Field

from erp_harness.core.assets import asset_dir
from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.erps.odoo.problems.verbs import ODOO_VERBS
from erp_harness.erps.odoo.versions import DEFAULT_VERSION
from erp_harness.instances.postgres.clock import BUSINESS_DATE
from erp_harness.problems.digest import digest_of
from erp_harness.problems.fixture_paths import fixture_file, is_backup
from erp_harness.problems.loading import import_source
from erp_harness.problems.origin import Origin, raise_if_any
from erp_harness.problems.problem import Step
from erp_harness.problems.specs import Spec, parse
from erp_harness.problems.step_syntax import bound_names, step_mistakes
from erp_harness.problems.yaml_file import Document, read_yaml, require_one_document

MAX_PARTS = 1000
MAX_BYTES = 20_000_000
"""Of all the parts of a fixture."""
SETS_THE_DAY = "_first_day"
"""The name of the harness's own `wait` steps, which put the clock back and forward again."""
_LANGUAGE = 1
"""Raise it when the same steps come to build another database, so that templates are rebuilt."""


class FixtureFile(Spec):
    """A company: the modules to install, the roles, and the steps that create its records."""

    extends: str | None = None
    """A fixture that is built first: a built-in name, or a path from this file."""
    modules: list[str] = Field(default=[])
    roles: dict[str, list[str]] = Field(default={})
    """Each role's login, and the external ids of its groups."""
    noise: list[str] = Field(default=[])
    """Models that addons write by themselves, such as logs. Their changes are no damage."""
    start: date | None = Field(default=None, lt=BUSINESS_DATE)
    """The day on which its own steps begin. Steps that `wait` then move the clock on."""
    parts: list[str] = Field(default=[])
    """Files beside this one that hold steps, in order."""
    steps: list[Json] = Field(default=[])
    """Played after the parts."""


@dataclass(frozen=True)
class Fixture:
    """A loaded fixture, merged with the fixtures that it extends."""

    name: str
    modules: tuple[str, ...]
    roles: Mapping[str, list[str]]
    """Logins and their groups. The steps create these users, without a password."""
    steps: tuple[Step, ...]
    timezone: str = "UTC"
    noise: tuple[str, ...] = ()
    parts: tuple[Document, ...] = field(default=(), compare=False, repr=False)
    """The lists of steps, with where and how they were written."""
    built_in: "Fixture | None" = field(default=None, compare=False, repr=False)
    """The built-in fixture that it extends, or is."""

    def built_in_part(self, without: Collection[str]) -> "Fixture":
        """Return the built-in steps that it begins with, and its modules but `without`."""
        modules = tuple(name for name in self.modules if name not in without)
        return replace(self.built_in or Fixture("empty", (), {}, ()), modules=modules)

    @property
    def spelling_digest(self) -> str | None:
        """A hash of how numbers were typed (`1.10`), which `digest` ignores. `None` if built in."""
        built_in = asset_dir("erp_fixtures")
        own = [part for part in self.parts if not part.origin.file.is_relative_to(built_in)]
        return digest_of([list(part.typed.values()) for part in own]) if own else None

    @cached_property
    def digest(self) -> str:
        return digest_of([_LANGUAGE, self.modules, self.steps])

    @cached_property
    def names(self) -> set[str]:
        return {name for step in self.steps for name in bound_names(step)}

    def require_sound(self) -> None:
        """Raise `BadInput` with the mistakes that show in the steps without playing them."""
        known = {f"{login}_user" for login in self.roles}
        for part in self.parts:
            mistakes = step_mistakes(part.data, ODOO_VERBS, known, ())
            raise_if_any(f"{part.origin.at(place)}: {text}" for place, text in mistakes)
            known |= {name for step in part.data for name in bound_names(step)}

    def place_of(self, step: Step) -> str | None:
        """Say where a step was written, unless it is one of the harness's own."""
        steps = ((part, at, each) for part in self.parts for at, each in enumerate(part.data))
        return next((part.origin.at((at,)) for part, at, each in steps if each is step), None)


def load_fixture(name: str) -> Fixture:
    """Load a fixture by built-in name, by file, or by a folder with a `fixture.yaml` or `.py`."""
    file = fixture_file(name, Path())
    is_built_in = file.is_relative_to(asset_dir("erp_fixtures"))
    return _load_once(file) if is_built_in or file.suffix == ".py" else _load(file)


def fixture_names(name: str) -> set[str]:
    """Return the names of a fixture's records. Until it runs, a backup has the default's."""
    return load_fixture("default" if is_backup(name) else name).names


def _load(file: Path, extended_by: tuple[Path, ...] = ()) -> Fixture:
    """Read a fixture file, after the one that it extends.

    Python may make any number of steps, so those are checked only when a template is built.
    """
    if file in extended_by:
        raise BadInput(f"{file} extends itself.")
    in_python = file.suffix == ".py"
    document = _run(file) if in_python else require_one_document(read_yaml(file), file)
    spec = parse(FixtureFile, document.data, document.origin)
    base = Fixture("", (), {}, ())
    if spec.extends:
        base = _load(fixture_file(spec.extends, file.parent), (*extended_by, file))
    if taken := spec.roles.keys() & {"admin", *base.roles}:
        raise document.origin.error(f"the role {min(taken)} exists already.", "roles")
    paths = [file.parent / name for name in spec.parts]
    if len(paths) > MAX_PARTS or sum(p.stat().st_size for p in paths if p.is_file()) > MAX_BYTES:
        size = f"{file} has over {MAX_PARTS:,} parts or {MAX_BYTES:,} bytes of them."
        raise BadInput(f"{size} For that much data, give a backup with --fixture.")
    parts = [part for path in paths for part in read_yaml(path)]
    parts.append(Document(spec.steps, document.origin.within("steps"), document.typed))
    for part in (part for part in parts if not isinstance(part.data, list)):
        raise part.origin.error("this must be a list of steps.")
    fixture = Fixture(
        name=file.parent.name if file.stem == "fixture" else file.stem,
        modules=tuple(dict.fromkeys([*base.modules, *spec.modules])),
        roles={**base.roles, **spec.roles},
        steps=(*base.steps, *_own_steps(spec, parts)),
        noise=(*base.noise, *spec.noise),
        parts=(*base.parts, *parts),
    )
    if not in_python:
        fixture.require_sound()
    is_built_in = file.is_relative_to(asset_dir("erp_fixtures"))
    return replace(fixture, built_in=fixture if is_built_in else base.built_in)


_load_once = cache(_load)


def _run(file: Path) -> Document:
    """Call a Python file's `fixture()`, which returns what a YAML file would hold."""
    make = getattr(import_source(str(file)), "fixture", None)
    if not callable(make):
        raise BadInput(f"{file} must define fixture(), which returns the fixture as a mapping.")
    try:
        data = make()
        if isinstance(data, Mapping) and isinstance(data.get("steps"), Iterator):
            data = {**data, "steps": list(data["steps"])}
    except HarnessError:
        raise
    except Exception as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error} ({last.filename}:{last.lineno})"
        raise BadInput(f"fixture() in {file} raised {cause}") from error
    return Document(data, Origin(file), {})


def _own_steps(spec: FixtureFile, parts: list[Document]) -> list[Step]:
    steps = [_create_users_step(spec.roles)] if spec.roles else []
    steps += [step for part in parts for step in part.data]
    if spec.start is None:
        return steps
    days = (spec.start, BUSINESS_DATE)
    back, forward = ({"wait": {"until": str(day)}, "as": SETS_THE_DAY} for day in days)
    return [back, *steps, forward]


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
                DEFAULT_VERSION.groups_field: [
                    f"$ref({group})" for group in ("base.group_user", *groups)
                ],
            }
            for login, groups in roles.items()
        },
    }
