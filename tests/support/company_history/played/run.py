"""Plays the stories in the order of their steps' times, and takes the backups."""

import json
import os
from contextlib import closing
from datetime import UTC, datetime, time
from pathlib import Path

import psycopg2
from odoo.modules.registry import Registry
from odoo.service.db import dump_db
from odoo.sql_db import connection_info_for
from odoo.tools import config

from .labels import MEANINGS
from .office import EARLIER, LATER, Office
from .plan import plan


def main():
    order = json.loads(os.environ["HISTORY"])
    database = order["database"]
    registry = Registry(database)
    # Odoo's own role can only read the clock.
    superuser = {"user": "postgres", "password": order["superuser_password"]}
    owner = psycopg2.connect(**connection_info_for(database)[1] | superuser)
    owner.autocommit = True
    with closing(owner), registry.cursor() as cursor:
        office = Office(cursor, order["seed"])
        plan(office, order["size"])
        for name, day in (("earlier.zip", EARLIER), ("later.zip", LATER)):
            for moment in office.moments_until(datetime.combine(day, time.max, UTC)):
                owner.cursor().execute(order["set_clock"].replace("$1", "%(to)s"), {"to": moment})
                registry.check_signaling(cursor)
                office.take_step()
            # A team's backup holds no setting of our clock.
            owner.cursor().execute("DELETE FROM erp_harness.business_clock")
            _back_up(database, name)
            if day == EARLIER:
                office.note_precedents()
        truth = {"size": order["size"], "seed": order["seed"], "earlier": EARLIER, "later": LATER}
        truth |= {"labelled_by": "model", "labels": MEANINGS}
        truth["work"] = [office.describe(piece) for piece in office.work]
    Path("truth.json").write_text(json.dumps(truth, indent=1, default=str), "utf-8")


def _back_up(database, name):
    """Call the function behind the database manager's Backup button."""
    config["list_db"] = True
    with Path(name).open("wb") as file:
        dump_db(database, file, "zip")
