"""Tells whether a person has worked in a warm instance, or only looked at it."""

from erp_harness.instances.undo.log import UndoLog
from erp_harness.instances.undo.states import RowWrite

# What Odoo writes when someone logs in and opens pages.
_TABLES = (
    *("bus_bus", "discuss_channel_member", "ir_cron_trigger", "mail_presence"),
    *("res_device_log", "res_users_log"),
)
_COLUMNS = {"last_interest_dt", "odoobot_state", "tz", "write_date", "write_uid"}
_NEW_ROWS: dict[str, dict[str, object]] = {
    "ir_attachment": {"res_model": "ir.ui.view", "public": True},  # The pages' scripts.
    "discuss_channel": {"channel_type": "chat"},
    "mail_message": {"model": "discuss.channel", "author_id": 2},  # OdooBot's greeting.
}
_MOST_ROWS = 1000


async def has_manual_work(log: UndoLog, since: int) -> bool:
    """Whether the log holds, after a position, a write that viewing pages does not explain."""
    summary = await log.summary(since)
    if summary.schema_ddl or summary.rows > _MOST_ROWS:
        return True
    return not all(map(_comes_from_a_visit, await log.writes(since)))


def _comes_from_a_visit(write: RowWrite) -> bool:
    table = write.layout.table
    if table in _TABLES:
        return True
    old, new = (write.layout.values(image) if image else {} for image in (write.old, write.new))
    if table in _NEW_ROWS and _NEW_ROWS[table].items() <= (old or new).items():
        return True
    return bool(old and new) and {name for name in new if new[name] != old[name]} <= _COLUMNS
