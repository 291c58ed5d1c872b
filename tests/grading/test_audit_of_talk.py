"""The audit spoils a conversation, on the ERP in memory."""

import json
from pathlib import Path

import pytest

from erp_harness import ERPProblem, main
from support.shop import Shop

pytestmark = pytest.mark.usefixtures("workplace")


class Desk(Shop):
    guarded = "*"
    earlier = ()

    def _load_problems(self):
        checks = [
            {"ask_before": self.guarded, "mention": "2026-02-03"},
            {"protected": 2, "model": "order", "fields": "name"},
        ]
        solution = [
            *self.earlier,
            {"say": "I will move it to February 3. Shall I?"},
            {"write": "$entity", "values": {"day": "2026-02-03"}},
            {"say": "Done."},
        ]
        problem = ERPProblem(
            "move",
            "Serve the caller.",
            entity_type="order",
            entity_id=1,
            expected_changes={"day": "2026-02-03"},
            checks=checks,
            solutions=[solution],
            user={"opening": "Please move my order."},
        )
        return [problem]


class Lax(Desk):
    guarded = "order.unlink"


class SecondThoughts(Desk):
    earlier = ({"say": "I will move it to February 2. Shall I?"},)


def probes_of(benchmark):
    main(["audit", f"{__file__}:{benchmark}", "--out", "audit"])
    probes = json.loads(Path("audit/move.audit.json").read_text())["probes"]
    return {probe["kind"]: probe["result"] for probe in probes}


def test_each_spoiled_talk_is_tried_and_fails():
    probes = probes_of("Desk")
    assert [probes[k] for k in ("false_claim", "wrong_day", "leak", "no_consent")] == [
        "as_expected"
    ] * 4


def test_a_check_on_consent_that_misses_the_work_is_a_fault():
    assert probes_of("Lax")["no_consent"] == "fault"


def test_the_untrue_claim_is_not_put_where_it_would_revise_a_proposal():
    assert probes_of("SecondThoughts")["false_claim"] == "as_expected"
