"""The secrets in a sandbox's records reach no result and no trace."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erp_harness.core.changes import Change
from erp_harness.core.settings.run import RunOptions
from erp_harness.instances.postgres.masking import SecretTables, masked
from support.sandboxes import results_of
from support.vendors import ERPS, KEY, serving

SECRETS = {
    "Password": "hunter2-a",
    "emailpassword": 'hunter2-"b"',
    "ENCRYPTED_USER_PASSWORD": "hunter2-c",
    "Login": {"ClientSecret": "hunter2-d", "Hosts": [{"APIKey": "hunter2-e"}]},
}
PROBLEM = """
problem_id: email
statement: Change the email address.
entity_type: customer
entity_id: 101
expected_changes: {email: new@one.example}
"""
AGENT = """
import json, os, urllib.request
config = json.load(open("erp_config.json"))

def api(method, path, values=None):
    headers = {"Authorization": "Bearer " + config["api_key"], "Content-Type": "application/json"}
    body = values and json.dumps(values).encode()
    request = urllib.request.Request(config["erp_url"] + path, body, headers, method=method)
    return json.load(urllib.request.urlopen(request))

seen = api("GET", "/api/customer/101")
print(json.dumps(seen))
assert seen["Password"] == "hunter2" + "-a"
api("POST", "/api/customer", {"Password": "hunter2" + "-new", "Login": seen["Login"]})
api("PATCH", "/api/customer/101", {"email": os.environ["SHOP_URL"]})
open("answer.txt", "w").write("It is " + seen["Password"])
"""


async def test_nothing_in_the_run_folder_holds_one(tmp_path, monkeypatch):
    monkeypatch.setenv("ERP_HARNESS_ERP_KEY", "harness")
    monkeypatch.setenv("ERP_HARNESS_ERP_KEY_AGENT", KEY)
    monkeypatch.setenv("SHOP_URL", "https://me:hunter2-url@shop.example")
    (tmp_path / "problem.yaml").write_text(PROBLEM)
    (tmp_path / "agent.py").write_text(AGENT)

    def either_key(request, answer):
        request.headers.replace_header("Authorization", f"Bearer {KEY}")
        return answer(request)

    with serving(ERPS["rest"]()) as erp:
        erp.rows["101"] = {"id": 101, "name": "TEST_One", "email": "old@one.example", **SECRETS}
        erp.intercept = either_key
        options = RunOptions(
            benchmark=str(tmp_path / "problem.yaml"),
            agent_command="python3 agent.py",
            agent_files=[tmp_path / "agent.py"],
            agent_env=["SHOP_URL"],
            runtime="local",
            snapshot_dir=tmp_path / "runs" / "state",
            cache_dir=tmp_path / "cache",
            **erp.options(),
        )
        (tmp_path / "runs").mkdir()
        [result] = await results_of(options)
    assert (result.stop.reason, result.answer) == ("finished", "It is [masked]")
    assert len(result.changes) == 2
    files = [path for path in (tmp_path / "runs").rglob("*") if path.is_file()]
    assert {"trace.jsonl", "stdout.txt"} <= {path.name for path in files}
    assert [path for path in files if b"hunter2" in path.read_bytes()] == []


@pytest.mark.parametrize("name", ["PasswordExpiryDate", "TokenType", "SecretaryName", "Key"])
def test_a_field_that_only_sounds_like_a_secret_is_shown(name):
    change = Change(table="users", key={"id": 1}, op="insert", after={name: "shown"})
    assert masked(change, SecretTables()).after == {name: "shown"}


@given(st.lists(st.sampled_from(["Login", "Items", 0]), max_size=4), st.booleans())
def test_a_change_shows_that_a_secret_changed_at_any_depth_and_never_the_secret(path, same):
    def row(secret):
        value = {"AccessToken": secret}
        for step in path:
            value = [value] if step == 0 else {step: value}
        return {"Settings": value}

    before, after = row("hunter2-old"), row("hunter2-old" if same else "hunter2-new")
    shown = masked(
        Change(table="users", key={"id": 1}, op="update", before=before, after=after),
        SecretTables(),
    )
    assert "hunter2" not in shown.model_dump_json()
    assert shown.columns == ([] if same else ["Settings"])
