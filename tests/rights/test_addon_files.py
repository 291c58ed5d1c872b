"""An exported addon reads back as the groups that it was made of, also after a team's edits."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness import BadInput
from erp_harness.erps.odoo.rights.entries import OPERATIONS, Access, Implied, Rule, group_id
from erp_harness.erps.odoo.rights.reading import read_groups
from erp_harness.erps.odoo.rights.writing import render_addon

ORDERS = "sale.model_sale_order"
OWN = "[('user_id', '=', user.id), ('amount_total', '<', 9), ('name', '!=', \"A&B\")]"
SALES = frozenset(
    {Implied("base.group_user"), Access(ORDERS, "read"), Rule(ORDERS, "read", OWN, "Own", "crm")}
)


def write(folder, groups):
    for name, text in render_addon("agent", "19.0", groups, {ORDERS: ORDERS}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


_ABOUT = (st.sampled_from([ORDERS, "x_made_by_hand"]), st.sampled_from(OPERATIONS))
_ENTRY = (
    st.builds(Implied, st.sampled_from(["base.group_user", "stock.group_stock_user"]))
    | st.builds(Access, *_ABOUT)
    | st.builds(Rule, *_ABOUT, st.sampled_from([OWN, "[]"]), st.sampled_from(["<b>", "É\x01"]))
)


@given(st.dictionaries(st.text("aA_.@<'é", min_size=1), st.frozensets(_ENTRY), min_size=1))
def test_what_is_written_is_what_is_read(groups):
    with tempfile.TemporaryDirectory() as folder:
        found = read_groups(write(Path(folder), groups)).groups
    assert len(found) == len(groups)
    assert found == {group_id(role): group for role, group in groups.items()}


def test_the_addon_depends_on_the_modules_of_its_groups_models_and_rules(tmp_path):
    manifest = (write(tmp_path, {"sales": SALES}) / "__manifest__.py").read_text()
    assert "['base', 'crm', 'sale']" in manifest


def test_a_table_that_a_spreadsheet_saved_gives_the_same_groups(tmp_path):
    clean = read_groups(write(tmp_path, {"sales": SALES}))
    table = tmp_path / "security" / "ir.model.access.csv"
    saved = table.read_text().replace(",", ";").replace("\n", "\r\n") + ";;;;;;;\r\n"
    table.write_bytes(saved.encode("utf-8-sig"))
    assert read_groups(tmp_path) == clean
    table.write_text(saved.replace("1;0;0;0", "1;1;0;0"))
    edited = read_groups(tmp_path)
    assert edited.groups["group_sales"] == SALES | {Access(ORDERS, "write")}
    assert edited.digest != clean.digest


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("__manifest__.py", '"data"', '"files"', 'files under "data"'),
        ("__manifest__.py", "rules.xml", "gone.xml", "cannot read"),
        ("security/groups.xml", "</odoo>", "", "no element found"),
        ("security/groups.xml", "<odoo>", "<odoo><function/>", "it has a <function>"),
        ("security/groups.xml", "res.groups", "res.users", "a record of res.users"),
        ("security/groups.xml", "implied_ids", "user_ids", "it sets user_ids"),
        ("security/groups.xml", "(6, 0, ", "(3, ", "is not like"),
        ("security/rules.xml", "[ref('group_sales')]", "[]", "it is for everyone"),
        ("security/ir.model.access.csv", ",group_sales,", ",base.group_user,", "base.group_user"),
        ("security/ir.model.access.csv", "1,0,0,0", "1,0", "line 2 has 6 cells"),
    ],
)
def test_what_a_run_could_not_apply_is_refused_and_not_ignored(tmp_path, file, old, new, message):
    path = write(tmp_path, {"sales": SALES}) / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(BadInput, match=message):
        read_groups(tmp_path)
