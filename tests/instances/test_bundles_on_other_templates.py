"""A bundle that was made on another template is replayed if it fits, and refused if not."""

import base64
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness.core.errors import BadInput
from erp_harness.instances.postgres.segments import Segment, SegmentContents, unzipped, zipped
from erp_harness.instances.undo import images
from erp_harness.instances.undo.states import Redo
from support.odoo_calls import EMPTY, do

PARTNERS = "public.res_partner"

cells = st.none() | st.text('a,"\\() ', max_size=4).flatmap(
    lambda text: st.sampled_from([text, text * 30_000])
)
rows = st.none() | st.lists(cells, min_size=1, max_size=3).map(images.join)


@given(st.lists(cells, min_size=1, max_size=4))
def test_an_image_splits_into_its_fields_however_long_they_are(fields):
    assert images.split(images.join(fields)) == fields


@given(st.lists(st.tuples(st.just("public.t"), rows, rows), max_size=3))
def test_a_segment_unpacks_to_what_was_packed(writes):
    segment = Segment(SegmentContents(redo=Redo(writes=writes)))
    assert Segment.unpack(segment.pack()) == segment


@pytest.mark.odoo
async def test_a_file_is_stored_once_however_often_it_is_renamed(odoo):
    start, scan = await odoo.seed(EMPTY), base64.b64encode(random.Random(0).randbytes(200_000))
    file = await do(odoo, "ir.attachment", "create", {"name": "a", "datas": scan.decode()})
    for number in range(10):
        await do(odoo, "ir.attachment", "write", [file], {"name": f"scan {number}"})
    changes, bundle = await odoo.changes(start), await odoo.bundle(start)
    assert len(bundle) < 300_000
    assert await odoo.changes(await odoo.replay(bundle, trial=True)) == changes


@pytest.fixture(scope="module")
async def trial(odoo):
    """It changes the company's city, and adds a contact in the United States."""
    start = await odoo.seed(EMPTY)
    [country] = await do(odoo, "res.country", "search", [["code", "=", "US"]])
    await do(odoo, "res.partner", "write", [1], {"city": "Elsewhere"}, number=1)
    await do(odoo, "res.partner", "create", {"name": "Test New", "country_id": country}, number=2)
    return await odoo.changes(start), await odoo.bundle(start)


def from_another_template(bundle, *, row=lambda values: None, names=lambda names: None):
    """`row` edits each of its partners' images, as a dict, and `names` what it refers to."""
    members = unzipped(bundle)
    manifest, segment = json.loads(members["bundle.json"]), Segment.unpack(members["0.zip"])
    columns = manifest["columns"][PARTNERS]

    def edited(relation, image):
        if relation != PARTNERS or image is None:
            return image
        values = dict(zip(columns, images.split(image), strict=True))
        row(values)
        manifest["columns"][PARTNERS] = list(values)
        return images.join(list(values.values()))

    writes = [(r, edited(r, old), edited(r, new)) for r, old, new in segment.contents.redo.writes]
    names(manifest["names"])
    manifest["template"] = "another"
    packed = segment.with_writes(writes).pack()
    return zipped({"bundle.json": json.dumps(manifest).encode(), "0.zip": packed})


@pytest.mark.odoo
async def test_columns_may_have_moved_come_or_gone(odoo, trial):
    def other_columns(values):
        values["city"] = values.pop("city")
        values["fax"] = None
        del values["vat"]

    changes, bundle = trial
    seeded = await odoo.replay(from_another_template(bundle, row=other_columns), trial=True)
    assert await odoo.changes(seeded) == changes
    await odoo.verify()


def company(**edits):
    return lambda values: values.update(edits if values["id"] == "1" else {})


def renamed(names):
    names["public.res_country"] = dict.fromkeys(names["public.res_country"], "Peru PE")


@pytest.mark.odoo
@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"names": renamed}, 'res_country .*, which was "Peru PE" and is "United States US"'),
        ({"row": company(name="Other Ltd")}, 'res_partner 1, which was "Other Ltd"'),
        ({"row": company(color="7")}, "res_partner 1, whose color is not what it was"),
        ({"row": lambda values: values.update(fax="1")}, "res_partner.fax, which it sets, is gone"),
        ({"row": lambda values: values.update(user_id="9999")}, "res_users 9999"),
    ],
)
async def test_a_bundle_that_needs_other_data_is_refused(odoo, trial, edit, cause):
    with pytest.raises(BadInput, match=f"does not fit.*{cause}"):
        await odoo.replay(from_another_template(trial[1], **edit), trial=True)
    await odoo.verify()
