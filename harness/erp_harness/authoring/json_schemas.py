"""The JSON Schemas with which editors complete and check the YAML files."""

import json
from typing import Literal, TypeAlias

from pydantic import create_model

from erp_harness.core.calls import Json
from erp_harness.erps.erp import Erp
from erp_harness.grading.checks.kinds import AnyCheck
from erp_harness.grading.specs import FootprintSpec
from erp_harness.problems.budget import Budget
from erp_harness.problems.faults import Fault
from erp_harness.problems.files import BenchmarkFile, DocumentFile, ProblemFile
from erp_harness.problems.persona import Persona
from erp_harness.problems.schedule import Schedule
from erp_harness.problems.step_syntax import step_schema

Kind: TypeAlias = Literal["problem", "benchmark", "fixture"]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_STEPS = {"type": "array", "items": {"$ref": "#/$defs/Step"}}


def schema_text(kind: Kind, erp: Erp) -> str:
    """Return the JSON Schema of one kind of file, with this ERP's verbs."""
    if kind == "benchmark":
        body = BenchmarkFile.model_json_schema()
    elif kind == "problem":
        body = _problem_schema(erp)
    else:
        body = erp.require_server().fixture_file.model_json_schema()
        body["properties"]["steps"] |= _STEPS
        body["$defs"] = {"Step": step_schema(erp.verbs)}
    schema = {"$schema": _DIALECT, **body, "title": f"erp-harness {kind} file"}
    return json.dumps(schema, indent=1) + "\n"


def _problem_schema(erp: Erp) -> dict[str, Json]:
    parts: dict[str, Json] = {
        "checks": list[AnyCheck],
        "footprint": FootprintSpec,
        "user": Persona,
        "faults": list[Fault],
        "schedule": Schedule,
        "budget": Budget,
        "documents": dict[str, str | DocumentFile],
    }
    model = create_model("Parts", **parts)
    nested = model.model_json_schema()
    problem = ProblemFile.model_json_schema()
    properties = problem["properties"]
    for name, part in nested["properties"].items():
        properties[name].pop("anyOf", None)
        properties[name] |= part
    properties["setup"] |= _STEPS
    properties["solutions"]["items"] = _STEPS
    definitions = {**nested["$defs"], "Step": step_schema(erp.verbs), "Problem": problem}
    # These also take a short form, which their validators turn into the long one.
    for name in ("Fact", "FollowUp"):
        definitions[name] = {"anyOf": [{"type": ["string", "number"]}, definitions[name]]}
    definitions["ScheduledEvent"]["properties"]["steps"] |= _STEPS
    definitions["Fault"]["properties"]["call"]["type"] = ["string", "array"]
    one = {"$ref": "#/$defs/Problem"}
    return {"anyOf": [one, {"type": "array", "items": one}], "$defs": definitions}
