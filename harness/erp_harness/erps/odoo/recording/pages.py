"""Tells a person's work from what Odoo's web pages write by themselves."""

from erp_harness.core.changes import Change
from erp_harness.grading.rules import TableLayout

# What logging in and looking at pages writes.
_OF_THE_PAGES = ("discuss_", "ir_", "mail_", "res_users", "web_", "onboarding_", "res_groups")


def is_of_the_job(change: Change, catalog: TableLayout) -> bool:
    # A first login gives the account's contact the browser's time zone.
    is_staff = change.table == "res_partner" and change.key["id"] in catalog["staff"]
    return not is_staff and not change.table.startswith(_OF_THE_PAGES)
