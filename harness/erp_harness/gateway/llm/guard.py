"""Refuses what would change the provider, fetch an address, or escape the budget or the trial."""

import re
from collections.abc import Collection

from erp_harness.core.calls import Json
from erp_harness.gateway.llm.api import Body, Refused

_REROUTES = "it would change the provider, or how it is reached"
_FETCHES = "nothing is fetched for an agent, so send the content inline, in base64"
_HOSTED = "the provider would run a tool of its own. Give the model function tools"
_STORED = "what a provider stores could come from another trial"

_PARAMETERS = {
    _REROUTES: r"models|providers?|provider_?[oO]ptions|route|preset|fallback.*|deployment_id"
    r"|organization|timeout|drop_params|additional_drop_params|extra_query|user_config|workspace_id"
    r"|(aws|azure|vertex|watsonx|litellm|mock)_.*|.*_(urls?|base|endpoint|headers|callbacks?)",
    _HOSTED: r"plugins|(enable_)?(web_)?search(_options|_parameters)?|mcp_servers|integrations"
    r"|container|data_sources|vector_store_ids|compound_custom|(kv|ec)_transfer_params",
    _STORED: r"conversation(_id)?|prompt|cached_?[cC]ontent|thread|resumption|previous_response_id",
    _FETCHES: r"modality",
    "its tokens would not be counted": r"background(_options)?|deferred|best_of|use_beam_search",
}
# litellm has arguments of these names, but so do providers, and they only label a request.
_LABELS = ("metadata", "tags", "verbose")
_SET_HERE = re.compile(r"model|stream|max_\w*tokens", re.IGNORECASE)
_AGENTS_TOOLS = re.compile(
    r"function|custom|namespace|apply_patch|local_shell|shell|tool_search\w*"
    r"|(bash|text_editor|memory)_\d+|computer\w*|browser_toolset_\d+"
)
_FUNCTION_FIELDS = {"name", "description", "parameters", "strict"}
_HOSTED_TYPES = re.compile(
    r"(web_search|web_fetch|file_search|mcp|code_execution|code_interpreter|container|advisor)\w*"
)
_ADDRESS_FIELDS = re.compile(r"(.*_)?(url|uri)s?|.*U(rl|ri)|file_data|image|video|audio|file")
# Bare base64 starts with a slash only for JPEG and MP3. Anything else that does is a path.
_INLINE = re.compile(r"(data:[\w.+/;= -]*;base64,|(?!/(?!9j/|/)))[\w+/=\s-]*")
_ADDRESS = re.compile(r"\s*\w+://\S+")
_TEXTS = ("input", "instructions", "system", "stop", "user", "model")
# These hold the agent's or the model's own data, in which a name means nothing to a provider.
_DATA = re.compile(r"parameters|(\w+_)?schema|input_examples|metadata|annotations|citations")


def check_request(request: Body, litellm_arguments: Collection[str]) -> None:
    """Raise `Refused` for the first part of a request, of any API, that may not be passed on."""
    _check_parameters(request, litellm_arguments)
    _check_value(request, "")


def _check_parameters(
    parameters: Body, litellm_arguments: Collection[str], place: str = ""
) -> None:
    for name, value in parameters.items():
        # An empty object turns a feature on, with its defaults.
        if value in (None, False, "", []) or (name, value) == ("best_of", 1):
            continue
        for why, names in _PARAMETERS.items():
            if re.fullmatch(names, name):
                raise Refused(name, why)
        # The server may itself be litellm.
        if name in litellm_arguments and name not in _LABELS:
            raise Refused(name, _REROUTES)
        if isinstance(value, str) and name not in _TEXTS and _ADDRESS.fullmatch(value):
            raise Refused(name, _FETCHES)
        # Some servers ignore case, or merge `extra_body` into the request.
        if _SET_HERE.fullmatch(name) and (place or not name.islower()):
            raise Refused(place + name, "give it at the top of the request, in lower case")
        if name in ("extra_body", "google"):
            _check_parameters(value, litellm_arguments, f"{place}{name}.")


def _check_value(value: Json, place: str, name: str = "") -> None:
    """Check a value at any depth. `name` is that of the field that holds it, or its list."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            _check_value(item, f"{place}[{index}]", name)
    elif isinstance(value, dict):
        _check_object(value, place, name)
    elif isinstance(value, str) and value:
        if name in ("file_id", "file_ids"):
            raise Refused(place, _STORED)
        if _ADDRESS_FIELDS.fullmatch(name) and not _INLINE.fullmatch(value):
            raise Refused(place, _FETCHES)
        if name in ("data", "$ref") and "://" in value:
            raise Refused(place, _FETCHES)


def _check_object(value: Body, place: str, name: str) -> None:
    kind = str(value.get("type") or "")
    if _HOSTED_TYPES.fullmatch(kind) or (name == "tools" and not _is_agents_tool(value)):
        raise Refused(f"{place} ({kind or ', '.join(value)})", _HOSTED)
    if name == "functions" and (others := value.keys() - _FUNCTION_FIELDS):
        raise Refused(f"{place} ({', '.join(others)})", _HOSTED)
    own = {"tool_use": "input", "text": "data"}.get(kind)
    for field, item in value.items():
        inner = f"{place}.{field}".removeprefix(".")
        if _DATA.fullmatch(field):
            _check_references(item, inner)
        elif field != own:
            _check_value(item, inner, field)


def _is_agents_tool(tool: Body) -> bool:
    """Whether the agent runs a tool itself. Gemini's hosted tools have neither type nor name."""
    if tool.get("type") == "shell":
        return bool((tool.get("environment") or {}).get("type", "local") == "local")
    if tool.get("type") is None:
        return "input_schema" in tool or "function" in tool
    return bool(_AGENTS_TOOLS.fullmatch(tool["type"]))


def _check_references(schema: Json, place: str) -> None:
    """Refuse a JSON Schema that refers to an address, which a server might resolve."""
    if isinstance(schema, dict):
        if _ADDRESS.match(str(schema.get("$ref"))):
            raise Refused(f"{place} ($ref)", "nothing is fetched for an agent, so use $defs")
        schema = list(schema.values())
    for item in schema if isinstance(schema, list) else ():
        _check_references(item, place)
