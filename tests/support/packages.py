"""Installs packages from the index into a folder, for the Python of the default agent image."""

import shutil
import subprocess
import sys

from erp_harness.instances.docker.engine import connect
from erp_harness.instances.docker.images import agent_image


async def agents_python(runtime_options):
    """The version of the default image's Python, such as "3.13"."""
    code = "import sys; print('%d.%d' % sys.version_info[:2])"
    image = await agent_image(runtime_options)
    run = connect().containers.run
    return run(image, ["python3", "-c", code], remove=True, network_disabled=True).decode().strip()


def install(requirements, python, target):
    """Only wheels are taken, so none of the packages' code runs here."""
    pip = ["uv", "pip"] if shutil.which("uv") else [sys.executable, "-m", "pip"]
    flags = ["--only-binary=:all:", "--python-version", python, "--target", target]
    subprocess.run([*pip, "install", "-q", *flags, *requirements], check=True)
