"""A digest of source code, for caches that hold what that code worked out."""

import hashlib
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[1]


@cache
def code_digest(*packages: str) -> str:
    """Hash the names and contents of all files in these packages of `erp_harness`."""
    digest = hashlib.sha256()
    for package in packages:
        files = sorted(p for p in (_ROOT / package).rglob("*") if "__pycache__" not in p.parts)
        if not files:
            raise FileNotFoundError(f"erp_harness has no package {package}.")
        for path in filter(Path.is_file, files):
            digest.update(f"\0{path.relative_to(_ROOT)}\0".encode() + path.read_bytes())
    return digest.hexdigest()[:16]
