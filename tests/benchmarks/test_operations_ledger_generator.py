"""The generator of the family `ledger`. None of this needs Odoo."""

import re
from collections import Counter
from functools import cache

import pytest

from erp_harness import Draw
from support.operations import history, module

records, stories, prose = map(module, ("ledger/records", "ledger/story", "company/prose"))
family, authority = module("families/ledger"), module("rules/authority")
SPLITS = ("test", "dev", "train")
NUMBERS = "two three four five six seven eight nine ten eleven twelve"
DENIED = "none of (it holds|that is so)|nothing in it|that sentence is|I now learn"
SECOND_THOUGHTS = {
    "twice": lambda n: 2 * n,
    "half": lambda n: n // 2,
    "two more": lambda n: n + 2,
    "one fewer": lambda n: n - 1,
}


@cache
def story_of(seed, level="hard"):
    draw = Draw(f"ledger {seed}", stories.THEMES[seed // 3 % 3], SPLITS[seed % 3])
    return stories.draw_story(draw, history.company(), stories.LEVELS[level])


def quotations(job):
    return [found[1] for fact in job.facts if (found := re.search(r'filed on .*?: "(.*)"$', fact))]


def last_thought(words, number):
    tail = re.search(rf"(?:make that|I mean) ({'|'.join(SECOND_THOUGHTS)})", words)
    return SECOND_THOUGHTS[tail[1]](number) if tail else number


def counted(words, own, job):
    """How many of the first line's units a quotation speaks of."""
    unit = module("ledger/telling").units(own, job.items[0])
    pattern = rf"(\w+) of the (?:{unit}|{unit.split()[-1]}) (?:from|in|and)\b"
    [number] = re.findall(pattern, words.lower())
    return last_thought(
        words, int(number) if number.isdigit() else NUMBERS.split().index(number) + 2
    )


def counts(story, own, job):
    """Whether the first quotation counts, by the handbook's first chapter as code."""
    letters, is_ours = own.pen.books.letters, job.cause == "higher_price"
    letter = next(e for e in letters if e.gist and e.gist in quotations(job)[:1])
    post = "purchasing manager" if is_ours else "account manager"
    first = module("company/people").FIRST_HOLDERS.get(post)
    rules = authority.Authority(
        post, story.office.letters if is_ours else letters, authority.Notes(), first
    )
    return bool(rules.since(letter, letters, records.TODAY))


def relief_by_the_evidence(story, own, job):
    """What the quoted words take off an invoice, for the kinds whose words carry the figures."""
    said, net, price = quotations(job), records.net_of(job.items), job.items[0].price
    believed = [each for each in said if not re.search(DENIED, each)]
    if job.cause in ("sent_back", "short", "not_provided", "partly_credited"):
        first, *later = [counted(each, own, job) for each in believed] or [0]
        return (first - sum(later)) * price
    if job.cause == "gift":
        return counted(said[0], own, job) * price * counts(story, own, job)
    if job.cause in ("percent_off", "broken_promise", "standing_offer"):
        percent = last_thought(said[0], int(re.search(r"(\d+)(%| in the hundred)", said[0])[1]))
        return net * percent // 100 * counts(story, own, job)
    if job.cause == "bad_batch":
        return records.net_of(job.items[:1]) * (job.batch in said[0]) * counts(story, own, job)
    if job.cause in ("called_off", "for_the_neighbours"):
        return net * (len(believed) == 1)
    return job.relief


def assert_is_sound(story):
    entries = story.entries
    assert len({each.key for each in entries}) == len(entries)
    assert all(records.FIRST <= each.day <= records.LAST for each in entries)
    setup = re.sub(r"\s+", " ", str(family.posed(story).setup))
    for own in story.dealings:
        assert len({job.site for job in own.jobs}) == len({job.project for job in own.jobs}) == 7
        for job in own.jobs:
            assert sum(job.correction.values()) == 0
            assert 0 <= job.relief <= records.net_of(job.items)
            assert job.relief == relief_by_the_evidence(story, own, job), job.facts
            assert job.facts or not job.correction
            assert f"# Invoice {job.number}" in setup
            assert not job.is_noted or job.bill.key in [each.key for each in job.entries]
            assert_terms_are_applied(own, job)
        written = [*own.pen.books.letters[own.old_letters :], *own.remarks]
        assert all(records.SIGNED <= each.day <= records.LAST for each in written)
        files = [each.file for each in (*written, *entries) if each.file]
        papers = str([each.content for each in files]).replace("\\'", "'")
        for remark in own.remarks:
            if remark.place.model in (records.ON_INVOICE, records.ON_STATEMENT):
                assert remark.gist in papers


def assert_terms_are_applied(own, job):
    """No supply meets a proviso or departs from the price list by accident."""
    never = (10**6, 0)
    is_late = (job.done - job.ordered).days > own.terms.get("late", never)[0]
    assert is_late == (job.cause == "late")
    is_large = max(e.quantity for e in job.items) >= own.terms.get("volume", never)[0]
    assert is_large == (job.cause == "volume" and job.relief > 0)
    is_prompt = bool(job.paid) and (job.paid - job.day).days <= own.terms.get("prompt", (0, 0))[0]
    assert is_prompt == (job.cause == "prompt_payment" and job.relief > 0)
    is_dearer = any(each.price != own.prices[each.product] for each in job.items)
    assert is_dearer == (job.cause == "higher_price")


@pytest.mark.parametrize(("seed", "level"), [(0, "hard"), (1, "medium"), (2, "easy")])
def test_the_evidence_and_the_contracts_lead_to_the_truth(seed, level):
    assert_is_sound(story_of(seed, level))


@pytest.mark.long
@pytest.mark.timeout(3600)
@pytest.mark.parametrize(("level", "seeds"), [("hard", 45), ("medium", 60), ("easy", 200)])
def test_any_seed_gives_a_sound_problem(level, seeds):
    for seed in range(seeds):
        story = story_of.__wrapped__(seed, level)
        assert_is_sound(story)
        assert any(job.correction for job in story.jobs)


def test_a_hard_problem_has_many_kinds_and_few_of_each_among_much_mail():
    story = story_of(0)
    real = Counter(job.cause for job in story.jobs if job.cause and (job.relief or job.is_settled))
    assert len(real) >= 20 and max(real.values()) <= 6
    assert len({job.slip for job in story.jobs if job.correction}) >= 14
    assert sum(len(own.pen.books.letters) - own.old_letters for own in story.dealings) >= 1500


def test_agreeing_with_the_statement_is_no_checksum():
    def agrees(job):
        return sum(row.amount for row in job.rows) == -sum(each.debit for each in job.entries)

    outcomes = Counter((agrees(job), bool(job.correction)) for job in story_of(0).jobs)
    assert outcomes[True, True] >= 15 and outcomes[False, False] >= 3


def test_each_kind_of_news_is_told_in_many_ways():
    kinds = (
        "back short lost unworked finish off foreign pocket again site sponsor percent gift barter "
        "batch month rival promise dearer"
    )
    for split, least in zip(SPLITS, (8, 3, 3), strict=True):
        assert min(len(prose.phrases(split)[f"ledger_{e}"]) for e in kinds.split()) >= least
