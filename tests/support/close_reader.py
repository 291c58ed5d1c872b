"""Closes a month of `close` by the handbook, from the evidence and what Odoo shows on that day.

It never looks at the simulation's costs. It takes each sentence's values as they were put into the
phrase, so it proves that the facts suffice and come in time, and not that the wording is clear.
"""

import re
from calendar import monthrange
from datetime import date, timedelta

from support.operations import history, module

authority, people = module("rules/authority"), module("company/people")
NUMBERS = module("close/story").NUMBERS.split()
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
DAY = rf"(?:\b(\d\d?) ({'|'.join(MONTHS)})|({'|'.join(MONTHS)})\w* (\d\d?)\b)"
START = date(2026, 1, 1)
CONCESSIONS = ("on_approval", "discount", "free", "season", "waived", "on_the_house", "gift")
CHARGED = "planning|data|lifts|scissor|trailers"


def dates(text):
    found = re.findall(DAY, text)
    return [date(2026, MONTHS.index(b or c) + 1, int(a or d)) for a, b, c, d in found]


def amounts(text):
    return [int(re.sub(r"\D", "", each)) for each in re.findall(r"[\d,]+\.\d\d", text)]


def number(words):
    word = words.split()[0]
    return int(word.replace(",", "")) if word[0].isdigit() else NUMBERS.index(word)


def what(values):
    return values.get("topic") or values.get("lot") or values["things"]


def span(first, last):
    return [first + timedelta(n) for n in range((last - first).days + 1)]


class Reader:
    def __init__(self, spoken, own, today):
        self.own, self.today, self.spoken = own, today, spoken
        self.terms = own.notes.facts[0]
        self.letters = [each for each in own.books.letters if each.day < today]
        self.bills = [each for each in own.bills if each.day < today]
        quoted = "".join(own.notes.facts)
        news = sorted((day, text) for text, day in spoken if day < today and text in quoted)
        cited = [(text, day) for day, text in news if self.cites(text, day)]
        self.facts = [(*spoken[each], each[1]) for each in cited if self.counts(*each)]

    def cites(self, text, day):
        return any(
            f'"{text}' in each and dates(each[:22]) == [day] for each in self.own.notes.facts
        )

    def counts(self, text, day):
        purpose = self.spoken[text, day][0]
        if purpose not in (*CONCESSIONS, "dearer", "ended"):
            return True
        letter = next(e for e in self.letters if e.day == day and e.gist.startswith(text))
        if purpose in CONCESSIONS:
            post = authority.Authority(people.ACCOUNT_MANAGER, self.letters, authority.Notes())
            return post.since(letter, self.letters, self.today) is not None
        buyers = history.company().office.posts[people.PURCHASING_MANAGER]
        return letter.gist == text and letter.author in buyers.speakers(day)

    def told(self, *purposes):
        return [{**v, "written": day} for purpose, v, day in self.facts if purpose in purposes]

    def clause(self, words):
        return next((each for each in self.terms.split('" "') if words in each), "")

    def owed(self, end):
        services = (self.running, self.booked, self.jobs, self.others)
        ways = services if self.own.supplier.is_service else (self.goods,)
        cost = sum(cents for way in ways for day, cents in way(end) if day <= end)
        return round(cost) - sum(each.net for each in self.bills if each.day <= end)

    def goods(self, end):
        costs = [
            e for order in self.own.orders if order.placed < self.today for e in self.lot(order)
        ]
        for each in self.told("fetched"):
            name = each["things"].split(" ", 1)[1].replace("feet", "foots")[:-1]
            [product] = [e for e in self.own.supplier.products if e.name.lower() == name]
            costs.append((each["when"], number(each["things"]) * product.cost))
        total = sum(cents for day, cents in costs if day <= end)
        if (rebate := self.clause("owes the Customer")) and total > amounts(rebate)[0]:
            costs.append((end, -total * int(re.search(r"(\d+)%", rebate)[1]) / 100))
        return costs

    def lot(self, order):
        notes = (v for (text, _), v in self.spoken.items() if text == order.receipt_note)
        purpose, values = next(notes) if order.receipt_note else ("", None)

        def told(*purposes):
            own = [each for each in self.told(*purposes) if order.placed in dates(what(each))]
            return own + [values] * (purpose in purposes and order.booked < self.today)

        def pieces(*purposes):
            parts = (each["some"] for each in told(*purposes))
            return sum(number(each) * (order.pack if "carton" in each else 1) for each in parts)

        day = order.booked if order.booked < self.today else date.max
        ours = (
            ("left",)
            if "ours from the moment" in order.note
            else ("arrived", "diverted", "turned_up")
        )
        day = next((each["when"] for each in told(*ours)), day)
        if told("on_approval"):
            day = next((each["when"] for each in told("taken_up")), date.max)
        cuts = told("discount") + [e for e in self.told("season") if e["first"] <= day <= e["last"]]
        percent = 100 + sum(number(each["percent"]) for each in told("dearer"))
        percent -= sum(number(each["percent"]) for each in cuts)
        count = order.quantity + pieces("surplus") - pieces("short", "free")
        count += order.quantity * (len(told("twice")) - len(told("gift")))
        yield from ((each["when"], -order.value / 2) for each in told("half_back"))
        yield day, count * order.product.cost * percent / 100
        for each in told("sent_back"):
            yield each["when"], -pieces("sent_back") * order.product.cost
        if "on top of" in order.note:
            yield day, amounts(order.note)[0]

    def rate(self, day):
        rate = amounts(self.terms)[0]
        if (step := self.clause("living wage")) and dates(step)[0] <= day:
            rate = amounts(step)[1]
        for paper in (each for each in self.own.notes.facts if each.startswith("amendment")):
            if "both sides" in paper and dates(paper)[0] <= day and paper[10:20] < str(self.today):
                rate = amounts(paper)[1]
        return rate

    def running(self, end):
        for each in self.told("ended"):
            notice = int(re.search(r"falls (\d+) days", self.terms)[1])
            end = min(end, each["written"] + timedelta(notice))
        free = [day for each in self.told("waived") for day in span(each["first"], each["last"])]
        for day in (each for each in span(START, end) if each not in free):
            yield day, self.rate(day) * (self.units(day) + self.visits(day))

    def units(self, day):
        if not (start := re.search(r"there are (\d+) at the start", self.terms)):
            return 0
        is_down = any(each["first"] <= day <= each["last"] for each in self.told("outage"))
        if is_down and self.clause("makes no monthly charge"):
            return 0
        more = [e for e in self.told("more", "multiplied") if e["when"] <= day]
        fewer = [e for e in self.told("fewer") if e["when"] < day]
        changes = [(1, each) for each in more] + [(-1, each) for each in fewer]
        by = sum(sign * number(e["count"]) for sign, e in changes if re.search(CHARGED, what(e)))
        return (int(start[1]) + by) / monthrange(2026, day.month)[1]

    def visits(self, day):
        if not (regular := self.clause(" a visit.")) or day < dates(regular)[-1]:
            return 0
        lost = self.told("missed", "absent")
        lost += [e for e in self.told("called_off") if (e["when"] - e["written"]).days >= 7]
        if self.clause("no visit and no charge"):
            lost += [
                e for e in self.told("shut", "will_shut") if re.search("whole|entire", e["place"])
            ]
        is_due = day.weekday() < 5 and WEEKDAYS[day.weekday()] in regular
        is_made = any(each["when"] == day for each in self.told("visited"))
        return is_made or (is_due and all(each["when"] != day for each in lost))

    def booked(self, end):
        clause = self.clause("training days") or self.clause("advertisement")
        moves = {each["old"]: each["new"] for each in self.told("moved")}
        booked = dates(clause.partition(" on ")[2]) if clause else []
        return [(moves.get(day, day), amounts(clause)[-1]) for day in booked]

    def jobs(self, end):
        billed = (each for each in self.bills if each.label.startswith("For "))
        jobs = {e.label[4:].split(", ")[0]: (dates(e.label)[-1], e.quantity) for e in billed}
        jobs |= {e["task"]: (e["when"], number(e["count"])) for e in self.told("hours", "runs")}
        jobs |= {
            e["task"]: (jobs[e["task"]][0], number(e["count"])) for e in self.told("recounted")
        }
        free = [each["task"] for each in self.told("on_the_house")]
        for day, size in (job for task, job in jobs.items() if task not in free):
            is_dear = day.weekday() > 4 and self.clause("half as much again")
            yield day, size * self.rate(day) * (1.5 if is_dear else 1)
        if least := re.search(r"at least (\w+) runs", self.terms):
            for month in range(1, end.month + 1):
                made = sum(size for day, size in jobs.values() if day.month == month)
                yield end, max(0, number(least[1]) - made) * self.rate(end)

    def others(self, end):
        for bill in (each for each in self.bills if each.note):
            period = span(*dates(bill.note))
            yield from ((day, bill.net / len(period)) for day in period)
        for each in self.told("usage"):
            clause = self.clause("gigabytes")
            over = number(each["size"]) - number(re.search(r"[\d,]+ gigabytes", clause)[0])
            yield dates(f"1 {each['month']}")[0], max(0, over) * amounts(clause)[0]
        fee = self.clause("earns a fee")
        for each in self.told("granted"):
            if any(
                word in fee and word in each["paper"] for word in ("mark", "hinge", "booth", "fire")
            ):
                yield each["when"], amounts(fee)[0]
