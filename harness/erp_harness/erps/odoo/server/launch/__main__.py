"""Prepares Python and Odoo, and then runs Odoo's own command line."""

import importlib
import json
import os
import shutil
import sys
from pathlib import Path

from .access_checks import report_access_checks
from .addon_sockets import allow_the_model
from .clock import ShiftedClock, follow_database
from .companies import admit_checks_to_every_company
from .kept_caches import prepare_caches
from .mail import keep_mail_queued
from .network import confine_printing, refuse_connections
from .pages import serve_pages_to_the_gateway
from .settings import write_settings


def main() -> None:
    order = json.loads(os.environ.pop("ERP_HARNESS_ODOO"))
    os.environ["ODOO_RC"] = write_settings(order["settings"])
    clock = ShiftedClock(order["offset_seconds"])
    clock.install()
    refuse_connections()
    if key := os.environ.pop("ERP_HARNESS_ADDON_KEY", ""):
        allow_the_model(key)
    confine_printing(order["settings"]["http_port"])
    # An image with a source checkout has Odoo beside its script, not among Python's packages.
    if script := shutil.which("odoo") or shutil.which("odoo-bin"):
        sys.path.append(str(Path(script).resolve().parent))
    command_line = importlib.import_module("odoo.cli")
    # Each clone has a new name, and the registries of dropped ones would pile up in memory.
    registry = importlib.import_module("odoo.modules.registry").Registry
    registry.registries = importlib.import_module("odoo.tools.lru").LRU(1)
    follow_database(clock)
    prepare_caches()
    serve_pages_to_the_gateway()
    keep_mail_queued()
    admit_checks_to_every_company()
    report_access_checks()
    command_line.main()


if __name__ == "__main__":
    main()
