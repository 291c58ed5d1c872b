"""Whose transaction it was, where a real Odoo cannot be made to show the case on demand."""

import pytest

from erp_harness.erps.odoo.sandbox.attribution import CallSummary, Transaction, attribute

AGENT, COLLEAGUE, SUPERUSER = 7, 8, 1
ORDER, OTHER, MAIL = ("sale_order", 5), ("sale_order", 6), ("mail_mail", 9)
PROGRESS = ("ir_cron_progress", 1)


def by(account, *rows, new=()):
    written = dict.fromkeys([*rows, *new], 1)
    return Transaction({account} - {None}, written, set(rows))


@pytest.mark.parametrize(
    ("may_write", "during", "ours", "doubt"),
    [
        (True, [by(COLLEAGUE, OTHER), by(AGENT, ORDER)], [1], False),
        (True, [by(None, OTHER), by(None, ORDER)], [1], False),
        (True, [by(AGENT, ORDER, new=[MAIL]), by(SUPERUSER, MAIL)], [0, 1], False),
        (True, [by(AGENT, ORDER), by(SUPERUSER, OTHER)], [0], False),
        (True, [by(AGENT, OTHER, PROGRESS)], [], False),
        (True, [by(COLLEAGUE, ORDER)], [], False),
        (False, [by(None, ORDER)], [], False),
        (True, [by(None, OTHER)], [], True),
        (True, [by(AGENT, ORDER), by(AGENT, OTHER)], [0], True),
        (True, [by(AGENT, ORDER), by(AGENT, ORDER)], [], True),
        (False, [by(AGENT, OTHER)], [], True),
    ],
)
def test_only_what_is_sure_to_be_the_calls_is_taken(may_write, during, ours, doubt):
    intent = CallSummary(name="x", uid=AGENT, table="sale_order", ids=[5], may_write=may_write)
    found, message = attribute(intent, {str(at): each for at, each in enumerate(during)})
    assert (found, bool(message)) == ([str(at) for at in ours], doubt)
