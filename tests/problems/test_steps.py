"""The step language, as far as it needs no Odoo."""

import subprocess
import sys
from datetime import date
from pathlib import Path
from shutil import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness.core.calls import CallError, Reply
from erp_harness.erps.generic.entity_calls import serve
from erp_harness.erps.generic.memory import MockERPClient
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.problems import verbs
from erp_harness.problems import steps
from erp_harness.problems.playing import StepFailed, play
from erp_harness.problems.step_syntax import escaped, step_mistakes

TODAY = date(2026, 1, 20)
ITEMS = {
    "create": "item",
    "values": {"price": 2.5},
    "each": {"pen": {"name": "Pen"}, "ink": {"name": "Ink", "price": 1234}},
    "as": "items",
}


async def played(*given_steps, **options):
    erp = MockERPClient()
    return await play(
        given_steps, lambda call: serve(erp, call), ODOO.verbs, today=TODAY, **options
    )


async def calls_of(*given_steps, value=7):
    calls = []

    async def send(call):
        calls.append(call)
        return Reply(value)

    await play(given_steps, send, ODOO.verbs, today=TODAY)
    return calls


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("$today", "2026-01-20"),
        ("$today+12", "2026-02-01"),
        ("$today - 20", "2025-12-31"),
        ("${today+1} 09:00:00", "2026-01-21 09:00:00"),
        ("$pen.name", "Pen"),
        ("$items.name", "Pen, Ink"),
        ("$items.last.name", "Ink"),
        ("$items.0.price", "2.5"),
        ("$items.count", "2"),
        ("${items.price.sum:,.2f} in all", "1,236.50 in all"),
        ("$100 for $pen", "$100 for $pen"),
        ("$$pen", "$pen"),
        ("$${pen}", "${pen}"),
    ],
)
async def test_a_reference_stands_for_its_value(written, meant):
    assert (await played(ITEMS, {"answer": written})).answer == meant


@given(st.text("$${}().:+-1 abtoday") | st.sampled_from(["$a", "$$a", "$${a}", "$ref(a.b)"]))
async def test_quoted_text_reaches_the_erp_as_it_was(text):
    [call] = await calls_of({"call": "m", "method": "f", "args": escaped([{text: text}])})
    assert call.args == [{text: text}]


async def test_lists_in_values_become_odoo_commands():
    lines = [{"tax_ids": ["$a", 3]}, [2, 9]]
    _, call = await calls_of(
        {"create": "a", "as": "a"}, {"create": "b", "values": {"lines": lines, "none": []}}
    )
    assert call.args == [
        {"lines": [[0, 0, {"tax_ids": [[6, 0, [7, 3]]]}], [2, 9]], "none": [[6, 0, []]]}
    ]


async def test_named_records_are_handed_back_one_by_one():
    result = await played(ITEMS, {"find": "$items", "where": {"price >": 3}, "as": "dear"})
    assert set(result.records) == {"pen", "ink", "items.0", "items.1", "dear"}
    assert result.records["dear"] == result.records["ink"] == result.records["items.1"]


async def test_a_write_whose_reply_was_lost_is_not_sent_again():
    calls = []

    async def send(call):
        calls.append(call.name)
        return Reply(error=CallError(kind="lost", message="timed out"))

    result = await play([{"create": "item"}, {"answer": "DONE"}], send, ODOO.verbs, today=TODAY)
    assert (calls, result.answer) == (["item.create"], "DONE")


async def test_the_users_reply_can_be_used():
    async def say(text):
        return text.upper()

    result = await played({"say": "hello", "as": "reply"}, {"answer": "$reply"}, say=say)
    assert result.answer == "HELLO"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"find": "item"}, r"step 2 \(find: item\): 2 records match"),
        ({"find": "item", "where": {"name": "Nib"}}, "0 records match"),
        ({"answer": "$items.5.name"}, 'has no "5"'),
        ({"answer": "$nib"}, 'nothing is named "nib"'),
        ({"call": "$pen", "method": "fly"}, r"item\.fly"),
        ({"write": "item", "values": {}}, "is a model"),
        ({"fly": "$pen"}, "needs one of these verbs"),
    ],
)
async def test_a_step_that_cannot_be_played_says_which_and_why(step, message):
    with pytest.raises(StepFailed, match=message):
        await played(ITEMS, step)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"confrim": "$pen"}, 'Did you mean "confirm"?'),
        ({"write": "$pen", "value": {}}, 'Did you mean "values"?'),
        ({"write": "$pen"}, 'needs "values"'),
        ({"confirm": "$pens"}, 'Did you mean "pen"?'),
        ({"confirm": "SO12345"}, "takes records"),
        ({"deliver": "$pen", "backorder": "no"}, "must be true or false"),
        ({"confirm": "$pen", "post": "$pen"}, "a step of its own"),
        ({"find": "item", "as": "$nib"}, "cannot be a name"),
    ],
)
def test_a_wrong_step_is_found_without_playing_it(step, message):
    [(place, text)] = step_mistakes([ITEMS, step], ODOO.verbs, (), ())
    assert place[0] == 1
    assert message in text


def test_the_language_runs_on_the_standard_library_alone(tmp_path):
    for module in (steps, verbs):
        package = tmp_path.joinpath(*module.__name__.split(".")[:-1])
        package.mkdir(parents=True)
        copy(Path(module.__file__), package)
    code = f"from {verbs.__name__} import OdooVerbs; print('pay' in OdooVerbs())"
    done = subprocess.run(
        [sys.executable, "-SE", "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "True\n", done.stderr
