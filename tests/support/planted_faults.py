"""Agents that enter a derived benchmark's bills as the clerk did, but for a fault now and then.

The benchmark's folder is in the variable DERIVED.
"""

import copy
import os
from functools import cache

from erp_harness.agents.reference import StepsAgent
from erp_harness.erps.odoo.erp import ODOO
from support.derived import problems_in, with_lines

OTHER_ACCOUNT = {"find": "account.account", "where": {"name": "Bank Fees"}, "as": "wrong"}


@cache
def bills(folder):
    return [problem for problem in problems_in(folder) if problem.family == "bills"]


def first_line(problem):
    [bill] = [step for step in problem.solutions[0] if step.get("create") == "account.move"]
    return copy.deepcopy(bill["values"]["invoice_line_ids"][0]), bill["values"]


def planted(folder, one_in):
    """Bills in dollars whose first line has a tax and a fixed account, one in so many of all."""
    suitable = [
        problem
        for problem in bills(folder)
        for line, bill in [first_line(problem)]
        if line["tax_ids"] and "account_id" in line and "currency_id" not in bill
        if "account_id" not in str(problem.footprint)
    ]
    count = round(len(bills(folder)) / one_in)
    return suitable[:: len(suitable) // count][:count]


async def _work(view, one_in, *finds, **values):
    folder = os.environ["DERIVED"]
    [problem] = [each for each in bills(folder) if each.problem_id == view.problem_id]
    steps = problem.solutions[0]
    if problem in planted(folder, one_in):
        steps = with_lines(steps, *finds, **values)
    return await StepsAgent(steps, ODOO.verbs).run(view)


async def wrong_account(view):
    return await _work(view, 10, OTHER_ACCOUNT, account_id="$wrong")


async def wrong_tax(view):
    return await _work(view, 50, tax_ids=[])
