"""Renders the pages' templates, in which every value is escaped and printable."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from erp_harness.reports import formatting


def asset(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: formatting.printable(value) if type(value) is str else value,
    )
    environment.globals |= {"fmt": formatting, "verbatim": lambda name: Markup(asset(name))}
    return environment
