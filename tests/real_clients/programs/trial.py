"""What the programs share: the trial's files, and the work that Odoo's clients do."""

import base64
import json
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

CONFIG = json.loads(Path("erp_config.json").read_text())
PROBLEM = Path("problem.md").read_text()
URL, DB, LOGIN, KEY = (CONFIG[name] for name in ("erp_url", "db", "username", "api_key"))
HOST, PORT = urlsplit(URL).hostname, urlsplit(URL).port

JUNIPER = [["ref", "=", "C1007"]]
ORDER = [["name", "=", "SO12344"]]
PHONE = "+1 555 0100"
NOTE = "Neue Nummer für <Juniper> & Co."
CARD = base64.b64encode(bytes(range(256))).decode()


def card(partner):
    """The values of an attachment."""
    return {"name": "card.bin", "datas": CARD, "res_model": "res.partner", "res_id": partner}


@contextmanager
def raises(kind, words):
    """Require an error of the client's own class, with the words that Odoo has for it."""
    try:
        yield
    except kind as error:
        assert words in f"{error} {error.args}", error
    else:
        raise AssertionError(f"No error said {words!r}.")


def answer(text):
    Path("answer.txt").write_text(str(text))
