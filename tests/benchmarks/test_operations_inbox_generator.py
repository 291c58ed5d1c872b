"""The generator of the family `inbox`. None of this needs Odoo."""

import re
from functools import cache

import pytest

from erp_harness import Draw
from support.inbox_desk import Desk
from support.operations import history, module

family, weeks, orders, story, prose = map(
    module, ("families/inbox", "inbox/week", "inbox/orders", "inbox/story", "company/prose")
)
SPLITS = ("test", "dev", "train")
SHORT_BANKS = re.compile(r"inbox_(answer_|to_|same_|as_sent|one_each)")


@cache
def week_of(seed, split="test", level="hard"):
    draw = Draw(f"week {seed}", family.CASES[seed % len(family.CASES)], split, level)
    return weeks.draw_week(draw, history.company())


def truth(week):
    def in_words(thread, state):
        booked = [
            (story.plural(e.product).lower(), e.quantity, thread.price(e)) for e in state.booked
        ]
        shipped = [
            (story.plural(e.product).lower(), e.quantity, e.site.name.lower())
            for e in state.shipped
        ]
        return sorted(booked), sorted(shipped)

    every = {t.number: [in_words(t, e) for e in week.states[t.number]] for t in week.world.threads}
    return {number: own for number, own in every.items() if own != [([], [])] * 5}


def assert_is_sound(week):
    evidence = " ".join(family.posed(week, "hard").evidence)

    def is_quoted(letter):
        return story.cited(letter).split(", filed on")[0] in evidence and letter.gist in evidence

    assert Desk(week).states() == truth(week)
    assert Desk(week, is_quoted).states() == truth(week)


@pytest.mark.parametrize(
    ("split", "level"), [("test", "hard"), ("dev", "medium"), ("train", "medium"), ("test", "easy")]
)
def test_the_handbook_leads_to_the_truth_from_all_mail_and_from_the_evidence(split, level):
    assert_is_sound(week_of(0, split, level))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(1, 46))
def test_any_seed_gives_a_sound_week(seed):
    assert_is_sound(week_of.__wrapped__(seed, SPLITS[seed % 3], "medium" if seed > 39 else "hard"))


def test_a_hard_week_has_many_kinds_and_too_much_mail_to_read():
    week = week_of(0)
    kinds = {kind for each in week.world.threads for kind in each.kinds}
    assert len(kinds) >= 40 and 30 <= len(week.world.threads) < 150
    assert sum(each.day <= orders.EVE for each in week.letters) >= 1500
    assert 20 <= sum(bool(e.gist) and e.day > orders.EVE for e in week.letters) <= 100
    assert len({each.spot for each in week.world.memos}) >= 4


def test_most_orders_go_wrong_if_only_orders_and_the_weeks_mail_are_read():
    week = week_of(0)
    leads = [each.number for each in week.world.threads]
    described = ("team_moved", "sent_back", "one_each")
    needed = " ".join(s for t in week.world.threads if t.kinds[0] in described for s in t.sources)

    def is_read(letter):
        is_order = any(each in letter.gist for each in leads)
        return is_order or letter.day > orders.EVE or letter.gist in needed

    found = Desk(week, is_read).states()
    assert sum(found.get(number) != own for number, own in truth(week).items()) >= 40


def test_an_answer_is_in_no_letter_that_comes_unasked():
    week = week_of(0)
    bodies = " ".join(f"{each.subject} {each.body}" for each in week.letters)
    assert week.answers and not any(e.gist[1:-1] in bodies for e in week.answers.values())


def test_no_idle_talk_uses_the_names_that_tie_letters_together():
    common = prose.phrases("common")
    idle = " ".join(e for key, own in common.items() if "inbox" not in key for e in own)
    pools = ("projects", "keepers", "works", "occasions", "awaited")
    names = [name for pool in pools for name in common[f"inbox_{pool}"]]
    assert re.findall(rf"\b(?:{'|'.join(names)})\b", idle) == []


@pytest.mark.parametrize("split", SPLITS)
def test_each_kind_of_news_has_several_wordings(split):
    banks = {key: own for key, own in prose.phrases(split).items() if key.startswith("inbox_")}
    of_the_week = {f"inbox_{each.__name__}" for each in weeks.AMENDMENTS} | {"inbox_released"}
    for key, own in banks.items():
        least = 8 if split == "test" and key not in of_the_week else 3
        assert SHORT_BANKS.match(key) or len(own) >= least, key
