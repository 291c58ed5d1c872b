"""The generator and the rules of `procurement`. None of this needs Odoo."""

import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import pytest
from ortools.linear_solver import pywraplp

from support.operations import module
from support.procurement import cheapest, family, grading, plans, story_of, worlds

authority, people, prose = map(module, ("rules/authority", "company/people", "company/prose"))
TODAY, Offer, Terms = worlds.TODAY, worlds.Offer, worlds.Terms
QUICK = [(0, "test", "easy"), (1, "dev", "easy"), (2, "train", "medium"), (1, "test", "hard")]
SWEEP = [
    pytest.param(seed, split, level, marks=pytest.mark.long)
    for seed in range(10, 18)
    for split in ("test", "dev", "train")
    for level in ("hard", "medium", "easy")
]


def taken(world, sales):
    """What each order takes beyond the stock, found by picking it from the shelves."""
    shelves, short = dict(world.stock), []

    def pick(code, count, day):
        used = min(shelves[code], count)
        shelves[code] -= used
        for part, each in world.recipes.get(code, {}).items():
            pick(part, each * (count - used), day)
        if code not in world.recipes and count > used:
            short.append((code, day, count - used))

    for sale in sales:
        for code, count in sale.lines:
            pick(code, count, sale.due - timedelta(3))
    return short


def lowest_cost(world, sales):
    """By another model and another solver than the generator's. `None` if there is no plan."""
    mip, coming, total, big = pywraplp.Solver.CreateSolver("SCIP"), [], 0, 12_000
    for seller, terms in world.terms.items():
        value, pieces, used, free = 0, 0, mip.BoolVar(""), mip.BoolVar("")
        for offer in (e for e in world.offers.values() if e.seller == seller and terms.is_open):
            count, chosen = offer.pack * mip.IntVar(0, big, ""), mip.BoolVar("")
            cheap, in_bulk = mip.NumVar(0, big, ""), mip.BoolVar("")
            for rule in (
                *(count <= min(offer.most, big) * chosen, count >= offer.least * chosen),
                *(chosen <= used, cheap <= count, cheap <= big * in_bulk),
                cheap >= count - big * (1 - in_bulk),
                count >= min(offer.bulk, big + 1) * in_bulk,
                count <= min(offer.bulk - 1, big) + big * in_bulk,
            ):
                mip.Add(rule)
            value, pieces = value + offer.price * count - offer.rebate * cheap, pieces + count
            coming.append((offer.product, TODAY + timedelta(offer.lead), count))
        mip.Add(pieces + 0 * used <= terms.most)
        mip.Add(value >= terms.free_from * free)
        mip.Add(free <= used * bool(terms.free_from))
        total += value + terms.freight * (used - free)
    for order in world.purchases.values():
        keep = mip.BoolVar("")
        total += order.quantity * order.price * keep + order.fee * (1 - keep)
        coming.append((order.product, order.arrives, order.quantity * keep))
    short = taken(world, sales)
    for code, day, _ in short:
        need = sum(n for product, at, n in short if product == code and at <= day)
        mip.Add(mip.Sum(n for product, at, n in coming if product == code and at <= day) >= need)
    mip.Minimize(total)
    mip.SetSolverSpecificParametersAsString("numerics/feastol = 1e-9")
    exact = pywraplp.MPSolverParameters()
    exact.SetDoubleParam(exact.RELATIVE_MIP_GAP, 0)
    return round(mip.Objective().Value()) if mip.Solve(exact) == mip.OPTIMAL else None


@pytest.mark.parametrize(("seed", "split", "level"), [*QUICK, *SWEEP])
def test_a_story_is_sound(seed, split, level):
    story = story_of(seed, split, level)
    best = story.best
    world = story.scene.first.after(tuple(c for each in story.facts for c in each.news.changes))
    firm = sorted((e for e in world.sales.values() if e.is_firm), key=lambda e: (e.due, e.number))
    served = [each for each in firm if each.number not in best.unserved]
    assert lowest_cost(world, served) == best.cost
    assert best.unserved and best.is_met_by(best.plan)
    for sale in (each for each in firm if each not in served):
        earlier = [each for each in firm[: firm.index(sale)] if each in served]
        assert lowest_cost(world, [*earlier, sale]) is None
    assert not best.is_met_by(plans.greedy(world, best.needs))
    assert not best.accepts(cheapest.cheapest(story.scene.first))
    assert_the_evidence_counts(story, "\n".join(family.posed(story, level).evidence))


def assert_the_evidence_counts(story, evidence):
    """Each fact is quoted, is written in a letter, and has authority by the first chapter."""

    def has_authority(firm, post, letter):
        letters, first = story.pens[firm].books.letters, people.FIRST_HOLDERS.get(post)
        return authority.Authority(post, letters, authority.Notes(), first).backs(letter)

    for seller, letter in story.quotations.items():
        quotations = [e for e in story.pens[seller].books.letters if e.file]
        valid = [e for e in quotations[1:] if has_authority(seller, people.ACCOUNT_MANAGER, e)]
        assert max(valid, key=lambda each: each.day) is letter
        assert letter.file.name in evidence
    for fact in story.facts:
        saying = fact.news.saying
        for letter in fact.letters:
            assert letter.gist in evidence
            in_file = letter.file and letter.gist in str(letter.file.content).replace("\\'", "'")
            assert in_file or letter.gist[1:-1] in f"{letter.subject} {letter.body}"
        if saying.post:
            backed = [has_authority(saying.firm, saying.post, each) for each in fact.letters]
            assert backed in ([True], [True, False], [False, True])
        if fact.news.is_quotable:
            assert fact.letters[0].day >= story.quotations[saying.firm].day


def test_each_rumor_is_undone_and_would_mislead():
    story = story_of(1)
    evidence = "\n".join(family.posed(story, "hard").evidence)
    assert len(story.rumors) >= 4
    for rumor in story.rumors:
        first, *later = rumor.letters
        assert first.void or later[0].day > first.day
        assert all(each.gist in evidence for each in rumor.letters)
        assert not story.best.accepts(cheapest.cheapest(story.best.world.after(rumor.news.changes)))


def test_a_hard_story_has_many_kinds_in_much_mail():
    story = story_of(1)
    assert len({each.kind for each in story.facts if each.matters}) >= 20
    assert len(story.letters) > 1500
    assert sum(bool(each.gist) for each in story.letters) > 15 * len(story.facts)
    world = story.best.world
    assert 30 <= len(world.sales) + len(world.purchases) + len(story.best.needs) <= 150


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_whoever_overlooks_a_fact_that_matters_fails(seed):
    story = story_of(seed)
    for fact in (each for each in story.facts if each.matters):
        changes = tuple(c for each in story.facts if each is not fact for c in each.news.changes)
        believed = cheapest.cheapest(story.scene.first.after(changes))
        assert not story.best.accepts(believed), fact.kind


def test_each_kind_has_enough_ways_to_be_told():
    for split, least in (("test", 8), ("dev", 3), ("train", 3)):
        banks = {k: v for k, v in prose.phrases(split).items() if k.startswith("procurement_")}
        few = [name for name, bank in banks.items() if len(bank) < least]
        assert sorted(few) == ["procurement_leak", "procurement_quotation"]


def test_no_wording_is_kept_for_the_news_that_counts():
    story = story_of(1)
    pairs = Counter(pair for each in story.letters for pair in word_pairs(each.gist))
    deciding = [each.letters[0].gist for each in story.facts]
    shared = [sum(pairs[p] > 1 for p in word_pairs(e)) / len(word_pairs(e)) for e in deciding]
    assert sum(shared) / len(shared) > 0.6


def word_pairs(text):
    words = re.findall(r"[a-z]+", text.lower())
    return set(pairwise(words))


def small_world(**terms):
    """100 lamps are wanted in 20 days. An open order brings 30 of them."""
    offer = Offer("Maker", "LMP-100", 1000, 10, pack=6, least=12, most=96, bulk=78, rebate=150)
    order = worlds.Purchase("P1", "Maker", "LMP-100", 30, 900, TODAY, TODAY, 2700)
    sale = worlds.Sale("S1", "Buyer", 0, "", TODAY, TODAY + timedelta(20), (("LMP-100", 100),))
    stock = dict.fromkeys(worlds.GOODS, 0)
    sellers = {"Maker": Terms(5000, **terms)}
    return worlds.World({offer.source: offer}, sellers, {"P1": order}, {"S1": sale}, stock, {})


@pytest.mark.parametrize(("free_from", "freight"), [(0, 5000), (66_300, 0), (80_000, 5000)])
def test_it_pays_to_buy_up_to_a_break(free_from, freight):
    best = cheapest.cheapest(small_world(free_from=free_from))
    assert best.plan.totals() == {("Maker", "LMP-100"): 78}
    assert best.cost == 78 * 850 + 30 * 900 + freight


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"quantity": 80}, "no multiple of 6"),
        ({"quantity": 6}, "below the minimum"),
        ({"quantity": 102}, "more than the 96"),
        ({"quantity": 96}, "all products together"),
        ({"quantity": 72}, "the price is 10.00"),
        ({"quantity": -6}, "negative"),
        ({"seller": "Stranger"}, "cannot be ordered there"),
        ({"arrives": TODAY + timedelta(18)}, "70 short on 19 March"),
    ],
)
def test_a_line_that_breaks_a_rule_is_named(changes, words):
    best = cheapest.cheapest(small_world(most=90))
    plan = plans.Plan((replace(best.plan.lines[0], **changes),))
    assert words in " ".join(text for _, text in plans.breaches(best.world, best.needs, plan))


def test_an_order_that_cannot_be_served_leaves_its_goods_to_later_ones():
    world = small_world(most=60)
    world.sales["S2"] = replace(world.sales["S1"], number="S2", lines=(("LMP-100", 90),))
    assert world.demand() == ({"LMP-100": [(TODAY + timedelta(17), 90)]}, ["S1"])


@pytest.mark.parametrize(
    "answer",
    [
        "Unserved: S00061, S00070",
        "S00070 and S00061",
        "S00058 was called off.\n\n**Unserved:** s00061 and S00070.\nS00061 lacks felt.",
        "Unserved:\n- S00061\n- S00070\n\nAll others, such as S00058, are covered.",
        "Unserved: S00061, S00070\nS00058 was called off by its customer.",
        "Two orders stay unserved: see below. S00058 is fine.\nUnserved: S00061, S00070",
    ],
)
def test_the_unserved_orders_are_read_from_an_answer(answer):
    assert grading.reported(answer) == ["S00061", "S00070"]
