"""Identifies all that a decision rests on, so that a later change of any part can be seen."""

from collections.abc import Mapping

from erp_harness.core.settings.base import VerdictNeutral
from erp_harness.core.settings.container import PROGRAM_SETTINGS
from erp_harness.core.settings.model import ModelOptions
from erp_harness.core.settings.run import AgentOptions, RunOptions
from erp_harness.problems.digest import digest_of
from erp_harness.reports.decision.tolerances import Tolerance
from erp_harness.runs.formats import RunInfo

_AGENT_VERSIONS = ("agent_code", "agent_files", "agent_image", "litellm", "few-shot displays")
_AGENT_OPTIONS = [
    name
    for name in (*AgentOptions.model_fields, *ModelOptions.model_fields, *PROGRAM_SETTINGS)
    if VerdictNeutral not in RunOptions.model_fields[name].metadata
]


def digests(info: RunInfo, tolerances: Mapping[str | None, Tolerance]) -> dict[str, str]:
    """Return a digest or a version for each part that the run records."""
    versions = info.versions
    problems = sorted((p.problem_id, p.digest, p.family, p.weight) for p in info.problems)
    given = {name: info.options[name] for name in _AGENT_OPTIONS if info.options.get(name)}
    found = {
        "problems": digest_of([problems, versions.get("role, policy and tools")]),
        "template": versions.get("template"),
        "regraded on": versions.get("regraded on"),
        "agent": digest_of([info.agent, given, [versions.get(n) for n in _AGENT_VERSIONS]]),
        "harness": versions.get("erp-harness"),
        "regraded by": versions.get("regraded by"),
        "tolerances": digest_of(tolerances) if tolerances else None,
    }
    return {name: value for name, value in found.items() if value}
