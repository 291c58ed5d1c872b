"""What an instance says of a trial, and what it keeps so as to show it again."""

import asyncio
from dataclasses import replace

import pytest

from erp_harness.core.errors import BadInput
from erp_harness.core.secret_fields import MASKED
from erp_harness.erps.odoo.workloads import SALE, play_sale
from erp_harness.instances.postgres.bundles import Manifest, pack_bundle
from erp_harness.instances.postgres.masking import MASKED_ANEW
from erp_harness.instances.postgres.segments import SeedCache, origin_key, unzipped, zipped
from erp_harness.instances.undo.states import LogState
from erp_harness.problems.problem import Problem
from support.odoo_calls import EMPTY, digests, do, numbered, server_action

pytestmark = pytest.mark.odoo


@pytest.fixture(scope="module")
async def other(odoo_source):
    instance = await odoo_source.start()
    yield instance
    await instance.close()


def only(changes, table):
    [change] = [change for change in changes if change.table == table]
    return change


async def test_changes_name_their_records_and_calls(odoo):
    start = await odoo.seed(SALE)
    customer = start.records["customer"].id
    [product] = await do(odoo, "product.product", "search", [("name", "=", "Test Service")])
    await do(odoo, "res.partner", "write", [customer], {"city": "Slip"}, number=1)
    await do(odoo, "res.partner", "read", [customer], ["city"], number=2)
    await do(odoo, "res.partner", "write", [customer], {"city": False, "name": "New"}, number=3)
    await do(odoo, "product.product", "write", [product], {"barcode": "42"}, number=4)

    changes = await odoo.changes(start)

    partner = only(changes.net, "res_partner")
    assert (partner.model, partner.label, partner.name) == (
        "res.partner",
        "Contact",
        "Test Customer",
    )
    assert (partner.key, partner.calls) == ({"id": customer}, [1, 3])
    assert "name" in partner.columns
    assert "city" not in partner.columns
    assert only(changes.by_call[1], "res_partner").after["city"] == "Slip"
    assert set(changes.by_call) == {1, 3, 4}
    assert only(changes.net, "product_product").name == "Test Service"


async def test_secrets_reach_neither_changes_nor_a_bundle_which_still_replays(odoo, other):
    start = await odoo.seed(EMPTY)
    uid = odoo.account("buyer").uid
    [key] = await odoo.reader.sql("SELECT * FROM res_users_apikeys WHERE user_id = $1", uid)
    signing = await do(odoo, "ir.config_parameter", "get_param", "database.secret")
    await do(odoo, "res.users", "write", [uid], {"password": "chosen by the agent"}, number=1)
    [user] = await odoo.reader.sql("SELECT password FROM res_users WHERE id = $1", uid)
    await do(odoo, "ir.config_parameter", "set_param", "database.secret", "another", number=2)
    revoke = f"env['res.users.apikeys'].browse({key['id']})._remove()"
    await odoo.call(await server_action(odoo, revoke), "admin", 3)

    changes, bundle = await odoo.changes(start), await odoo.bundle(start)

    assert only(changes.net, "res_users").after["password"] == MASKED
    assert only(changes.net, "res_users_apikeys").before["key"] == MASKED
    assert only(changes.net, "ir_config_parameter").after["value"] == MASKED_ANEW
    stored = unzipped(unzipped(bundle)["0.zip"])["segment.json"].decode() + repr(changes)
    for secret in (key["key"], key["index"], signing, user["password"]):
        assert secret not in stored
    assert await other.changes(await other.replay(bundle, trial=True)) == changes
    await other.verify()


async def test_a_bundle_shows_the_trial_again_on_another_instance(odoo, other):
    await odoo.seed(SALE)
    await do(odoo, "ir.config_parameter", "set_param", "ir_attachment.location", "file")
    start = await odoo.checkpoint()
    await play_sale(numbered(odoo), odoo.facts.today)
    note = await do(odoo, "ir.attachment", "create", {"name": "a", "datas": "bm90ZQ=="}, number=99)
    changes, bundle = await odoo.changes(start), await odoo.bundle(start)

    seeded = await other.replay(bundle, trial=False)
    assert other.reader.records == seeded.records == start.records
    assert (await other.changes(seeded)).net == []
    assert await other.changes(await other.replay(bundle, trial=True)) == changes
    assert (await other.reader.read("ir.attachment", "read", [note], ["datas"]))[0][
        "datas"
    ] == "bm90ZQ=="
    for instance in (odoo, other):
        await play_sale(numbered(instance), instance.facts.today)
    last = "SELECT id, name FROM account_move ORDER BY id DESC LIMIT 1"
    assert await other.reader.sql(last) == await odoo.reader.sql(last)


async def test_a_bundle_replays_on_a_template_that_was_built_at_another_time(odoo, other):
    start = await odoo.seed(EMPTY)
    await do(odoo, "res.partner", "write", [1], {"city": "Elsewhere"}, number=1)
    changes, bundle = await odoo.changes(start), await odoo.bundle(start)
    await other.seed(EMPTY)
    shift = "UPDATE public.res_partner SET create_date = create_date + $1::int * interval '1s'"
    await other.history.log.connection.execute(shift, 1)

    assert await other.changes(await other.replay(bundle, trial=True)) == changes

    await other.seed(EMPTY)
    await other.history.log.connection.execute(shift, -1)
    await other.verify()


async def test_a_bad_bundle_is_refused_with_its_cause(odoo):
    start = await odoo.seed(EMPTY)
    await do(odoo, "res.partner", "write", [1], {"city": "Elsewhere"})
    bundle = await odoo.bundle(start)
    trial = unzipped(unzipped(bundle)["0.zip"])
    misfit = {"segment.json": trial["segment.json"].replace(b'"(1,', b'"(987654,')}
    ours, theirs = (Manifest(template=key, segments=1) for key in (odoo.facts.template, "another"))
    for bad, cause in (
        (bundle[:-30], "damaged"),
        (b"", "damaged"),
        (pack_bundle(ours, []), "damaged"),
        (pack_bundle(ours, [zipped(trial | {"files/../x": b""})]), "filestore"),
        (pack_bundle(theirs, [zipped(misfit)]), "template another, does not fit"),
        (pack_bundle(ours, [zipped(misfit)]), "res_partner 987654, which is not there"),
    ):
        with pytest.raises(BadInput, match=cause):
            await odoo.replay(bad, trial=True)
    await odoo.verify()


@pytest.fixture
def seeds(tmp_path, odoo, other, monkeypatch):
    for instance in (odoo, other):
        monkeypatch.setattr(instance, "_seeds", SeedCache(tmp_path))
    return tmp_path


def order_for(name):
    customer = {"create": "res.partner", "values": {"name": name}, "as": "customer"}
    order = {"create": "sale.order", "values": {"partner_id": "$customer"}, "as": "order"}
    return Problem("seeded", setup=[customer, order])


async def test_two_instances_that_seed_at_once_get_the_very_same_rows(odoo, other, seeds):
    first, second = await asyncio.gather(*(one.seed(order_for("Both")) for one in (odoo, other)))
    assert first.records == second.records
    ours, theirs = await digests(odoo.dsn), await digests(other.dsn)
    credentials = {"res_users_apikeys", "ir_config_parameter"}
    assert {name for name in ours if ours[name] != theirs[name]} == credentials
    assert await odoo.seed(replace(order_for("Both"), problem_id="alike")) is first


def test_a_seed_is_not_shared_with_a_database_that_numbers_its_records_otherwise(odoo):
    origin = odoo.history.log.origin
    name = "public.res_partner_id_seq"
    grown = LogState(0, {**origin.sequences, name: origin.sequences[name]._replace(value=10**6)})
    assert len({origin_key("one", odoo.facts.today, mark, "code") for mark in (origin, grown)}) == 2


@pytest.mark.parametrize("damage", ["cut short", "stale"])
async def test_a_bad_cached_seed_is_made_again(odoo, seeds, damage):
    problem = order_for(damage)
    records = (await odoo.seed(problem)).records
    await odoo.seed(EMPTY)
    [file] = seeds.glob("*.zip")
    text = unzipped(file.read_bytes())["segment.json"].replace(b"public.sale_order", b"public.gone")
    file.write_bytes(zipped({"segment.json": text})[: 100 if damage == "cut short" else None])

    assert (await odoo.seed(problem)).records == records
    assert SeedCache(seeds).get(file.stem).touches(["sale_order"])


async def test_a_set_up_that_fails_half_way_leaves_nothing(odoo):
    problem = order_for("Half")
    problem.setup = [*problem.setup, {"write": "$order", "values": {"no_such_field": 1}}]
    with pytest.raises(BadInput, match="no_such_field"):
        await odoo.seed(problem)
    await odoo.seed(EMPTY)
    assert await odoo.reader.read("res.partner", "search", [("name", "=", "Half")]) == []


async def test_the_reader_gives_plain_values_and_cannot_write(odoo):
    await odoo.seed(EMPTY)
    query = """SELECT 1.50 AS amount, $1::date + 1 AS day, '{"a": null}'::jsonb AS data,
        timestamp '2026-01-20 09:30' AS at, ARRAY[1.5] AS several"""
    assert await odoo.reader.sql(query, "2026-01-20") == [
        {
            "amount": 1.5,
            "day": "2026-01-21",
            "data": {"a": None},
            "at": "2026-01-20 09:30:00",
            "several": [1.5],
        }
    ]
    for bad, cause in (
        ("DELETE FROM res_partner_category", "read-only"),
        ("SELECT * FROM erp_undo.log", "permission denied"),
        ("SELECT nothing FROM res_partner", "nothing"),
        ("SELECT $1::int", "argument"),
    ):
        with pytest.raises(BadInput, match=cause):
            await odoo.reader.sql(bad)
    with pytest.raises(BadInput, match="writes to the database"):
        await odoo.reader.read("res.partner", "write", [1], {"city": "Checked"})
    with pytest.raises(BadInput, match="no role"):
        odoo.account("astronaut")
