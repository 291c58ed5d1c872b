import pytest

from erp_harness.core.errors import BadInput
from erp_harness.grading.checks.kinds import parse_check
from erp_harness.grading.checks.matching import FoundValue

DESK = {"id": 7, "display_name": "[D1] Desk", "default_code": "D1"}
LAMP = {"id": 8, "display_name": "Lamp"}
ORDER = FoundValue(
    {
        "total": 99.999,
        "due": "2026-03-16 03:00:00",
        "note": "<p>Call <b>first</b>&nbsp;please</p>",
        "phone": "+1 206-555-0110",
        "ref": None,
        "locked": False,
        "tags": [],
        "lines": [
            {"id": 1, "product": DESK, "qty": 2, "discount": 10},
            {"id": 2, "product": LAMP, "qty": 5, "discount": 10},
            {"id": 3, "product": DESK, "qty": 1, "discount": 10},
        ],
    },
    {
        "fields": {
            "total": {"type": "monetary"},
            "note": {"type": "html"},
            "phone": {"type": "phone"},
        }
    },
    timezone="America/New_York",
    was={"total": 40},
)


@pytest.mark.parametrize(
    ("path", "right", "wrong"),
    [
        ("total", 100, 99.99),
        ("total", {"min": 100, "max": 100}, {"min": 100.01}),
        ("total", {"is": 99, "within": 1}, {"is": 98, "within": 1}),
        ("total", {"change": 60}, {"change": 0}),
        ("due", "2026-03-15", "2026-03-16"),
        ("due", "2026-03-16 03:00", "2026-03-16 03:01"),
        ("due", {"max": "2026-03-15"}, {"min": "2026-03-16"}),
        ("note", "Call first please", "Call first"),
        ("note", {"contains": "FIRST"}, {"matches": "^first"}),
        ("phone", "1 (206) 555 0110", "+1 206-555-0111"),
        ("ref", False, 0),
        ("ref", {"empty": True}, {"not": None}),
        ("locked", False, True),
        ("tags", [], [1]),
        ("tags.name", {"count": 0}, "every one of none"),
        ("tags.qty", {"sum": 0}, {"min": 0}),
        ("lines.discount", 10, 0),
        ("lines.qty", [5, 1, 2], [5, 2]),
        ("lines.qty", {"some": 5}, 5),
        ("lines.qty", {"sum": 8, "count": 3}, {"sum": 8, "count": 2}),
        ("lines.product", {"not": {"id": 9, "display_name": "Mat"}}, {"not": LAMP}),
        ("lines.product.default_code", {"some": None}, {"not": None}),
        ("lines.qty", {"not": 3}, {"not": 5}),
        ("lines.qty", {"one_of": [1, 2, 5]}, {"one_of": [1, 2]}),
        ("lines.product", ["D1", 8], ["D1", "D1"]),
        (
            "lines",
            {"contains": [{"product": 7}, {"qty": 2}]},
            {"contains": [{"qty": 5}, {"product": 8}]},
        ),
    ],
)
def test_values_are_compared_by_their_type(path, right, wrong):
    assert ORDER.at(path).meets(right)
    assert not ORDER.at(path).meets(wrong)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"record": "$x", "has": {"qty": {"mim": 1}}}, 'Did you mean "min"'),
        ({"record": "$x", "has": {}}, "at least 1"),
        ({"records": "m", "cuont": 1}, "cuont"),
        ({"recrod": "$x"}, "one of these keys"),
        ({"ask_before": "*", "consent": "("}, "not a regular expression"),
        ({"said": {"min": 3}}, "one_of"),
    ],
)
def test_a_check_that_cannot_be_used_is_refused(spec, message):
    with pytest.raises(BadInput, match=message):
        parse_check(spec)
