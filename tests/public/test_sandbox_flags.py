"""A REST sandbox: plain HTTP, each role's key, and a client that a package adds."""

import ssl
import sys
from pathlib import Path

import pytest

from erp_harness import ERPClient, main
from public.loopback import serving
from support.commands import outcomes_in

# It is this machine, but the harness takes it for another.
HOST = "127.0.0.2"
PROBLEM = """
statement: Close ticket TEST_1.
role: sales
entity_type: ticket
entity_id: 1
expected_changes: {state: closed}
"""


class Sandbox:
    def __init__(self):
        self.ticket = {"id": 1, "name": "TEST_1", "state": "open"}
        self.requests = []

    def answer(self, request, body):
        self.requests.append((request.headers["Authorization"].removeprefix("Bearer "), body))
        if request.path.partition("?")[0] == "/api/ticket":
            return 200, [self.ticket]
        self.ticket |= body or {}
        return 200, self.ticket

    def run(self, *flags):
        place = ["--erp-url", self.url, "--erp-sandbox", HOST, "--snapshot-dir", "snapshots"]
        agent = ["--agent", "public.tickets:closer"]
        return main(["run", "close.yaml", *place, *agent, "--out", "run", *flags])


@pytest.fixture
def sandbox(monkeypatch):
    monkeypatch.setenv("no_proxy", HOST)
    monkeypatch.setenv("ERP_HARNESS_ERP_KEY", "of-the-harness")
    monkeypatch.setenv("ERP_HARNESS_ERP_KEY_AGENT", "of-any-agent")
    Path("close.yaml").write_text(PROBLEM)
    sandbox = Sandbox()
    with serving(sandbox.answer, HOST) as address:
        sandbox.url = f"http://{address}"
        yield sandbox


def test_no_key_goes_to_another_machine_unencrypted_unless_that_is_allowed(sandbox, capsys):
    assert (sandbox.run("--erp", "rest"), sandbox.requests) == (2, [])
    assert "--erp-plain-http" in capsys.readouterr().err
    assert sandbox.run("--erp", "rest", "--erp-plain-http") == 0
    assert (outcomes_in(Path("run")), sandbox.ticket["state"]) == ({("close", 0): "pass"}, "open")


@pytest.mark.parametrize(("role", "key"), [("SALES", "of-the-role"), ("BUYER", "of-any-agent")])
def test_the_agent_writes_with_its_roles_key_if_there_is_one(sandbox, monkeypatch, role, key):
    monkeypatch.setenv(f"ERP_HARNESS_ERP_KEY_{role}", "of-the-role")
    assert sandbox.run("--erp", "rest", "--erp-plain-http") == 0
    assert [(who, body) for who, body in sandbox.requests if body] == [
        (key, {"state": "closed"}),
        ("of-the-harness", {"state": "open"}),
    ]


def test_an_entry_points_client_is_made_with_the_documented_arguments(sandbox, monkeypatch):
    made = []

    class AcmeClient(ERPClient):
        def __init__(self, url, key, *, timeout, tls, token_url):
            super().__init__(url, key, timeout=timeout, tls=tls)
            made.append((url, timeout, isinstance(tls, ssl.SSLContext), token_url))

    monkeypatch.setattr(sys.modules[__name__], "AcmeClient", AcmeClient, raising=False)
    about = Path("site/acme-1.dist-info").resolve()
    about.mkdir(parents=True)
    (about / "METADATA").write_text("Name: acme\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[erp_harness.erps]\nacme = {__name__}:AcmeClient\n")
    monkeypatch.syspath_prepend(about.parent)
    flags = ["--erp-token-url", f"{sandbox.url}/token", "--erp-timeout", "33", "--erp-plain-http"]
    assert sandbox.run("--erp", "acme", *flags) == 0
    assert outcomes_in(Path("run")) == {("close", 0): "pass"}
    assert set(made) == {(sandbox.url, 33, True, f"{sandbox.url}/token")}
