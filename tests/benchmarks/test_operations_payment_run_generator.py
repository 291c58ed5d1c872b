"""The generator of the family `payment_run`. None of this needs Odoo."""

import re
from dataclasses import replace
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from itertools import combinations

import pytest

from erp_harness import Draw
from support.operations import history, module

family, prose = map(module, ("families/payment_run", "company/prose"))
drawing, planning, position = (
    module(f"payment_run/{e}") for e in ("drawing", "planning", "position")
)
TODAY, NEXT_RUN = date(2026, 1, 30), date(2026, 2, 13)
SPLITS = ("test", "dev", "train")


@cache
def run_of(seed, level, split="test"):
    case = family.CASES[seed % len(family.CASES)]
    return drawing.draw_run(Draw(f"run {seed}", case, split, level), history.company())


def owed(number, amount, due, firm="A", **terms):
    return position.Owed(number, firm, amount, due, "TEST-1", **terms)


def position_of(cash, *bills, charges=(), minimums=()):
    return position.Position({e.number: e for e in bills}, cash, dict(charges), dict(minimums))


@pytest.mark.parametrize(
    ("due", "terms", "cents"),
    [
        (date(2026, 1, 20), {"daily": 10}, 1400),
        (date(2026, 2, 10), {"daily": 10}, 300),
        (date(2026, 1, 29), {"once": 200}, 0),
        (TODAY, {"once": 200}, 2000),
        (NEXT_RUN, {"flat": 4500}, 0),
        (NEXT_RUN, {"discount": 250, "discount_until": TODAY}, 2501),
        (NEXT_RUN, {"discount": 250, "discount_until": NEXT_RUN}, 0),
    ],
)
def test_waiting_costs_only_what_paying_today_would_save(due, terms, cents):
    assert owed("1", 100_020, due, **terms).cost_of_waiting == cents


def test_the_solver_agrees_with_trying_every_plan():
    tied = {"discount": 300, "discount_until": TODAY, "needs_clear_account": True}
    bills = (
        owed("old", 30_000, date(2026, 1, 10)),
        owed("tied", 50_000, date(2026, 2, 20), **tied),
        owed("held", 10_000, TODAY, once=900, is_held=True, is_promised=True),
        owed("promised", 20_000, NEXT_RUN, "B", is_promised=True),
        owed("extra", 15_000, NEXT_RUN, "B"),
        owed("first", 25_000, TODAY, "C"),
        owed("second", 20_000, date(2026, 2, 4), "C"),
        owed("running", 45_000, date(2026, 1, 5), "D", daily=12),
    )
    for cash in range(35_000, 220_000, 15_000):
        own = position_of(cash, *bills, charges={"C": 900}, minimums={"B": 30_000})
        plans = [plan for size in range(9) for plan in combinations(own.bills, size)]
        costs = {plan: own.cost(plan) for plan in plans if not any(own.violations(plan))}
        best = [plan for plan, cost in costs.items() if cost == min(costs.values())]
        optimum, plan = planning.cheapest(own)
        assert tuple(plan) in best and round(optimum.cost * 100) == min(costs.values())
        varying = {number for number in own.bills if len({number in each for each in best}) > 1}
        assert set(planning.free_choices(own, plan)) == varying


def day_in(text, at=0):
    words = re.findall(r"\d+ [A-Z][a-z]+ \d{4}|[A-Z][a-z]+ \d+, \d{4}", text)[at].replace(",", "")
    first, second, year = words.split()
    day, month = (first, second) if first.isdigit() else (second, first)
    return date(
        int(year), "JanFebMarAprMayJunJulAugSepOctNovDec".index(month[:3]) // 3 + 1, int(day)
    )


def dollars(text):
    return Decimal(re.search(r"\$([\d,]+\.\d\d)", text)[1].replace(",", ""))


def percent(text):
    return Decimal(re.search(r"([\d.]+)(%| percent| cents| in every)", text)[1]) / 100


def rounded(amount):
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


class Reading:
    """Applies the handbook to the evidence's words and Odoo's figures, without the generator."""

    def __init__(self, run):
        forecast, *contracts = run.papers
        self.rows = {
            label if label != "Wages" else day: [day_in(day), Decimal(amount.replace(",", ""))]
            for day, label, amount in re.findall(
                r"(\d+ \w+ 2026), ([^;]+), (-?[\d,]+\.\d\d)", forecast
            )
        }
        checks = sum(each.total for each in run.story.bills if each.check)
        self.cash, self.reserve, self.minimums = Decimal(run.balance - checks) / 100, 50_000, {}
        self.clauses = {e.split(",")[0]: re.findall(r'"([^"]+)"', e) for e in contracts}
        self.bills = {each.number: self.terms(each) for each in run.story.unpaid}
        for fact in run.story.facts:
            self.learn(fact.kind, " ".join(fact.sources))
        self.cash += (
            sum(cents for day, cents in self.rows.values() if day < NEXT_RUN) - self.reserve
        )

    def terms(self, bill):
        account, charge, *others = self.clauses[bill.firm.name]
        own = {"firm": bill.firm.name, "day": bill.day, "due": bill.day + timedelta(30)}
        own |= {"amount": Decimal(bill.total - bill.credited) / 100, "charge": charge, "off": 0}
        own |= {"account": re.search(r"TEST-\d+", account)[0], "until": date.min, "tied": False}
        own["banks"] = {bank: number for number, bank in bill.firm.accounts}
        if others and others[0].startswith("The Customer may keep back"):
            own |= self.discount(bill.day, others[0]) | {"tied": "provided" in others[0]}
        return own

    def discount(self, day, clause):
        days = int(re.search(r"within (\d+) days", clause)[1])
        return {"off": percent(clause), "until": day + timedelta(days), "tied": False}

    def learn(self, kind, sources):
        words = re.search(r'"([^"]+)"(?!:)', sources)[1]
        if "Read whole, this takes itself back" in sources:
            return
        if whole := re.search(r"Read whole, this gives (.+?)\.( |$)", sources):
            words = re.sub(r"\$[\d,]+\.\d\d|\d+ \w+ 202\d|\w+ \d+, 202\d", "", words) + whole[1]
        if kind in ("outlay", "receipt"):
            self.rows[re.findall(r'"([^"]+)"', sources)[-1]][0] = day_in(words)
        elif kind == "floor":
            self.reserve = dollars(words)
        elif kind == "bonus":
            count = re.search(r"\d+", re.sub(r"\$[\d,.]+|\d+ \w+ 2026|\w+ \d+, 2026", "", words))[0]
            self.cash -= int(count) * dollars(words)
        elif kind in ("check", "comment"):
            self.cash -= dollars(words if kind == "check" else sources)
        elif kind == "bounced":
            self.cash -= Decimal(sources.rpartition(" of ")[2][:-1].replace(",", ""))
        elif kind == "minimum":
            firm = re.search(r"filed on ([^:]+):", sources)[1]
            self.minimums[firm] = dollars(words)
        for number in re.findall(r"BILL/[\d/]+", sources.partition("This is about")[2]):
            self.bills[number] |= self.change(kind, words, self.bills[number])

    def change(self, kind, words, bill):
        def proviso(word):
            return next(each for each in self.clauses[bill["firm"]] if word in each)

        def account(text):
            return {"account": next(n for bank, n in bill["banks"].items() if bank in text)}

        def last_day():
            return max(day_in(each) for each in re.findall(r"\d+ \w+ 202\d|\w+ \d+, 202\d", words))

        if kind == "debit":
            self.cash -= bill["amount"]
        if kind in ("promise", "job_promise", "request", "stop", "night", "damaged"):
            return {"must": True}
        return {
            "moved": lambda: account(words),
            "redirect": lambda: account(words),
            "subcontracted": lambda: account(proviso("another firm")),
            "sold": lambda: account(proviso("other hands")),
            "waiver": lambda: {"charge": ""},
            "amended": lambda: {"charge": words},
            "extension": lambda: {"due": last_day()},
            "tardy": lambda: {
                "due": bill["due"] + timedelta(int(re.search(r"\d+", proviso("comes after"))[0]))
            },
            "offer": lambda: {"off": percent(words), "until": last_day(), "tied": False},
            "fetched": lambda: self.discount(bill["day"], proviso("carries")),
            "allowance": lambda: {"amount": bill["amount"] - dollars(words)},
        }.get(kind, lambda: {"held": True})()

    def outcome(self, plan):
        """The handbook's cost, and what is sent to each account."""
        bills = {number: each for number, each in self.bills.items() if not each.get("held")}
        cost, sent, reviewed = 0, {}, {}
        for number, bill in bills.items():
            day, charge = TODAY if number in plan else NEXT_RUN, bill["charge"]
            left = [e for n, e in bills.items() if e["firm"] == bill["firm"] and n not in plan]
            is_barred = bill["tied"] and day == TODAY and any(e["due"] < TODAY for e in left)
            off = rounded(bill["amount"] * bill["off"]) * (day <= bill["until"] and not is_barred)
            days = max(0, (day - bill["due"]).days)
            if "fifth" in charge:
                reviewed[bill["firm"]] = dollars(charge) * any(
                    e["due"] < date(2026, 2, 5) for e in left
                )
            elif days and "%" in charge:
                cost += rounded(
                    bill["amount"] * percent(charge) * (days if "each day" in charge else 1)
                )
            elif days and "$" in charge:
                cost += dollars(charge)
            cost -= off
            if number in plan:
                key = bill["firm"], bill["account"]
                sent[key] = sent.get(key, 0) + int(100 * (bill["amount"] - off))
        return cost + sum(reviewed.values()), sent


def assert_the_evidence_leads_to_the_truth(run):
    reading, truth = Reading(run), run.truth
    assert reading.cash * 100 == truth.cash
    assert {firm: sum_ * 100 for firm, sum_ in reading.minimums.items()} == truth.minimums
    assert {n: (bool(e.get("held")), bool(e.get("must"))) for n, e in reading.bills.items()} == {
        number: (each.is_held, each.is_promised) for number, each in truth.bills.items()
    }
    everything = [each.number for each in truth.payable]
    least, _ = reading.outcome(everything)
    for plan in (run.best, [], everything[::2], everything[1::3]):
        cost, sent = reading.outcome(plan)
        assert ((cost - least) * 100, sent) == (truth.cost(plan), dict(truth.transfers(plan)))


def assert_sound(run):
    truth, story = run.truth, run.story
    assert 30 <= len(truth.bills) <= 150
    assert not any(truth.violations(run.best))
    assert truth.cost(run.best) == round(run.optimum.cost * 100) > 0
    assert not planning.is_optimal(truth, planning.greedy(truth), run.best)
    changed = [number for fact in story.facts for number in fact.changes]
    assert len(changed) == len(set(changed))
    assert max(each.day for books in run.everyone for each in books.letters) < TODAY
    for firm in story.firms:
        bills = [each for each in story.bills if each.firm is firm]
        for names in zip(*((e.day, e.job, e.item.quantity) for e in bills), strict=True):
            assert len(set(names)) == len(bills)


@pytest.mark.parametrize(
    ("seed", "level"), [(0, "hard"), (1, "medium"), (2, "medium"), (3, "easy")]
)
def test_the_evidence_and_the_handbook_lead_to_the_truth(seed, level):
    assert_sound(run_of(seed, level))
    assert_the_evidence_leads_to_the_truth(run_of(seed, level))


def test_a_hard_run_has_many_kinds_of_exception_in_much_mail():
    run = run_of(0, "hard")
    assert len({each.kind for each in run.story.facts}) >= 24
    assert sum(e.day >= date(2025, 12, 1) for books in run.everyone for e in books.letters) >= 1500


def test_overlooking_any_of_most_exceptions_fails():
    run = run_of(1, "medium")
    facts = run.story.facts
    assert sum(planning.matters(e, run.base, facts, run.best) for e in facts) >= 0.85 * len(facts)
    idle = replace(facts[0], changes={}, cash=0, minimums={})
    assert not planning.matters(idle, run.base, [*facts, idle], run.best)


def test_the_evidence_quotes_only_what_the_set_up_enters():
    run = run_of(0, "hard")
    letters = [each for books in run.everyone for each in books.letters]
    written = [e.gist for e in letters] + [e.text for e in run.story.remarks]
    written = "\n".join([*written, *(str(each.file.content) for each in letters if each.file)])
    quotes = re.findall(r'"([^"]+)"', "\n".join(family.posed(run, "hard").evidence))
    assert len(quotes) > 100 and [each for each in quotes if each not in written] == []


def test_an_afterthought_matters_and_mostly_follows_idle_talk():
    run = run_of(0, "hard")
    bodies = [each.body for books in run.everyone for each in books.letters]
    twisted = [e for e in run.story.facts if e.misread]
    assert len(twisted) >= 3
    for fact in twisted:
        tail = re.search(r'\. ([^.]+\.)"$', fact.sources[0])[1]
        opening = " ".join(tail.split()[:3])
        assert sum(opening in each for each in bodies) >= 4
        assert planning.matters(fact, run.base, run.story.facts, run.best)


def test_each_kind_of_news_has_enough_sentence_structures():
    for split, least in zip(SPLITS, (8, 3, 3), strict=True):
        banks = {k: v for k, v in prose.phrases(split).items() if k.startswith("payment_run_")}
        thin = [key for key, bank in banks.items() if len(bank) < least]
        assert [each for each in thin if not re.search("clause|mended|refused", each)] == []


@pytest.mark.long
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("level", ["hard", "medium", "easy"])
def test_any_seed_gives_a_sound_run_and_every_kind_comes_up(level):
    kinds = set()
    for seed in range(100, 140):
        run = run_of.__wrapped__(seed, level, SPLITS[max(0, seed % 4 - 1)])
        assert_sound(run)
        if run.story.say.split == "test":
            assert_the_evidence_leads_to_the_truth(run)
        kinds |= {each.kind for each in run.story.facts}
    assert level != "hard" or kinds == set(drawing.KINDS)
