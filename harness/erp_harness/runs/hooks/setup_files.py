"""What `setup_problem` left for the agent, with the benchmark's own credentials taken out."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from erp_harness.core.calls import Json
from erp_harness.core.errors import BadInput
from erp_harness.core.text_files import decoded
from erp_harness.gateway.access import placeholder, replace_texts
from erp_harness.problems.documents import document_error, pdf
from erp_harness.problems.problem import Problem

_CONFIG = "erp_config.json"
_OURS = ("erp_url", "api_key", "db", "username", "uid", "dsn")


@dataclass(frozen=True)
class Prepared:
    documents: dict[str, bytes]
    config: dict[str, Json]


def read_setup_files(folder: Path, problem: Problem, connection: Mapping[str, Json]) -> Prepared:
    files = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }
    secrets = {key: connection[key] for key in ("dsn", "erp_url", "api_key") if key in connection}
    config = _parse_config(files.pop(_CONFIG, b"{}"), problem)
    stand_ins = {text: "" if key == "dsn" else placeholder(key) for key, text in secrets.items()}
    config = replace_texts(config, stand_ins | {connection["username"]: placeholder("username")})
    for key, text in secrets.items():
        pointer = b"" if key == "dsn" else f"<{key} of {_CONFIG}>".encode()
        files = {name: data.replace(text.encode(), pointer) for name, data in files.items()}
    for name, data in files.items():
        is_false_pdf = name.lower().endswith(".pdf") and b"%PDF-" not in data[:1024]
        if is_false_pdf and "\0" not in (text := decoded(data)):
            files[name] = pdf(text)
        if fault := document_error(name, files[name]):
            raise BadInput(f"{problem.problem_id}: from setup_problem, {fault}")
    return Prepared(files, config)


def _parse_config(data: bytes, problem: Problem) -> dict[str, Json]:
    try:
        written = json.loads(decoded(data))
        config = {key: value for key, value in written.items() if key not in _OURS}
    except (ValueError, AttributeError) as error:
        raise BadInput(
            f"{problem.problem_id}: the {_CONFIG} that setup_problem wrote is not a JSON object."
        ) from error
    if "password" in config:
        config["password"] = placeholder("api_key")
    entity = config.get("entity_id")
    if entity is not None and entity != problem.entity_id:
        config.setdefault("record_id", entity if isinstance(entity, int) else None)
    return config
