"""Enters the practice company's bills. It always takes the account of the vendor's last bill.

erp-harness run derived --agent examples/bill_agent.py:work
"""

import io
import re
from typing import Any

from pypdf import PdfReader

from erp_harness import AgentView, Call


async def work(view: AgentView) -> None:
    async def call(model: str, method: str, *args: Any, **kwargs: Any) -> Any:
        asked = Call(model=model, method=method, args=list(args), kwargs=kwargs)
        return (await view.step(asked)).reply.value

    [content] = view.documents.values()
    text = PdfReader(io.BytesIO(content)).pages[0].extract_text()
    given = dict(re.findall(r"^(\w+): (.+)$", text, re.MULTILINE))
    of_vendor = [["partner_id.name", "=", given["From"]], ["display_type", "=", "product"]]
    fields = ["partner_id", "account_id", "tax_ids"]
    [last] = await call(
        "account.move.line", "search_read", of_vendor, fields, order="id desc", limit=1
    )
    line = {
        "name": given["Item"],
        "price_unit": float(given["Net"]),
        "account_id": last["account_id"][0],
        "tax_ids": [[6, 0, last["tax_ids"]]],
    }
    values = {
        "move_type": "in_invoice",
        "partner_id": last["partner_id"][0],
        "ref": given["Number"],
        "invoice_date": given["Date"],
        "invoice_line_ids": [[0, 0, line]],
    }
    await call("account.move", "action_post", [await call("account.move", "create", values)])
