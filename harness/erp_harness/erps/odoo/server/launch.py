"""Starts Odoo with a pinned clock and only the settings that it is handed.

This file is copied to Odoo's host and run by Odoo's Python, so it imports nothing of ours.
"""

import configparser
import importlib
import json
import os
import shutil
import socket
import sys
import time
from pathlib import Path
from typing import Any, NoReturn


def pin_clock(offset_seconds: int) -> None:
    sys.path.append(str(Path("clock").resolve()))
    traveller = importlib.import_module("time_machine").travel(time.time() + offset_seconds)
    traveller.start()
    # The clock starts to tick when it is first read.
    time.time()


def refuse_connections() -> None:
    """Block Python's sockets, and so mail and webhooks. Postgres's driver does not use them."""

    def refuse(*_: object, **__: object) -> NoReturn:
        raise ConnectionRefusedError("This Odoo is a sandbox and opens no connections.")

    resolve = socket.getaddrinfo

    def resolve_own(host: Any, *arguments: Any, **keywords: Any) -> object:
        own = host in (None, "0.0.0.0", "127.0.0.1", "localhost")
        return (resolve if own else refuse)(host, *arguments, **keywords)

    vars(socket)["getaddrinfo"] = resolve_own
    for method in ("connect", "connect_ex"):
        setattr(socket.socket, method, refuse)


def write_settings(settings: dict[str, str]) -> str:
    # The addons path is the only setting that is taken from the image.
    theirs = configparser.RawConfigParser(strict=False)
    theirs.read(os.environ.get("ODOO_RC", "/etc/odoo/odoo.conf"))
    paths = os.environ.get("ODOO_ADDONS_PATH") or theirs.get("options", "addons_path", fallback="")
    folders = [Path("addons").resolve(), *(Path(p.strip()) for p in paths.split(",") if p.strip())]
    if addons := [str(folder) for folder in folders if any(folder.glob("*/__manifest__.py"))]:
        settings["addons_path"] = ",".join(addons)
    # These would take precedence over the file.
    for name in [name for name in os.environ if name.startswith(("ODOO_", "PG"))]:
        del os.environ[name]
    file = Path("odoo.conf").resolve()
    file.touch(0o600)
    file.write_text("[options]\n" + "".join(f"{k} = {v}\n" for k, v in settings.items()))
    return str(file)


def main() -> None:
    order = json.loads(os.environ.pop("ERP_HARNESS_ODOO"))
    os.environ["ODOO_RC"] = write_settings(order["settings"])
    if order["offset_seconds"]:
        pin_clock(order["offset_seconds"])
    refuse_connections()
    # An image with a source checkout has Odoo beside its script, not among Python's packages.
    if script := shutil.which("odoo") or shutil.which("odoo-bin"):
        sys.path.append(str(Path(script).resolve().parent))
    command_line = importlib.import_module("odoo.cli")
    # Each clone has a new name, and the registries of dropped ones would pile up in memory.
    registry = importlib.import_module("odoo.modules.registry").Registry
    registry.registries = importlib.import_module("odoo.tools.lru").LRU(1)
    command_line.main()


if __name__ == "__main__":
    main()
