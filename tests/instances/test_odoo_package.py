"""Only the pinned file is ever unpacked."""

import functools
import http.server
import threading

import pytest

from erp_harness.core.errors import BadInput, MachineError
from erp_harness.core.settings.runtime import RuntimeOptions
from erp_harness.erps.odoo.runtimes.package import download, given_package, pinned_package


@pytest.fixture
def mirror(tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_mirror_that_dropped_the_package_names_the_remedy(mirror, tmp_path):
    with pytest.raises(MachineError, match=r"404.*--odoo-package"):
        download(pinned_package(), mirror, tmp_path / "odoo.deb", threading.Event())


def test_another_file_under_the_packages_name_is_refused(mirror, tmp_path):
    served = tmp_path / pinned_package().path
    served.parent.mkdir(parents=True)
    served.write_bytes(b"!<arch>\n")
    with pytest.raises(MachineError, match="not the pinned one"):
        download(pinned_package(), mirror, tmp_path / "odoo.deb", threading.Event())
    with pytest.raises(BadInput, match="not the pinned package"):
        given_package(RuntimeOptions(odoo_package=served))
