"""A digest of source code, for caches that hold what that code worked out."""

import hashlib
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[1]


@cache
def code_digest(*places: str) -> str:
    """Hash the Python and SQL files at these paths, which begin inside `erp_harness`."""
    digest = hashlib.sha256()
    for place in (_ROOT / name for name in places):
        for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
            if path == place or path.suffix in (".py", ".sql"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
