import asyncio

import httpx
from aio_odoorpc import AsyncOdooRPC
from trial import CARD, CONFIG, DB, JUNIPER, KEY, LOGIN, PHONE, URL, card, raises


async def main():
    async with httpx.AsyncClient(base_url=f"{URL}/jsonrpc") as http:
        odoo = AsyncOdooRPC(database=DB, username_or_uid=LOGIN, password=KEY, http_client=http)
        assert await odoo.login() == CONFIG["uid"]
        partners, attachments = map(odoo.new_for_model, ("res.partner", "ir.attachment"))
        [juniper], count = await asyncio.gather(
            partners.search_read(JUNIPER, fields=["name"]), partners.search_count(JUNIPER)
        )
        assert (juniper["name"], count) == ("Juniper Legal", 1)
        with raises(RuntimeError, "not allowed to access"):
            await odoo.search([], model_name="ir.config_parameter")

        await partners.write(juniper["id"], {"phone": PHONE})
        stored = await attachments.execute_kw("create", [card(juniper["id"])])
        assert (await attachments.read(stored, fields=["datas"]))[0]["datas"] == CARD


asyncio.run(main())
