"""Records of a team's own ERP go to no model unless the team has said so."""

from typing import TypeVar

from erp_harness.core.errors import BadInput
from erp_harness.core.settings.fixture import ConsentOptions, FixtureOptions
from erp_harness.core.settings.run import ContextOptions, RunOptions
from erp_harness.problems.benchmark import BaseBenchmark
from erp_harness.problems.fixture_paths import is_backup

_O = TypeVar("_O", bound=FixtureOptions)


def is_own_data(options: ContextOptions, benchmark: BaseBenchmark) -> bool:
    in_problems = benchmark.derived is not None and benchmark.derived.own_data
    return options.external or in_problems or is_backup(benchmark.fixture)


def with_settings_of(benchmark: type[BaseBenchmark], options: _O) -> _O:
    """Add the flags that a derived benchmark was made with, where they are not given."""
    if benchmark.derived is None:
        return options
    if options.mask and set(options.mask) != set(benchmark.derived.mask):
        masks = " ".join(benchmark.derived.mask) or "nothing"
        raise BadInput(
            f"Nothing was run: the problems' own files hold the company's data, with {masks} "
            "masked, and --mask cannot change them. Give it to `derive`, and run what that writes."
        )
    stored = benchmark.derived.settings
    return options.model_copy(update={k: stored[k] for k in stored if not getattr(options, k)})


def require_consent(options: ConsentOptions, model: str | None) -> None:
    """Refuse to send own data to a model unasked. A local address may be a proxy, so counts."""
    if model and not options.send_data_to_model:
        raise BadInput(
            f"Nothing was sent: records of your own ERP would go to the model {model}. If they "
            "may, add --send-data-to-model. --mask hides chosen fields of a backup first."
        )


def require_consent_for_outside_agent(options: RunOptions, benchmark: BaseBenchmark) -> None:
    """Refuse likewise for an agent that the harness does not start, whose model it cannot know."""
    if is_own_data(options, benchmark):
        require_consent(options, "of an agent outside the harness")
