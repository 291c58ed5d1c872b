"""Each supplier's terms of payment, and amendments to them."""

from datetime import date

from ..company.catalogue import COMPANY
from ..company.contracts import paper, signatures
from ..company.days import money, some_day, spelled
from ..company.people import ACCOUNT_MANAGER, PURCHASING_MANAGER
from ..company.records import File
from .bills import DAYS_OF_GRACE, FETCHING_DAYS, FETCHING_DISCOUNT, FIRST, Firm
from .story import Story


def sign_terms(story: Story, firm: Firm) -> str:
    """File the contract, and return its deciding clauses as evidence."""
    say, draw = story.common, story.draw
    own = [
        say("clause_account", number=firm.accounts[0][0]),
        *(_charge(story, way, value) for way, value in firm.charge.items()),
        *[say("clause_no_charge")] * (not firm.charge),
    ]
    if firm.discount:
        purpose = "clause_tied_discount" if firm.needs_clear_account else "clause_discount"
        own.append(say(purpose, percent=f"{firm.discount / 100:g}", days=firm.discount_days))
    general = [story.say.fill(each) for each in story.say.bank("payment_run_clauses")]
    figures = {"grace": DAYS_OF_GRACE, "percent": FETCHING_DISCOUNT // 100, "days": FETCHING_DAYS}
    provisos = [
        say(f"clause_{name}", bank=firm.accounts[1][1], **figures) for name in firm.provisos
    ]
    for at, proviso in zip(draw.sample(range(len(general)), len(provisos)), provisos, strict=True):
        general[at] = f"{general[at][:-1]}; {proviso}."
    clauses = draw.sample([*general, *own], len(general) + len(own))
    opening = say("terms", us=COMPANY, them=firm.name, first=FIRST)
    _file(
        story,
        firm,
        FIRST,
        "terms",
        paper("Terms of Supply", opening, clauses, _signed(story, firm)),
    )
    quoted = " ".join(f'"{each}"' for each in (*own, *provisos))
    return f"{firm.name}, terms-{FIRST}.pdf, signed by both sides: {quoted}"


def amend(story: Story, firm: Firm, points: int, is_signed: bool) -> str:
    day = some_day(story.draw, date(2025, 12, 3), date(2025, 12, 17))
    clauses = [story.say.fill(each) for each in story.say.bank("payment_run_amended_clauses")]
    clause = f"{story.common('clause_instead')} {_charge(story, 'once', points)}"
    clauses.insert(story.draw.randint(1, len(clauses)), clause)
    opening = story.common("amendment", us=COMPANY, them=firm.name, first=day)
    end = _signed(story, firm, day, is_signed)
    _file(story, firm, day, "amendment", paper("Amendment", opening, clauses, end))
    return (
        f'{firm.name}, amendment-{day}.pdf, signed by both sides, from {spelled(day)}: "{clause}"'
    )


def _charge(story: Story, way: str, value: int) -> str:
    figures = {"percent": f"{value / 100:g}", "amount": f"${money(value)}"}
    return story.common(f"clause_late_{way}", **figures)


def _signed(story: Story, firm: Firm, day: date = FIRST, by_us: bool = True) -> str:
    buyer = story.office.posts[PURCHASING_MANAGER].holder(day)
    return signatures(firm.books.posts[ACCOUNT_MANAGER].holder(day), buyer, by_us)


def _file(story: Story, firm: Firm, day: date, name: str, text: str) -> None:
    buyer, file = (
        story.office.posts[PURCHASING_MANAGER].holder(day),
        File(f"{name}-{day}.pdf", text),
    )
    story.pen(firm.books).write(day, buyer, story.say.sentence("paper_filed"), file=file)
