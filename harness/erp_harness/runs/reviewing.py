"""Adds to a trial's result what a reviewer needs: the money, both sides' work, and the sources."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import islice
from pathlib import Path, PurePosixPath

from erp_harness.core.check import Verdict
from erp_harness.core.money import Money
from erp_harness.core.review import Review, Source
from erp_harness.core.storage import write_file
from erp_harness.grading.assessment import Compared, SameEffect
from erp_harness.grading.money import least_misstated
from erp_harness.grading.side_by_side import side_by_side
from erp_harness.problems.documents import Unreadable, document_text
from erp_harness.runs.episode import Episode
from erp_harness.runs.folder import DOCUMENTS

_NO_SOLUTION = "The work was compared with no solution."
_NOT_READ = "The state that the agent left could not be read."
_MOST_SOURCES = 20
_LONGEST_TEXT = 8000
# A browser would run the scripts in a file that ends in .html, .svg or .xml.
_INERT = (
    ".pdf",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".tif",
    ".tiff",
    ".docx",
    ".xlsx",
    ".odt",
    ".ods",
)


def money_and_review(episode: Episode, verdict: Verdict) -> tuple[Money | None, Review | None]:
    """Return what the trial misstates, and its review if it failed or is doubted.

    The review's source documents are written to the trial's folder.
    """
    if verdict.outcome == "error":
        return None, None
    if verdict.outcome == "pass" and not any(check.doubts for check in verdict.checks):
        return Money(), None
    is_read = episode.observed and not episode.failure
    compared = _comparisons(episode) if is_read else ()
    if verdict.outcome == "pass":
        nearest, money = next(iter(compared), None), Money()
    elif compared:
        nearest, money = least_misstated(compared, verdict.checks)
    else:
        nearest, money = None, Money(unknown=_NO_SOLUTION if is_read else _NOT_READ)
    review, documents = side_by_side(nearest) if nearest else Review(), episode.view.documents
    review.sources = _store_sources(documents, episode.workdir.parent / DOCUMENTS)
    review.sources_omitted = len(documents) - len(review.sources)
    return money, review


def _comparisons(episode: Episode) -> Sequence[Compared]:
    """Return the comparisons with the solutions on which the verdict rests."""
    checks = (check for check in episode.checks if isinstance(check, SameEffect))
    assessment = next((check.assessor.known(episode.evidence) for check in checks), None)
    return assessment.compared if assessment else ()


def _store_sources(documents: Mapping[str, bytes], folder: Path) -> list[Source]:
    """Write each file under the digest of its content, so that a run keeps it only once."""
    sources = []
    for name, content in islice(documents.items(), _MOST_SOURCES):
        try:
            text = document_text(name, content)
        except Unreadable:
            text = None
        if text and len(text) > _LONGEST_TEXT:
            text = f"{text[:_LONGEST_TEXT]}…"
        suffix = PurePosixPath(name).suffix.lower()
        suffix = suffix if suffix in _INERT else ".txt" if text else ".bin"
        file = sha256(content).hexdigest()[:32] + suffix
        write_file(folder / file, content)
        sources.append(Source(name=name, file=file, text=text))
    return sources
