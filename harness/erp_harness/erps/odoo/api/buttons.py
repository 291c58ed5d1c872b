"""Finds the label of the button that was clicked. A page sends only the button's method."""

import ast
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, fromstring

from erp_harness.core.calls import Call, Json, Peek

_VIEWS = [[False, "form"], [False, "list"], [False, "kanban"]]
_LONGEST_LABEL = 80
# A condition that is made only of these can do nothing but compare a record's values.
_HARMLESS = (
    *(ast.Expression, ast.BoolOp, ast.boolop, ast.UnaryOp, ast.Not, ast.Compare, ast.cmpop),
    *(ast.Name, ast.Load, ast.Constant, ast.Tuple, ast.List),
)


async def button_label(call: Call, peek: Peek) -> str | None:
    """Return the label that the model's default views show for this method on this record."""

    async def read(method: str, *args: Json, **kwargs: Json) -> Json:
        asked = Call(model=call.model, method=method, args=list(args), kwargs=kwargs)
        reply = await peek(asked.model_copy(update={"protocol": "call_kw"}))
        return reply and reply.value

    if not (loaded := await read("get_views", _VIEWS)):
        return None
    views = (fromstring(loaded["views"][kind]["arch"]) for _, kind in _VIEWS)
    buttons = next(filter(None, ([*_buttons(view, call.method, [])] for view in views)), [])
    if len({label for label, _ in buttons}) > 1:
        # One method can be "Confirm" on an invoice and "Post" on a journal entry.
        trees = [tree for _, conditions in buttons for tree in conditions]
        names = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
        fields = sorted(names & set(loaded["models"][call.model]["fields"]))
        for record in (await read("read", *call.args[:1], fields=["id", *fields]) or [])[:1]:
            shown = [one for one in buttons if not any(_holds(tree, record) for tree in one[1])]
            buttons = shown or buttons
    return " / ".join(dict.fromkeys(label for label, _ in buttons))[:_LONGEST_LABEL] or None


def _buttons(
    parent: Element, method: str, conditions: list[ast.Expression]
) -> Iterator[tuple[str, list[ast.Expression]]]:
    """Yield the label of each button for a method, with the conditions that hide it."""
    for element in parent:
        hidden_if = [*conditions, *_condition(element.get("invisible", ""))]
        if element.get("type") == "object" and element.get("name") == method:
            inner = (each.get("string") for each in element.iter())
            text = next(filter(None, inner), None) or "".join(element.itertext()).strip()
            if label := " ".join((text or element.get("title", "")).split()):
                yield label, hidden_if
        elif element.tag != "field":  # The buttons inside a field belong to another model.
            yield from _buttons(element, method, hidden_if)


def _condition(text: str) -> list[ast.Expression]:
    """Parse a condition. Returns nothing unless it is safe to evaluate."""
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return [tree] if all(isinstance(node, _HARMLESS) for node in ast.walk(tree)) else []


def _holds(condition: ast.Expression, record: Mapping[str, Json]) -> bool:
    try:
        return bool(eval(compile(condition, "view", "eval"), {"__builtins__": {}}, dict(record)))
    except (NameError, TypeError, RecursionError):
        return False
