"""Exceptions that decide what an order holds, where it goes, and what it costs."""

from dataclasses import replace

from ..company.claims import Moved, Ordered, Renamed
from ..company.days import Unfit, later, money, some_day, spelled
from ..company.records import Document, Item
from .orders import EVE, FIRST, WEEK, Deal, Line
from .story import EARLY, GOODS, OTHER_STAFF, SALES, Story, cited, finish, finishes, listed, plural


def _relocate(story: Story) -> None:
    if story.is_real:
        story.firm.take("address")


def site_given_up(story: Story) -> None:
    _relocate(story)
    story.firm.take(f"moved {story.site.key}")
    site, count = story.other_site(), story.draw.randint(0, 3)
    first = later(WEEK[0], -count) if story.is_real else later(WEEK[-1], 1 + 3 * count)
    until = min(EVE, later(first, -1))
    said = story.tell("site_given_up", story.next_day, until, first=first, other=site.name)
    story.revise_all(said, site=site)


def routed(story: Story) -> None:
    """One kind of goods always goes to one site, whatever an order says."""
    _relocate(story)
    story.ask()
    site = story.other_site()
    said = story.tell("routed", other=site.name)
    story.revise_all(max(said, story.thread.placed), site=site)


def team_moved(story: Story) -> None:
    team = story.firm.new_name("projects")
    day = story.tell("team_at", until=EARLY, team=team, site=story.other_site().name)
    story.tell("team_moved", later(day, 1), team=team)
    story.where = story.world.say("inbox_to_team", team=team)


def divided(story: Story) -> None:
    _relocate(story)
    story.ask(quantity=story.draw.randint(8, 19), day=story.draw.choice(WEEK[:3]))
    line, count = story.line, story.draw.randint(2, 6)
    part = Line(line.product, count, story.other_site(), later(line.day, story.draw.randint(1, 2)))
    values = {"count": count, "other": part.site.name, "day": part.day}
    said = story.tell("divided", story.next_day, EVE, (), **values)
    story.revise(said, [replace(line, quantity=line.quantity - count), part])
    story.thread.is_settled = True


def _bought(story: Story) -> tuple[Document, Item]:
    """Something that the customer had in 2025, and has not ordered since."""
    invoices = [each for each in story.firm.pen.books.documents.values() if each.total > 0]
    options = [(d, i) for d in invoices for i in d.items if i.product.goods not in story.firm.taken]
    if not options:
        raise Unfit
    invoice, item = story.draw.choice(options)
    if story.is_real:
        story.firm.take(item.product.goods)
    story.ask(product=item.product)
    return invoice, item


def same_again(story: Story) -> None:
    """The goods of a project of 2025, for the site at which those really ended up."""
    books, (invoice, item) = story.firm.pen.books, _bought(story)
    project = books.labels.get((invoice.order, "project"))
    site = next(e for e in books.customer.sites if e.name == books.labels[invoice.order, "site"])
    is_credited = any(d.total < 0 and d.goods[0] in invoice.goods for d in books.documents.values())
    if not project or is_credited or list(books.labels.values()).count(project) > 1:
        raise Unfit
    story.firm.take(*(each.product.goods for each in invoice.items if each != item))
    story.firm.take(*[site.key] * (site != story.site))
    day = story.line.day
    story.thread.asked = tuple(Line(e.product, e.quantity, site, day) for e in invoice.items)
    story.what = story.world.say("inbox_same_again", project=project)
    story.where = story.world.say("inbox_same_place")
    for letter in books.letters:
        claim = letter.claim
        is_about = isinstance(claim, Ordered | Moved) and claim.order == invoice.order
        if is_about or (isinstance(claim, Renamed) and claim.name == project):
            story.sources.append(cited(letter))
    assert invoice.site
    story.sources.append(
        f"{project} means {invoice.order}: {invoice.number} bills {listed(story.thread.asked)}, "
        f"addressed to the {invoice.site.name}."
    )


def sent_back(story: Story) -> None:
    _, item = _bought(story)
    if item.quantity < 6:
        raise Unfit
    story.firm.take(f"returned {story.goods}")
    first, second = story.draw.randint(2, item.quantity - 4), story.draw.randint(2, 4)
    day = story.tell("sent_back", until=EARLY, count=first, product=plural(item.product))
    story.tell("more_back", later(day, 1), count=second)
    story.ask(quantity=first + second)
    story.what = story.world.say("inbox_as_sent_back", product=plural(item.product))


def cartons(story: Story) -> None:
    goods = story.firm.unused(list(story.world.cartons))
    story.firm.take(goods)
    noted, pieces, source = story.world.cartons[goods]
    count, product = story.draw.randint(2, 5), story.draw.choice(finishes(goods))
    story.ask(product=product, quantity=count * pieces)
    story.what = f"{count} cartons of {plural(product)}"
    story.sources.append(f"The products' internal notes give {noted} {goods} to a carton.")
    story.sources += [source] if source else []


def one_each(story: Story) -> None:
    team, size = story.firm.new_name("projects"), story.draw.randint(7, 16)
    change = story.draw.choice((-3, -2, 2, 3, 4))
    day = story.tell("team_size", until=EARLY, team=team, count=size)
    story.tell("joined" if change > 0 else "left", later(day, 1), team=team, count=abs(change))
    story.ask(quantity=size + change)
    story.what = story.world.say("inbox_one_each", product=story.line.product.name, team=team)


def house_finish(story: Story) -> None:
    story.ask()
    story.firm.take(f"finish {story.goods}")
    old = story.draw.choice([e for e in finishes(story.goods) if e != story.line.product])
    day = story.tell("house_finish", until=EARLY, finish=finish(old))
    story.tell("house_finish", later(day, 1), finish=finish(story.line.product))
    story.what = f"{story.line.quantity} {story.goods}"


def other_finish(story: Story) -> None:
    story.firm.take(f"finish {story.goods}")
    new = story.draw.choice([e for e in finishes(story.goods) if e != story.line.product])
    said = story.tell("other_finish", story.next_day, finish=finish(new))
    story.revise_first(said, product=new)


def found_some(story: Story) -> None:
    story.ask(quantity=story.draw.randint(8, 19))
    count = story.draw.randint(2, 5)
    said = story.tell("found_some", story.next_day, count=count)
    story.revise_first(said, quantity=story.line.quantity - count)


def doubled(story: Story) -> None:
    story.afterthought = "doubled"
    story.ask(quantity=story.draw.randint(4, 9))
    story.revise_first(story.thread.placed, quantity=2 * story.line.quantity)


def order_dropped(story: Story) -> None:
    story.is_void = True
    story.revise(story.thread.placed, [])


def cut_dropped(story: Story) -> None:
    story.is_void = True
    story.ask(quantity=story.draw.randint(8, 19))
    story.tell("found_some", story.next_day, count=story.draw.randint(2, 5))


def called_off(story: Story) -> None:
    """A project ends, under a name that it has been given since. Or else it is revived."""
    story.firm.take(f"ended {story.thread.number}")
    name, day = story.firm.new_name("projects"), story.next_day
    day = story.tell("renamed", day, later(EVE, -5), old=story.thread.project, new=name)
    day = story.tell("called_off", later(day, 1), later(EVE, -2), project=name)
    if not story.is_real:
        story.tell("revived", later(day, 1), project=name)
    story.revise(day, [])


def overlooked(story: Story) -> None:
    story.thread.is_entered = False


def recurring(story: Story) -> None:
    story.ask()
    story.thread.is_entered, story.thread.is_recurring = False, True
    story.thread.is_settled = True


def gift(story: Story) -> None:
    goods = story.firm.unused([each for each in GOODS if each != story.goods])
    story.firm.take(f"gift {story.goods}", *[goods] * story.is_real)
    product, count = story.draw.choice(finishes(goods)), story.draw.randint(2, 4)
    free = replace(story.line, product=product, quantity=count, is_free=True)
    story.tell("gift", by=SALES, gift=listed([free]))
    story.revise(story.thread.placed, [*story.thread.asked, free])


def _agree(story: Story, purpose: str, deal: Deal, **values: object) -> None:
    """If it is not real, it has lapsed before the order, or its author may not agree prices."""
    story.firm.take(f"price {story.goods}")
    placed, draw = story.thread.placed, story.draw
    flaw = "" if story.is_real else draw.choice(("lapsed", "author"))
    last = later(placed, -draw.randint(1, 4) if flaw == "lapsed" else draw.randint(2, 30))
    until = min(EVE, later(min(placed, last), -3))
    story.tell(
        purpose, FIRST, until, OTHER_STAFF if flaw == "author" else SALES, last=last, **values
    )
    if story.is_real:
        story.thread.deal = deal


def agreed_price(story: Story) -> None:
    product = story.line.product
    cents = product.price * story.draw.randint(80, 94) // 10_000 * 100
    _agree(story, "price", Deal(story.goods, cents), price=money(cents), product=plural(product))


def price_dropped(story: Story) -> None:
    story.is_void = True
    agreed_price(story)
    story.thread.deal = None


def volume(story: Story) -> None:
    percent, least = (
        story.draw.randint(4, 15),
        max(story.line.quantity - story.draw.randint(0, 2), 2),
    )
    _agree(story, "volume", Deal(story.goods, 0, percent, least), percent=percent, count=least)


def old_price(story: Story) -> None:
    invoice, item = _bought(story)
    if item.price == item.product.price:
        raise Unfit
    values = {"order": invoice.order, "product": plural(item.product)}
    _agree(story, "old_price", Deal(story.goods, item.price), **values)
    day = spelled(invoice.day)
    story.sources.append(f"{invoice.number} of {day} bills those at {money(item.price)} each.")


def _ask_first(story: Story, purpose: str, count: int) -> None:
    """Nothing is booked on the order's day, and the answer comes on the next."""
    thread = story.thread
    thread.placed = min(thread.placed, WEEK[-2])
    story.ask(day=some_day(story.draw, later(thread.placed, 1), WEEK[-1]))
    line = replace(story.line, quantity=count)
    words = {"finish": finish(line.product), "site": line.site.name, "count": count}
    thread.answer = story.world.say.sentence(f"inbox_{purpose}", number=thread.number, **words)
    story.revise(thread.placed, [])
    story.revise(later(thread.placed, 1), [line] if count else [])
    thread.is_settled = True


def no_finish(story: Story) -> None:
    story.firm.take("question", f"finish {story.goods}")
    story.what = f"{story.line.quantity} {story.goods}"
    _ask_first(story, "answer_finish", story.line.quantity)


def no_site(story: Story) -> None:
    story.firm.take("question")
    story.where = story.world.say("inbox_to_somewhere")
    _ask_first(story, "answer_site", story.line.quantity)


def call_first(story: Story) -> None:
    """A buyer's large orders need a colleague's word, and the order does not say so."""
    story.firm.take(f"limit {story.thread.buyer.key}", *["question"] * story.is_real)
    story.ask(quantity=story.draw.randint(11, 19))
    story.tell("call_first", buyer=story.thread.buyer.name, count=story.draw.randint(6, 10))
    if story.is_real:
        count = story.draw.choice((0, 4, 5))
        _ask_first(story, "answer_fewer" if count else "answer_no", count)
