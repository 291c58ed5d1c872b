"""Searches and reads attachments and the chatter, by ordinary calls with the role's rights."""

import asyncio
import base64
import hashlib
import json
import re
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from erp_harness.core.calls import Json
from erp_harness.problems.documents import Unreadable, document_text
from erp_harness.problems.files import MAX_DOCUMENT_BYTES

CallModel = Callable[[str, str, list[Json], Json], Awaitable[Json]]
"""Calls a model's method, with positional and named arguments."""

MAX_SEARCHED_FILES = 2000
MAX_SEARCHED_BYTES = 100_000_000
MAX_SEARCH_SECONDS = 60
MOST_LISTED = 200
_BYTES_IN_A_CALL = 8_000_000
_CACHED_CHARACTERS = 50_000_000
_AROUND = 80
_FILES = "ir.attachment"
_ABOUT = ["name", "res_model", "res_id", "res_name", "create_date", "file_size", "mimetype"]
# Odoo keeps its pages' scripts, styles and icons as attachments with an address.
_DOCUMENTS = [["type", "=", "binary"], ["url", "=", False], ["res_model", "!=", "ir.ui.view"]]
_MESSAGE = ["date", "author_id", "email_from", "model", "res_id", "record_name", "subject", "body"]
_WITH_CONTENT = ["|", ["body", "not in", [False, ""]], ["attachment_ids", "!=", False]]
_BLOCKS = ["br", "p", "div", "li", "tr", "blockquote", "h1", "h2", "h3", "h4"]


class _Texts:
    """The texts of the latest files, by their content. A hit still needs the file itself."""

    def __init__(self) -> None:
        self._known: dict[tuple[bool, bytes], str] = {}
        self._size = 0
        self._lock = threading.Lock()

    def of(self, name: str, datas: str | bool) -> str:
        content = base64.b64decode(datas) if isinstance(datas, str) else b""
        key = name.lower().endswith(".pdf"), hashlib.sha256(content).digest()
        if (text := self._known.get(key)) is None:
            text = document_text(name, content)
            with self._lock:
                if self._size > _CACHED_CHARACTERS:
                    self._known, self._size = {}, 0
                self._known[key], self._size = text, self._size + len(text)
        return text


_TEXTS = _Texts()


async def read_attachment(call: CallModel, given: Mapping[str, Json]) -> str:
    found = await call(_FILES, "read", [[int(given["id"])], _ABOUT], None)
    if not found:
        return f"Error: there is no attachment {given['id']}."
    if found[0]["file_size"] > MAX_DOCUMENT_BYTES:
        return f"Error: this attachment has over {MAX_DOCUMENT_BYTES:,} bytes."
    [file] = await call(_FILES, "read", [[found[0]["id"]], ["datas"]], None)
    try:
        text = await asyncio.to_thread(_TEXTS.of, found[0]["name"], file["datas"])
    except Unreadable as error:
        return f"Error: this attachment {error}"
    return f"{_as_json(_file_entry(found[0]))}\n{text}"


async def search_attachments(call: CallModel, given: Mapping[str, Json]) -> str:
    """List the files, newest first, that have every word in their name, record or content."""
    words, offset = _words(given), max(int(given.get("offset", 0)), 0)
    domain = [*_DOCUMENTS, *_on_record(given, "res_model")]
    page = {"limit": MAX_SEARCHED_FILES + 1} if words else {"limit": MOST_LISTED + 1}
    options = {"fields": _ABOUT, "order": "id desc", "offset": 0 if words else offset, **page}
    files = await call(_FILES, "search_read", [domain], options)
    if not words:
        return _listing([_file_entry(each) for each in files], offset, "No attachments.")
    legible = [each for each in files if not _is_picture(each)]
    legible = [each for each in legible if each["file_size"] <= MAX_DOCUMENT_BYTES]
    size = sum(each["file_size"] for each in legible)
    if len(files) > MAX_SEARCHED_FILES or size > MAX_SEARCHED_BYTES:
        limit = f"{MAX_SEARCHED_FILES:,} files or {MAX_SEARCHED_BYTES:,} bytes"
        return f"Error: there are over {limit} to search. Give a model, or a model and an id."
    search = _Search(words, {each["id"]: each for each in files})
    for batch in _batches(legible):
        contents = await call(_FILES, "read", [batch, ["datas"]], None)
        await asyncio.to_thread(search.look_into, contents)
    return _listing(search.hits()[offset:], offset, "No attachments match.") + search.left_out()


@dataclass
class _Search:
    words: Sequence[str]
    files: Mapping[int, Json]

    def __post_init__(self) -> None:
        self._found: dict[int, dict[str, str]] = {}
        """For each file that was read, the text around each of the words that it holds."""
        self._seconds = 0.0

    def look_into(self, contents: Sequence[Json]) -> None:
        for each in contents:
            if self._seconds > MAX_SEARCH_SECONDS:
                return
            began = time.thread_time()
            try:
                text = " ".join(_TEXTS.of(self.files[each["id"]]["name"], each["datas"]).split())
            except Unreadable:
                continue
            finally:
                self._seconds += time.thread_time() - began
            places = ((w, re.search(re.escape(w), text, re.IGNORECASE)) for w in self.words)
            self._found[each["id"]] = {
                word: text[max(at.start() - _AROUND, 0) : at.end() + _AROUND]
                for word, at in places
                if at
            }

    def hits(self) -> list[Json]:
        hits = []
        for key, file in self.files.items():
            title, inside = f"{file['name']} {file['res_name'] or ''}", self._found.get(key, {})
            if all(word in inside or word.casefold() in title.casefold() for word in self.words):
                excerpt = {"excerpt": next(iter(inside.values()))} if inside else {}
                hits.append(_file_entry(file) | excerpt)
        return hits

    def left_out(self) -> str:
        unread = [key for key in self.files if key not in self._found]
        ids = ", ".join(map(str, unread[:20])) + ", …" * (len(unread) > 20)
        return f"\n[Only the names of these unreadable files were searched: {ids}.]" if ids else ""


async def read_messages(call: CallModel, given: Mapping[str, Json]) -> str:
    """List the messages and notes that have a text or a file, newest first."""
    offset = max(int(given.get("offset", 0)), 0)
    domain = [*_on_record(given, "model"), *_WITH_CONTENT]
    for word in _words(given):
        literal = re.sub(r"[\\%_]", r"\\\g<0>", word)
        in_html = literal.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        domain += ["|", "|", ["subject", "ilike", literal], ["author_id.name", "ilike", literal]]
        domain += [["body", "ilike", in_html]]
    fields = [*_MESSAGE, "attachment_ids"]
    options = {"order": "date desc, id desc", "limit": MOST_LISTED + 1, "offset": offset}
    rows = await call("mail.message", "search_read", [domain], {"fields": fields, **options})
    entries = await asyncio.to_thread(lambda: [_message_entry(row) for row in rows])
    return _listing(entries, offset, "No messages.")


def _message_entry(row: Json) -> dict[str, Json]:
    from bs4 import BeautifulSoup

    body = BeautifulSoup(f"<div>{row['body'] or ''}</div>", "html.parser")
    for tag in body.find_all([*_BLOCKS, "td", "th"]):
        tag.insert_after("\n" if tag.name in _BLOCKS else " | ")
    lines = (" ".join(line.split()) for line in body.get_text().splitlines())
    entry = {
        "date": row["date"],
        "from": row["author_id"][1] if row["author_id"] else row["email_from"],
        "on": row["model"] and [row["model"], row["res_id"], row["record_name"]],
        "subject": row["subject"],
        "text": "\n".join(filter(None, lines)),
        "attachments": row["attachment_ids"],
    }
    return {"id": row["id"], **{key: value for key, value in entry.items() if value}}


def _file_entry(file: Json) -> dict[str, Json]:
    on = {"on": [file["res_model"], file["res_id"], file["res_name"]]} if file["res_model"] else {}
    return {"id": file["id"], "name": file["name"], "date": file["create_date"][:10], **on}


def _is_picture(file: Json) -> bool:
    return str(file["mimetype"]).startswith(("image/", "audio/", "video/"))


def _words(given: Mapping[str, Json]) -> list[str]:
    """Split the query into words and "quoted phrases"."""
    found = re.findall(r'"([^"]+)"|([^\s"]+)', given.get("query", ""))
    return [" ".join((phrase or word).split()) for phrase, word in found]


def _on_record(given: Mapping[str, Json], model_field: str) -> list[Json]:
    asked = ((model_field, given.get("model")), ("res_id", given.get("id")))
    return [[field, "=", value] for field, value in asked if value]


def _batches(files: Sequence[Json]) -> Iterator[list[int]]:
    batch, size = list[int](), 0
    for file in files:
        if batch and size + file["file_size"] > _BYTES_IN_A_CALL:
            yield batch
            batch, size = [], 0
        batch, size = [*batch, file["id"]], size + file["file_size"]
    yield from [batch] if batch else []


def _listing(entries: Sequence[Json], offset: int, if_none: str) -> str:
    onward = f"\n[More match: give offset={offset + MOST_LISTED}.]" * (len(entries) > MOST_LISTED)
    return ("\n".join(map(_as_json, entries[:MOST_LISTED])) or if_none) + onward


def _as_json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
