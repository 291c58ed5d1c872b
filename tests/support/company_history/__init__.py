"""A company's history, played through a real Odoo, with two backups taken three months apart.

The company is the default fixture with the addon in `addons/`. Its clerks work from 21 January
2026. The backups are taken on the evenings of 31 March and 30 June. All of it is test data, and
the labels of the truth are model-labelled. The code in `played/` runs inside Odoo's shell.
"""

import io
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from erp_harness.erps.odoo.addons.files import find_addons, pack_addons
from erp_harness.erps.odoo.server.processes import pack_files
from erp_harness.instances.postgres.clock_row import _SET
from support.their_odoo import start_locally

_HERE = Path(__file__).parent
SIZES = ("small", "full")


@dataclass(frozen=True)
class History:
    """The files in a folder that `make_backups` has filled."""

    folder: Path

    @property
    def earlier(self):
        return self.folder / "earlier.zip"

    @property
    def later(self):
        return self.folder / "later.zip"

    @property
    def addons(self):
        return self.folder / "addons"

    @property
    def truth(self):
        """The days of the backups, what each label means, and `work`: see `Office.describe`."""
        return json.loads((self.folder / "truth.json").read_text("utf-8"))

    def work(self, kind):
        return [piece for piece in self.truth["work"] if piece["kind"] == kind]


async def make_backups(options, folder, size="small", seed=0):
    """The same size and seed give the same records, ids and documents."""
    if size not in SIZES:
        raise ValueError(f"There is no size {size!r}. Choose one of {', '.join(SIZES)}.")
    history = History(folder)
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(_HERE / "addons", history.addons, ignore=skipped, dirs_exist_ok=True)
    server = await start_locally(options)
    try:
        await server.program.stop()
        await _install_addon(server, history)
        await _play(server, history, size, seed)
    finally:
        await server.close()
    return history


async def _install_addon(server, history):
    archive = history.folder / "addons.tar.gz"
    pack_addons(find_addons([history.addons]), archive)
    await server.unpack(archive, "addons")
    archive.unlink()
    await server.program.install(server.database, ["test_cost_centre"], server.version)


async def _play(server, history, size, seed):
    code = ((file.name, file.read_bytes()) for file in (_HERE / "played").glob("*.py"))
    pack_files(code, archive := io.BytesIO())
    await server.unpack(archive.getvalue(), "played")
    order = {"database": server.database, "size": size, "seed": seed, "set_clock": _SET}
    order["superuser_password"] = server.cluster.passwords["postgres"]
    script = b"from played.run import main; main()"
    await server.program.run(script, {"HISTORY": json.dumps(order)})
    for name in ("earlier.zip", "later.zip", "truth.json"):
        await server._shell('cat "$1"', name, stdout=history.folder / f"{name}.part")
        (history.folder / f"{name}.part").rename(history.folder / name)
