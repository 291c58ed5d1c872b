"""Fixtures that Python makes, and that are played through a past."""

import shutil
from datetime import date

import pytest

from erp_harness import BadInput, Problem
from erp_harness.erps.odoo.problems.fixture import load_fixture
from erp_harness.erps.odoo.server.template import ensure_template
from erp_harness.erps.odoo.source import odoo_source
from erp_harness.problems.documents import document_text
from erp_harness.problems.fixture_paths import is_backup

PAST = """
def steps():
    yield {"create": "res.partner", "values": {"name": "Early Ltd"}, "as": "early"}
    goods = {"name": "Crate", "type": "consu", "invoice_policy": "order"}
    yield {"create": "product.product", "values": goods, "as": "crate"}
    yield {"wait": {"until": "2025-02-03"}}
    yield {"attach": "$early", "name": "a.pdf", "content": "Signed on ${today}.", "as": "terms"}
    yield {"attach": "$early", "name": "a.bin", "content": bytes(range(256)), "as": "blob"}
    yield {"wait": {"until": "2025-03-10 14:30"}}
    order = {"partner_id": "$early", "order_line": [{"product_id": "$crate"}]}
    yield {"create": "sale.order", "values": order, "as": "order"}
    yield {"confirm": "$order"}
    yield {"wait": {"days": 2}}
    yield {"deliver": "$order", "as": "delivery"}
    yield {"invoice": "$order", "posted": True, "as": "invoice"}
    yield {"call": "$early", "method": "message_post", "kwargs": {"body": "Hello"}}
    LAST

def fixture():
    modules = ["sale_management", "account", "stock", "purchase", "mrp", "contacts"]
    roles = {"sales": ["sales_team.group_sale_salesman"]}
    return {"modules": modules, "roles": roles, "start": "2025-02-03", "steps": steps()}
"""


def written(folder, source):
    (folder / "fixture.py").write_text(source)
    return str(folder)


def test_python_steps_are_made_once_and_checked_only_for_a_build(tmp_path):
    steps = "[{'create': 'res.partner', 'as': f'p{n}'} for n in range(3)] + [{'write': '$p9'}]"
    source = f"def fixture():\n    return {{'extends': 'default', 'steps': {steps}}}"
    name = written(tmp_path, source)
    fixture = load_fixture(name)
    assert fixture is load_fixture(f"{name}/fixture.py")
    assert {"p2", "northgate"} <= fixture.names
    assert not is_backup(name) and not is_backup(f"{name}/fixture.py")
    with pytest.raises(BadInput, match=r'fixture\.py: steps\.3\.write: nothing is named "p9"'):
        fixture.require_sound()


def test_the_digest_follows_the_start_and_the_bytes_of_a_file(tmp_path):
    def digest(name, source):
        (tmp_path / name).mkdir()
        return load_fixture(written(tmp_path / name, source.replace("LAST", "pass"))).digest

    same = digest("a", PAST)
    assert digest("b", f"# A comment\n{PAST}") == same
    assert digest("c", PAST.replace("range(256)", "range(255)")) != same
    assert digest("d", PAST.replace('"start": "2025-02-03"', '"start": "2025-02-02"')) != same


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("steps = []", "must define fixture"),
        ("def fixture():\n    return 1 / 0", r"raised ZeroDivisionError.*fixture\.py:2"),
        ("def fixture():\n    return {'step': []}", 'unknown key "step"'),
        ("def fixture():\n    return {'start': '2026-01-20'}", "start: .*2026-01-20"),
    ],
)
def test_a_file_that_gives_no_fixture_is_refused(tmp_path, source, message):
    with pytest.raises(BadInput, match=message):
        load_fixture(written(tmp_path, source))


@pytest.mark.odoo
@pytest.mark.long
async def test_records_are_stamped_with_the_days_of_the_past(tmp_path, runtime_options):
    source = await odoo_source(runtime_options, written(tmp_path, PAST.replace("LAST", "pass")))
    instance = await source.start()
    try:
        note = {"create": "res.partner", "values": {"name": "Late"}}
        await instance.seed(Problem(setup=[note, {"find": "$terms", "as": "file"}]))
        [row] = await instance.reader.sql("""
            SELECT (SELECT create_date::date FROM res_partner WHERE name = 'Early Ltd') AS early,
                (SELECT create_date::date FROM res_partner WHERE name = 'Late') AS late,
                (SELECT to_char(date_order, 'YYYY-MM-DD HH24') FROM sale_order) AS ordered,
                (SELECT date_done::date FROM stock_picking) AS delivered,
                (SELECT invoice_date FROM account_move) AS invoiced,
                (SELECT date::date FROM mail_message WHERE body LIKE '%Hello%') AS said
        """)
        assert {name: str(value) for name, value in row.items()} == {
            "early": "2025-02-03",
            "late": "2026-01-20",
            "ordered": "2025-03-10 14",
            **dict.fromkeys(("delivered", "invoiced", "said"), "2025-03-12"),
        }
        query = "SELECT encode(db_datas, 'hex') AS hex FROM ir_attachment WHERE name = $1"
        [pdf], [blob] = [await instance.reader.sql(query, name) for name in ("a.pdf", "a.bin")]
        assert document_text("a.pdf", bytes.fromhex(pdf["hex"])) == "Signed on 2025-02-03."
        assert bytes.fromhex(blob["hex"]) == bytes(range(256))
        assert instance.facts.today == date(2026, 1, 20)
    finally:
        await instance.close()
        shutil.rmtree(source.template.folder)


@pytest.mark.odoo
@pytest.mark.long
@pytest.mark.parametrize(
    ("last", "message"),
    [
        ('yield {"deliver": "$order"}', r"on 2025-03-12, \S+fixture\.py: steps\.12 \(deliver: "),
        ('yield {"wait": {"until": "2026-01-20"}}', "steps.12 .*must end before 2026-01-20"),
    ],
)
async def test_a_failing_step_is_named_with_its_day(tmp_path, runtime_options, last, message):
    fixture = load_fixture(written(tmp_path, PAST.replace("LAST", last)))
    with pytest.raises(BadInput, match=message):
        await ensure_template(runtime_options, fixture)
