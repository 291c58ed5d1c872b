"""A fixture's values mean what they say, or the fixture is refused."""

import pytest

from erp_harness import BadInput
from erp_harness.erps.odoo.problems.fixture import load_fixture
from erp_harness.erps.odoo.problems.schema import SchemaLookup
from erp_harness.erps.odoo.problems.validation import validate_values
from erp_harness.erps.odoo.server.template import ensure_template, template_key

PRODUCT = "{create: product.product, values: {name: Stool, %s}}"


@pytest.fixture
def fixture_of(tmp_path):
    def load(*steps):
        lines = "".join(f"  - {step}\n" for step in steps)
        (tmp_path / "company.yaml").write_text(f"extends: default\nsteps:\n{lines}")
        return load_fixture(str(tmp_path / "company.yaml"))

    return load


@pytest.fixture(scope="module")
def catalogue(odoo):
    return SchemaLookup(odoo.reader.read)


@pytest.mark.odoo
@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        (PRODUCT % "sale_ok: no", "sale_ok takes true or false"),
        (PRODUCT % "sale_ok: 'false'", "sale_ok takes true or false"),
        (PRODUCT % "default_code: 1.10", 'would take 1.10 for "1.1"'),
        (PRODUCT % "description: 2.50", 'would take 2.50 for "2.5"'),
        (PRODUCT % "default_code: TRUE", 'would take TRUE for "True"'),
        (PRODUCT % "sale_delay: 1.5", "takes a whole number"),
        (PRODUCT % "taxes_id: [VAT]", 'takes records, not "VAT"'),
        (PRODUCT % "seller_ids: [{product_code: 7.0e1}]", "would take 7.0e1"),
        (PRODUCT % "seller_ids: [[0, 0, {product_code: 7.10}]]", "would take 7.10"),
        ("{create: res.partner, each: {a: {name: A, active: Off}}}", "active takes true"),
        ("{write: $desk, values: {categ_id: Goods}}", 'takes records, not "Goods"'),
        ("{call: $desk, method: write, args: [{sale_ok: no}]}", "sale_ok takes true"),
        ("{call: $desk, method: write, kwargs: {vals: {sale_ok: no}}}", "sale_ok takes true"),
        ("{find: product.product, where: {default_code: [1.10]}}", "would take 1.10"),
        ("{find: product.product, where: [[sale_ok, =, no]]}", "sale_ok takes true"),
        ("{find: product.product, context: {active_test: no}}", "active_test takes true"),
        ("{create: product.product, context: {default_sale_ok: no}}", "default_sale_ok takes"),
    ],
)
async def test_a_value_that_odoo_would_misread_is_refused(fixture_of, catalogue, step, complaint):
    with pytest.raises(BadInput, match=rf"^\S+company\.yaml:3: .*{complaint}"):
        await validate_values(fixture_of(step), catalogue)


@pytest.mark.odoo
async def test_what_odoo_takes_as_it_was_meant_passes(fixture_of, catalogue):
    fixture = fixture_of(
        PRODUCT % "sale_ok: yes, active: false, default_code: 1.5, barcode: 4006381333931",
        PRODUCT % "default_code: '1.10', list_price: 1.10, sale_delay: 2.0, description: no",
        "{create: sale.order, context: {default_invoice_status: no}}",
        "{create: of.a.module.that.a.step.installs, values: {flag: no}}",
    )
    await validate_values(fixture, catalogue)


@pytest.mark.odoo
async def test_a_template_in_the_cache_does_not_spare_a_fixture_the_check(fixture_of, odoo_source):
    fixture, built = fixture_of(PRODUCT % "default_code: 1.10"), odoo_source.template
    cached = built.folder.with_name(template_key(built.manifest.odoo_build, fixture))
    cached.symlink_to(built.folder)
    try:
        with pytest.raises(BadInput, match=r"would take 1\.10"):
            await ensure_template(odoo_source.options, fixture)
    finally:
        cached.unlink()


def test_spellings_of_one_number_share_a_template_and_not_its_check(fixture_of):
    short, long = (fixture_of(PRODUCT % f"default_code: {code}") for code in ("1.1", "1.10"))
    assert (short.digest == long.digest, short.spelling_digest == long.spelling_digest) == (
        True,
        False,
    )
