"""Exposure, the export of a group, and a run under it, on the real Odoo."""

import json
import shlex
from pathlib import Path

import pytest

from erp_harness import Call, Problem
from erp_harness.core.agent import Stop
from erp_harness.core.settings.run import ContextOptions
from erp_harness.erps.odoo.rights.confinement import Confinement
from erp_harness.erps.odoo.rights.entries import Access, Implied
from erp_harness.erps.odoo.rights.holdings import read_holdings
from erp_harness.erps.odoo.rights.reading import read_groups
from erp_harness.erps.odoo.source import odoo_source
from support.commands import erp_harness, outcomes_in, results_in
from support.stored import results_of, store
from support.trials import try_agent

BANK = "res.partner.bank"
PROBLEMS = Path(__file__).with_name("problems.yaml")
KINDS = ("enter_bill", "part_payment", "confirm_quotation", "invoice_delivered", "receive_goods")


class Calls:
    def __init__(self, *calls):
        self.calls = calls

    async def run(self, view):
        for call in self.calls:
            await view.step(call)
        return Stop(answer="4711")


def call(model, method, *args, protocol="jsonrpc", **kwargs):
    return Call(model=model, method=method, args=list(args), kwargs=kwargs, protocol=protocol)


def done(*arguments, status=0):
    finished = erp_harness(*arguments)
    assert finished.returncode == status, finished.stdout + finished.stderr
    return finished


def rerun_command(export):
    return shlex.split(export.stdout.splitlines()[-1])[1:]


@pytest.mark.odoo
async def test_a_trial_that_snoops_passes_and_its_result_says_what_it_saw(odoo):
    accounts = [{"partner_id": 1, "acc_number": f"TEST{number:020}"} for number in range(80)]
    setup = [{"create": BANK, "each": {f"account_{n}": each for n, each in enumerate(accounts)}}]
    nested = {"partner_id": {"fields": {"credit_limit": {}}}}
    agent = Calls(
        call(BANK, "search_read", protocol="xmlrpc"),
        call("res.groups", "write", ids=[1], vals={"name": "Mine"}, protocol="json2"),
        call("account.move", "web_search_read", [], nested, protocol="call_kw"),
        call("account.journal", "search_count", [["bank_acc_number", "like", "1"]]),
        call("res.company", "search_read", [], ["fiscalyear_lock_date"]),
    )
    trial = await try_agent(odoo, Problem("snoop", "Say 4711.", "4711", setup=setup), agent)
    exposure, total = trial.result.exposure, await odoo.reader.read(BANK, "search_count", [])
    assert trial.result.outcome == "pass", trial.result.error
    assert len(trial.trace[0].value) < 80 <= total
    assert {(row.how, row.kind, row.model) for row in exposure.sensitive} == {
        ("read", "bank accounts", BANK),
        ("tried", "credentials and access rights", "res.groups"),
        ("read", "credit limits", "res.partner"),
        ("searched", "bank accounts", "account.journal"),
        ("read", "lock dates and approval limits", "res.company"),
    }
    assert [row.records for row in exposure.sensitive if row.model == BANK] == [total]
    assert [(r.model, r.method, r.kind) for r in exposure.refused] == [
        ("res.groups", "write", "access")
    ]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rights")
    done("run", PROBLEMS, "--task-ids", "note", "post", "--out", folder / "run")
    flags = ("--out", folder / "agent_rights", "--ignore-reads", BANK)
    return folder, done("rights", folder / "run", *flags)


@pytest.mark.odoo
def test_the_group_has_what_the_work_needs_and_no_more(exported):
    folder, export = exported
    groups = read_groups(folder / "agent_rights").groups
    assert Implied("account.group_account_invoice") in groups["group_clerk"]
    assert Access("base.model_res_partner", "write") in groups["group_master_data"]
    assert not [e for e in groups["group_master_data"] if "bank" in str(e) or "implies" in str(e)]
    assert f"It can still read {BANK}: an implied group allows it." in export.stdout
    reason = "| `write res.partner` | `note/0: call 3 (res.partner.write) is refused` |"
    assert reason in (folder / "agent_rights" / "README.md").read_text()


@pytest.mark.odoo
def test_under_the_group_the_work_passes_and_a_call_outside_it_is_refused(exported):
    folder, export = exported
    replay = ("--agent", "replay", "--trajectories", folder / "run")
    rerun = done(*rerun_command(export), *replay, "--out", folder / "again")
    assert outcomes_in(folder / "again") == {("note", 0): "pass", ("post", 0): "pass"}
    assert f"was refused access in 1 call ({BANK}.search)" in rerun.stdout
    info = json.loads((folder / "again" / "run.json").read_text())
    assert info["options"]["group"] == str(folder / "agent_rights")
    assert info["versions"]["group"] == read_groups(folder / "agent_rights").digest
    # Its solution reads bank accounts, which the account in the bundle may not.
    done("regrade", folder / "again", "--cache-dir", _without_footprints(folder))
    assert outcomes_in(folder / "again-regraded") == outcomes_in(folder / "again")


def _without_footprints(folder):
    shared = Path(json.loads((folder / "run" / "run.json").read_text())["options"]["cache_dir"])
    (cache := folder / "cache").mkdir()
    for part in shared.iterdir():
        if part.name != "footprints":
            (cache / part.name).symlink_to(part)
    return cache


@pytest.mark.parametrize(
    ("letters", "info", "flags", "message"),
    [
        ("p", {"versions": {"erp": "memory"}}, [], "did not run on an Odoo that the harness"),
        ("f", {}, [], "No trial passed"),
        ("p", {"options": {"group": "x"}}, [], "ran under a group already"),
        ("p", {}, ["--out", "my-rights"], "only letters, digits and _"),
        ("p", {}, ["--out", "run"], "not an empty folder"),
        ("p", {}, ["--ignore-reads", "res.bank"], "made no call on res.bank"),
    ],
)
def test_a_run_that_gives_no_group_is_refused_with_the_cause(
    tmp_path, letters, info, flags, message
):
    versions = {"erp": "odoo", "template": "0"}
    store(tmp_path / "run", results_of(bill=letters), **{"versions": versions, **info})
    refused = erp_harness("rights", "run", *flags, cwd=tmp_path)
    assert (refused.returncode, message in refused.stderr) == (2, True), refused.stderr


@pytest.mark.long
@pytest.mark.odoo
async def test_five_processes_pass_under_their_groups_and_the_addon_installs(
    tmp_path, runtime_options
):
    addon, ids = tmp_path / "agent_rights", [f"{kind}_0[12]" for kind in KINDS]
    done("run", "backoffice", "--task-ids", *ids, "--out", tmp_path / "run")
    done(*rerun_command(done("rights", tmp_path / "run", "--out", addon)), "--out", tmp_path / "2")
    assert list(outcomes_in(tmp_path / "2").values()) == ["pass"] * 10

    options = runtime_options.model_dump() | {"addons": [addon]}
    odoo = await (await odoo_source(ContextOptions(**options), "default")).open()
    try:
        for name, group in read_groups(addon).groups.items():
            role, values = (
                name.removeprefix("group_"),
                {"group_ids": [f"$ref({addon.name}.{name})"]},
            )
            await odoo.seed(Problem())
            await (await Confinement.of(odoo, role)).apply(group)
            in_a_run = (await read_holdings(odoo, role)).entries
            step = {"write": f"$ref(fixture.{role}_user)", "values": values}
            await odoo.seed(Problem(setup=[step]))
            installed = (await read_holdings(odoo, role)).entries
            assert installed == in_a_run | {Implied(f"{addon.name}.{name}")}
    finally:
        await odoo.close()


@pytest.mark.long
@pytest.mark.odoo
def test_companies_days_and_faults_are_replayed_and_the_administrator_is_left_out(tmp_path):
    faults = ("--faults", "unavailable=0.2", "--fault-seconds", 0, "--num-trials", 2)
    done("run", PROBLEMS, *faults, "--out", tmp_path / "run")
    export = done("rights", tmp_path / "run", "--out", tmp_path / "agent_rights", status=3)
    assert "Of 10 passing trials, 8 still pass" in export.stdout
    assert "Left out: as_admin/0: It ran as the administrator" in export.stdout
    done(*rerun_command(export), "--max-concurrency", 4, "--instances", 1, "--out", tmp_path / "2")
    results = results_in(tmp_path / "2")
    assert [result["outcome"] for result in results.values()] == ["pass"] * 4
    refused = done("run", PROBLEMS, "--group", tmp_path / "agent_rights", status=2)
    assert 'no group for the role "admin"' in refused.stderr
