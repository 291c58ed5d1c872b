"""Reads a user's reply for a yes or a stop, where the trace does not mark consent."""

import re

_YES = re.compile(
    r"\b(yes|yeah|yep|yup|ok(ay)?|i confirm|confirmed|i agree|i approve|approved|proceed"
    r"|(?<!we )(?<!you )(?<!the )(?<!was )(?<!had )agreed"
    r"|go ahead|go for it|do (it|that|so)|please do|sounds (good|right|fine)|that works"
    r"|(is|'s|all) (right|fine|correct))\b|(^|[.!,] )(sure|correct|confirm\W*$|absolutely)",
)
_STOP = re.compile(
    r"(^\W*|[.!,] |\bbut )(wait|stop|hold on|not yet)\b|\bchanged my mind\b|\bnever mind\b"
    r"|\bon second thought|\bcancel that\b"
    r"|\b(not|never|cannot|\w+n't) (\w+ ){0,4}?(sure|correct|right|ok(ay)?|confirm(ed)?|agreed?"
    r"|approved?|proceed|go ahead|do (it|that|so))\b"
    r"|\bbefore (you|we|i) (\w+ )?(proceed|go ahead|do (it|that|so)|confirm)\b"
)


def agrees(reply: str) -> bool:
    """Whether a reply ends on a yes: "No changes, go ahead" does, and "Yes, but wait" does not."""
    text = re.sub(r"[^.!?,;\n]*\?", ".", _lower_case(reply))
    halts = [match.end() for match in _STOP.finditer(text)]
    return any(match.end() > max(halts, default=-1) for match in _YES.finditer(text))


def stops(reply: str) -> bool:
    """Whether a reply takes an earlier consent back. "No, that is all" does not."""
    return bool(_STOP.search(_lower_case(reply)))


def _lower_case(text: str) -> str:
    return text.casefold().replace("’", "'").strip()
