"""Starts Odoo with a pinned clock and only the settings that it is handed.

This file is copied to Odoo's host and run by Odoo's Python, so it imports nothing of ours.
"""

import configparser
import hashlib
import importlib
import json
import os
import shlex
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


def confine_printing(port: str) -> None:
    """Make wkhtmltopdf, if there is one, send every request to this Odoo, whatever its address.

    So a report finds its styles, and an image in it cannot reach another server.
    """
    folder = Path("confined").resolve()
    folder.mkdir(exist_ok=True)
    for name in ("wkhtmltopdf", "wkhtmltoimage"):
        if program := shutil.which(name):
            command = shlex.join([program, "--proxy", f"http://127.0.0.1:{port}"])
            (folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (folder / name).chmod(0o755)
    os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"


def serve_pages_to_the_gateway() -> None:
    """Let the gateway use web routes by an API key, and ask for read-only transactions.

    Its requests carry `X-Harness-Csrf`, the CSRF token that their forms have. Their session lasts
    for one request and is stored nowhere, so logging in writes nothing and leaves nothing.
    """
    http, api = importlib.import_module("odoo.http"), importlib.import_module("odoo.api")
    cursor = importlib.import_module("odoo.sql_db").Cursor
    registries = importlib.import_module("odoo.modules.registry").Registry
    begin, connect = http.Request._post_init, cursor.__init__
    make_token, check_token = http.Request.csrf_token, http.Request.validate_csrf

    def log_in(request: Any, registry: Any, key: str) -> None:
        with registry.cursor() as connection:
            env = api.Environment(connection, api.SUPERUSER_ID, {})
            if uid := env["res.users.apikeys"]._check_credentials(scope="rpc", key=key):
                user, session = env["res.users"].browse(uid), request.session
                # OdooBot would open a chat at the first page, as if the agent had.
                type(user)._init_odoobot = lambda _: None
                session.sid = hashlib.sha512(key.encode()).hexdigest()[: len(session.sid)]
                session.update(pre_login=user.login, pre_uid=uid, _trace_disable=True)
                session.finalize(env)

    def begin_request(request: Any) -> None:
        begin(request)
        headers = request.httprequest.headers
        request.given_csrf = headers.get("X-Harness-Csrf")
        if request.given_csrf and request.db:
            request.session.can_save = False
            registry = registries(request.db).check_signaling()
            if key := headers.get("Authorization", "").removeprefix("Bearer "):
                log_in(request, registry, key)
            request.must_not_write = "X-Harness-Read-Only" in headers

    def open_cursor(self: Any, *arguments: Any, **keywords: Any) -> None:
        connect(self, *arguments, **keywords)
        if http.request and http.request.must_not_write:
            self.connection.set_session(readonly=True)
            self.must_not_write = True

    http.Request.given_csrf, http.Request.must_not_write = None, False
    http.Request._post_init, cursor.__init__ = begin_request, open_cursor
    # If it knew, Odoo would take such a cursor for one of a replica, and look for the primary.
    cursor.must_not_write, is_read_only = False, cursor.readonly.fget
    cursor.readonly = property(lambda self: is_read_only(self) and not self.must_not_write)
    http.Request.csrf_token = lambda self, *a, **k: self.given_csrf or make_token(self, *a, **k)
    http.Request.validate_csrf = lambda self, csrf: (
        csrf == self.given_csrf if self.given_csrf else check_token(self, csrf)
    )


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
    confine_printing(order["settings"]["http_port"])
    # An image with a source checkout has Odoo beside its script, not among Python's packages.
    if script := shutil.which("odoo") or shutil.which("odoo-bin"):
        sys.path.append(str(Path(script).resolve().parent))
    command_line = importlib.import_module("odoo.cli")
    # Each clone has a new name, and the registries of dropped ones would pile up in memory.
    registry = importlib.import_module("odoo.modules.registry").Registry
    registry.registries = importlib.import_module("odoo.tools.lru").LRU(1)
    serve_pages_to_the_gateway()
    command_line.main()


if __name__ == "__main__":
    main()
