"""Reads text files that users saved, in any common encoding and within a size limit."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from erp_harness.core.errors import BadInput

# It logs a warning about every empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decoded(content: bytes) -> str:
    """Decode UTF-8, Windows-1252, or UTF-16 or -32 with a byte-order mark. Lines end in LF."""
    text, _ = decoded_exactly(content)
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def decoded_exactly(content: bytes) -> tuple[str, str]:
    """The text with its own line endings but no byte-order mark, and its encoding."""
    from bs4 import UnicodeDammit

    read = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    return read.unicode_markup or "", read.original_encoding or "utf-8"


def read_text(path: Path, max_bytes: int, if_larger: str) -> str:
    """Read a user's file. Raises `OSError`, or `BadInput` if it is too large or not text."""
    with path.open("rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise BadInput(f"{path} is larger than {max_bytes:,} bytes. {if_larger}")
    if "\0" in (text := decoded(content)):
        raise BadInput(f"{path} is not text in a known encoding. Save it as UTF-8.")
    return text


def strip_code_fences(text: str) -> str:
    """Remove code fences and no-break spaces, as pasted from a page. Line numbers stay."""
    return re.sub(r"(?m)^```\w*$", "", text.replace("\xa0", " "))


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield lines that are not blank, with numbers. `splitlines` would split JSON strings."""
    lines = enumerate(text.split("\n"), 1)
    return ((number, line) for number, line in lines if line.strip())
