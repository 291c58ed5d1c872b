"""Reports as PDF, where the machine has wkhtmltopdf. Our own image has none."""

import asyncio
import shutil

import pytest

from erp_harness.erps.odoo.source import odoo_source
from support.web import failed, phone_problem, trial

pytestmark = [
    pytest.mark.odoo,
    pytest.mark.long,
    pytest.mark.skipif(not shutil.which("wkhtmltopdf"), reason="needs wkhtmltopdf on the PATH"),
]


async def test_printing_loads_its_styles_from_this_odoo_and_nothing_else(runtime_options):
    visits = []

    def visit(_, writer):
        visits.append(writer.close())

    async def work(web):
        (order,) = await web.find("sale.order", "name", "SO12345")
        pdf = (await web.get(f"/report/pdf/sale.report_saleorder/{order}")).content
        assert pdf.startswith(b"%PDF")
        assert b"Lato" in pdf, "Only the report's styles name this font."
        await web.save_phone()

    source = await odoo_source(runtime_options.model_copy(update={"runtime": "local"}), "default")
    async with await asyncio.start_server(visit, "127.0.0.1") as other:
        image = f'<img src="http://127.0.0.1:{other.sockets[0].getsockname()[1]}/logo.png">'
        setup = [
            {"find": "sale.order", "where": {"name": "SO12345"}, "as": "order"},
            {"write": "$order", "values": {"note": f"<p>Terms {image}</p>"}},
        ]
        odoo = await source.start()
        try:
            done, calls = await trial(odoo, work, phone_problem(setup=setup))
            await odoo.verify()
        finally:
            await odoo.close()
    assert done.result.outcome == "pass", failed(done)
    assert [event.changes for event in calls if "/report/" in event.call.name] == [[]]
    assert visits == []
