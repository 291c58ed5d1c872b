"""Applies chapter 7 of the handbook to the words of a week's mail, and not to their truth."""

import re
from types import SimpleNamespace

from support.inbox_phrases import days, matched, parsed
from support.operations import module

catalogue, orders = map(module, ("company/catalogue", "inbox/orders"))
LIST = {f"{e.name.split()[0]} {e.goods}".lower(): e for e in catalogue.FOR_SALE}
SALES = ("Robin Trial", "Dana Template")


def _plural(product):
    return next(name for name, each in LIST.items() if each.name.lower() == product.lower())


class Desk:
    """Knows the letters that `is_read` lets through, the products' notes, and the books of 2025."""

    def __init__(self, week, is_read=lambda letter: True):
        world = week.world
        self.split, self.facts = world.say.split, []
        self.books = {f.pen.books.customer.name.lower(): f.pen.books for f in world.firms}
        self.cartons = {goods: noted for goods, (noted, _, _) in world.cartons.items()}
        mail = [(name, e) for name, books in self.books.items() for e in books.letters]
        mail += [("", e) for e in week.letters if not e.author.key.startswith("customer")]
        seen = set()
        for firm, letter in sorted(mail, key=lambda pair: pair[1].day):
            if letter.day >= orders.FIRST and letter.gist and id(letter) not in seen:
                seen.add(id(letter))
                if is_read(letter) and (fact := self._read(letter)):
                    vars(fact).setdefault("firm", firm)
                    fact.said, fact.author = letter.day, letter.author.name
                    self.facts.append(fact)

    def _read(self, letter):
        if not (letter.file and letter.file.name.startswith("terms")):
            fact = parsed(self.split, letter.gist)
            return None if fact and fact.tail == "taken_back" else fact
        text = letter.file.content
        last = re.search(r"including (.+?2026)", text)[1]
        if "____" in text or matched(self.split, "one_day", f"on {last}").day < orders.WEEK[0]:
            return None
        proviso = matched(self.split, "proviso", letter.gist[:-1] + " ", "search")
        weekday = re.search(r"(Mon|Tues|Wednes|Thurs|Fri)day", letter.gist)[0]
        return SimpleNamespace(purpose="terms", count=proviso.count, weekday=weekday)

    def all(self, *purposes, **values):
        return [
            each
            for each in self.facts
            if each.purpose in purposes
            and each.said <= self.today
            and all(getattr(each, name) == value for name, value in values.items())
        ]

    def last(self, *purposes, **values):
        return next(reversed(self.all(*purposes, **values)), None)

    def states(self):
        """For each order, the booked and the shipped lines at each day's end."""
        states, self.shipped, frozen = {}, {}, {}
        for number, self.today in enumerate(orders.WEEK):
            self.arrived = set(self.shipped)
            for order in self.all("order", "recurring"):
                lines = frozen.get(order.number) or self.lines(order)
                done = self.shipped.get(order.number, [])
                for key in dict.fromkeys((e.site, e.day) for e in lines if e not in done):
                    load = [each for each in lines if (each.site, each.day) == key]
                    if key[1] <= self.today and not self.is_barred(order, lines, load):
                        done = self.shipped[order.number] = done + load
                        frozen[order.number] = lines
                booked = [(e.product, e.count, self.price(order, e)) for e in lines]
                own = states.setdefault(order.number.upper(), [([], [])] * number)
                own.append((sorted(booked), sorted((e.product, e.count, e.site) for e in done)))
        return {number: own for number, own in states.items() if own != [([], [])] * 5}

    def means(self, words, order):
        names = {
            "number": [order.number],
            "project": [getattr(order, "project", "")],
            "buyer": [order.author.lower()],
            "goods": [each.product.split()[1] for each in self.asked(order)],
        }
        found = ((way, matched(self.split, f"by_{way}", words)) for way in names)
        return any(each and getattr(each, way) in names[way] for way, each in found)

    def about(self, order, *purposes):
        return [e for e in self.all(*purposes, firm=order.firm) if self.means(e.it, order)]

    def asked(self, order):
        """The lines that the order's own words give. An open finish or site is `?`."""
        firm, what, site = order.firm, order.what, order.where.removeprefix("our ")
        day = getattr(order, "day", None)
        if day is None:
            [day] = (e for e in orders.WEEK if days.weekday(e).lower() == order.weekday)
        if team := matched(self.split, "to_team", order.where):
            site = self.last("team_at", "team_moved", firm=firm, team=team.team).site
        site = "?" if matched(self.split, "to_somewhere", order.where) else site
        if again := matched(self.split, "same_again", what):
            labels = self.books[firm].labels
            [number] = (n for (n, _), name in labels.items() if name.lower() == again.project)
            site = labels[number, "site"].lower()
            items = [
                (e.quantity, _plural(e.product.name)) for e in self.invoice(firm, number).items
            ]
        elif back := matched(self.split, "as_sent_back", what):
            told = self.all("sent_back", firm=firm, product=back.product)
            told += self.all("more_back", firm=firm, goods=back.product.split()[1])
            items = [(sum(each.count for each in told), back.product)]
        elif each := matched(self.split, "one_each", what):
            told = self.all("team_size", "joined", "left", firm=firm, team=each.team)
            size = sum(-e.count if e.purpose == "left" else e.count for e in told)
            items = [(size, _plural(each.product))]
        else:
            items = [self.item(firm, *e.split(" ", 1)) for e in what.split(" and ")]
        day = days.later(day, order.tail == "day_later")
        times = 2 if order.tail == "doubled" else 1
        line = {"site": site, "day": day, "is_free": False}
        return [SimpleNamespace(product=name, count=n * times, **line) for n, name in items]

    def item(self, firm, count, words):
        goods, count = words.split()[-1], int(count)
        if words.startswith("cartons of"):
            news = self.last("repacked", goods=goods)
            return count * (news.count if news else self.cartons[goods]), words[11:]
        if words == goods:
            wish = self.last("house_finish", firm=firm, goods=goods)
            return count, f"{wish.finish if wish else '?'} {goods}"
        return count, words

    def invoice(self, firm, number):
        documents = self.books[firm].documents.values()
        return next(each for each in documents if each.order == number.upper())

    def lines(self, order):
        lines = self.asked(order)
        if getattr(order, "month", "march 2026") != "march 2026" or not self.is_firm(order, lines):
            return []
        for fact in (e for e in self.facts if e.firm == order.firm and e.said <= self.today):
            lines = self.changed(order, lines, fact)
        return lines

    def is_firm(self, order, lines):
        first, pieces = lines[0], sum(each.count for each in lines)
        limits = self.all("call_first", firm=order.firm, buyer=order.author.lower())
        if not ("?" in first.product + first.site or any(pieces > e.count for e in limits)):
            return True
        answers = ("answer_finish", "answer_site", "answer_fewer")
        if answer := self.last(*answers, number=order.number):
            first.product = first.product.replace("?", getattr(answer, "finish", "?"))
            first.site = getattr(answer, "site", first.site)
            first.count = getattr(answer, "count", first.count)
        return bool(answer)

    def changed(self, order, lines, fact):
        purpose, goods = fact.purpose, getattr(fact, "goods", None)
        if hasattr(fact, "it") and not self.means(fact.it, order):
            return lines
        if purpose == "called_off":
            names = self.all("renamed", firm=order.firm, old=getattr(order, "project", ""))
            is_back = self.last("revived", firm=order.firm, project=fact.project)
            return [] if fact.project in [e.new for e in names] and not is_back else lines
        for line in [e for e in lines if goods in (None, e.product.split()[1])]:
            if purpose in ("promised", "other_day"):
                line.day = fact.day
            elif purpose == "put_off" and not self.about(order, "as_first"):
                line.day = days.later(line.day, fact.count)
            elif purpose in ("more", "fewer", "found_some"):
                line.count += fact.count if purpose == "more" else -fact.count
            elif purpose == "other_finish":
                line.product = f"{fact.finish} {goods}"
            elif purpose in ("routed", "other_site"):
                line.site = fact.other
            elif purpose == "site_given_up" and fact.site == line.site:
                line.site = fact.other if fact.first <= self.today else line.site
            elif purpose == "divided":
                part = {"count": fact.count, "site": fact.other, "day": fact.day}
                lines = [*lines, SimpleNamespace(**vars(line) | part)]
                line.count -= fact.count
            elif purpose == "gift" and fact.author in SALES:
                count, product = self.item(order.firm, *fact.gift.split(" ", 1))
                free = {"count": count, "product": product, "is_free": True}
                lines = [*lines, SimpleNamespace(**vars(line) | free)]
        return [] if purpose == "cancelled" else lines

    def price(self, order, line):
        listed = LIST[line.product].price
        for deal in self.all("price", "volume", "old_price", firm=order.firm):
            if line.is_free or deal.author not in SALES or not deal.said < order.said <= deal.last:
                continue
            if deal.purpose == "volume":
                if line.product.endswith(deal.goods) and line.count >= deal.count:
                    return listed * (100 - deal.percent) // 100
            elif deal.product == line.product and deal.purpose == "price":
                return round(float(deal.price.replace(",", "")) * 100)
            elif deal.product == line.product:
                items = self.invoice(order.firm, deal.order).items
                return next(e.price for e in items if e.product == LIST[line.product])
        return 0 if line.is_free else listed

    def is_barred(self, order, lines, load):
        firm, site, products = order.firm, load[0].site, [each.product for each in load]
        city, pieces = site.split()[0], sum(each.count for each in lines)
        stops = [self.invoice(firm, e.order).number for e in self.all("credit_stop", firm=firm)]
        turns = [e.other for e in self.about(order, "in_turn")]
        ahead = [e for e in self.all("order", firm=firm) if any(self.means(t, e) for t in turns)]
        terms = self.all("terms", firm=firm, weekday=days.weekday(self.today))
        awaited = [each.thing for each in self.about(order, "condition")]
        return (
            self.is_shut(firm, site)
            or self.is_unready(firm, site, products)
            or self.is_cut_off(city)
            or any(self.books[firm].open_amounts()[each] for each in stops)
            or any(each.number not in self.arrived for each in ahead)
            or any(pieces > each.count for each in terms)
            or any(not self.all("condition_met", firm=firm, thing=each) for each in awaited)
            or len(self.about(order, "held")) > len(self.about(order, "released"))
            or any(e.product in products and self.today in e.days for e in self.all("stopped"))
        )

    def is_shut(self, firm, site):
        for closure in self.all("closure", firm=firm, site=site):
            end = self.last("works_end", firm=firm, works=closure.works)
            if closure.days[0] <= self.today <= (end.last if end else closure.days[-1]):
                return True
        for dock in self.all("shared_dock", firm=firm, site=site):
            sites = self.books[dock.host].customer.sites
            [theirs] = (e.name.lower() for e in sites if site.startswith(e.city.lower()))
            if self.is_shut(dock.host, theirs):
                return True
        return self.falls_in("outing", firm=firm, site=site)

    def falls_in(self, purpose, **values):
        return any(self.today in each.days for each in self.all(purpose, **values))

    def is_unready(self, firm, site, products):
        here = {"firm": firm, "site": site}
        wish = self.last("receiving_days", "any_day", **here)
        keepers = [each.keeper for each in self.all("keeper", **here)]
        hoisted = tuple(each.goods for each in self.all("needs_hoist", **here))
        occasions = [
            self.last("occasion_on", "occasion_moved", firm=firm, occasion=each.occasion)
            for each in self.all("not_during", **here)
        ]
        return (
            (hasattr(wish, "days") and days.weekday(self.today).lower() not in wish.days)
            or any(self.falls_in("keeper_away", firm=firm, keeper=each) for each in keepers)
            or (any(e.endswith(hoisted) for e in products) and self.falls_in("hoist_out", **here))
            or any(each and each.day == self.today for each in occasions)
        )

    def is_cut_off(self, city):
        served = [e for each in self.all("carrier_serves") for e in each.cities.split(" and ")]
        for swap in self.all("carrier_swaps"):
            served = [swap.new, *(each for each in served if each != swap.old)]
        is_grounded = city in served and self.falls_in("grounded")
        return is_grounded or bool(self.all("town_shut", city=city, day=self.today))
