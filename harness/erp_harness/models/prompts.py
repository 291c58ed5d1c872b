"""Prompts are text files with $placeholders, beside the module that uses them."""

from functools import cache
from pathlib import Path
from string import Template


def prompt(beside: str, name: str, **values: str) -> str:
    """Read `<name>.txt` from the folder of the file `beside`, and fill in its placeholders."""
    return _read_template(Path(beside).with_name(f"{name}.txt")).substitute(values).strip()


@cache
def _read_template(path: Path) -> Template:
    return Template(path.read_text(encoding="utf-8"))
