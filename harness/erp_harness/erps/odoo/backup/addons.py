"""Finds the addons given with --addons, and checks that this Odoo has all that a backup needs."""

import hashlib
import os
import tarfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import structlog

from erp_harness.core.errors import BadInput

log = structlog.get_logger()

_MANIFEST = "__manifest__.py"
_WITHOUT_CODE = {"studio_customization"}
_SHOWN = 20


def find_addons(paths: Sequence[Path]) -> dict[str, Path]:
    """Map each addon's name to its folder. The first of a name counts, as in Odoo."""
    addons: dict[str, Path] = {}
    for path in (given.expanduser().absolute() for given in paths):
        patterns = (_MANIFEST, f"*/{_MANIFEST}", f"*/*/{_MANIFEST}")
        manifests = next((found for each in patterns if (found := sorted(path.glob(each)))), [])
        if not manifests:
            raise BadInput(
                f"--addons: {path} holds no addon. Name a folder that has a {_MANIFEST}, or a "
                "folder of such folders."
            )
        for manifest in manifests:
            addons.setdefault(Path(os.path.normpath(manifest.parent)).name, manifest.parent)
    return addons


def digest_addons(addons: Mapping[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, file in _addon_files(addons):
        try:
            digest.update(os.fsencode(name) + hashlib.sha256(file.read_bytes()).digest())
        except OSError as error:
            raise BadInput(f"--addons: cannot read {file}: {error.strerror}.") from error
    return digest.hexdigest()


def pack_addons(addons: Mapping[str, Path], target: Path) -> None:
    with tarfile.open(target, "w:gz", compresslevel=1, dereference=True) as tar:
        for name, file in _addon_files(addons):
            tar.add(file, name)


def _addon_files(addons: Mapping[str, Path]) -> Iterator[tuple[str, Path]]:
    for name, folder in sorted(addons.items()):
        for file in sorted(folder.rglob("*")):
            inner = file.relative_to(folder)
            if file.is_file() and not {"__pycache__", ".git"} & set(inner.parts):
                yield f"{name}/{inner.as_posix()}", file


def installed(modules: Iterable[Mapping[str, object]]) -> dict[str, str]:
    """The version of each installed module that needs code, from rows of ir_module_module."""
    return {
        str(row["name"]): str(row["latest_version"] or "").removeprefix("\\N")
        for row in modules
        if row["state"] in ("installed", "to upgrade", "to remove")
        and row.get("imported") not in (True, "t")
    }


def require_matching(
    needed: Mapping[str, str], available: Mapping[str, str], theirs: Collection[str], name: object
) -> None:
    """Check that this Odoo has a backup's modules and versions. `theirs` came with --addons."""
    was, now = (".".join(side.get("base", "").split(".")[:2]) for side in (needed, available))
    if was and was != now:
        raise BadInput(
            f"The backup {name} is of Odoo {was}, and this is Odoo {now}. The harness does not "
            f"upgrade databases: use a backup of {now}, or name your own Odoo with --odoo-image."
        )
    if missing := sorted(needed.keys() - available.keys() - _WITHOUT_CODE):
        more = f" and {len(missing) - _SHOWN} more" if len(missing) > _SHOWN else ""
        edition = " It is of Odoo Enterprise." if "web_enterprise" in missing else ""
        raise BadInput(
            f"The backup {name} needs addons that this Odoo lacks: {', '.join(missing[:_SHOWN])}"
            f"{more}.{edition} Name their folders with --addons, or an image that has them with "
            "--odoo-image."
        )
    differing = {
        module: f"{module} is {version} in the backup and {available[module]} here"
        for module, version in sorted(needed.items())
        if version and version != available.get(module, version)
    }
    if wrong := [text for module, text in differing.items() if module in theirs]:
        raise BadInput(
            f"The addons do not match the backup {name}: {'; '.join(wrong[:_SHOWN])}. Give "
            "--addons the code that the backup was made with."
        )
    if differing:
        log.warning("some modules differ in version", which=list(differing.values())[:_SHOWN])
