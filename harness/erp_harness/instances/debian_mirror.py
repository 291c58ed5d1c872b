"""Finds the Debian mirror that packages come from."""

import shutil
import subprocess

from erp_harness.core.errors import MachineError
from erp_harness.core.settings.runtime import RuntimeOptions


def debian_mirror(options: RuntimeOptions) -> str:
    """The address of the mirror, from --debian-mirror or apt's settings. It ends in a slash."""
    if options.debian_mirror:
        return options.debian_mirror.rstrip("/") + "/"
    if shutil.which("apt-get"):
        # Without release information this also answers before the first `apt-get update`.
        listing = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
        for address in subprocess.run(listing, capture_output=True, text=True).stdout.split():
            if address.startswith("http") and address.endswith("/debian/"):
                return address
    raise MachineError(
        "This machine's apt settings name no Debian mirror. Pass the address of one with "
        "--debian-mirror."
    )
