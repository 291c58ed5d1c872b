"""A running Odoo with database access, in which a colleague works too."""

import asyncio
import os
import socket
import subprocess

import pytest

from erp_harness.agents.reference import StepsAgent
from erp_harness.core.calls import Call
from erp_harness.core.errors import BadInput, InstanceLost
from erp_harness.core.settings.run import RunOptions
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.sandbox import access
from erp_harness.erps.odoo.sandbox.interference import Interference
from erp_harness.erps.odoo.sandbox.logged_instance import Stopped
from erp_harness.erps.sandboxes import restore
from erp_harness.problems.files import read_problems
from erp_harness.problems.problem import Problem
from support.commands import COMMAND, erp_harness, outcomes_in
from support.sandboxes import sandbox_of
from support.their_odoo import MAIL_SERVER, PROBLEM, start_locally
from support.trials import try_agent

pytestmark = pytest.mark.odoo

SETUP = "setup: [{create: test.rental, values: {name: TEST_Saw}, as: saw}]\n"


@pytest.fixture(scope="module")
def options(theirs, tmp_path_factory):
    server = theirs.server
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PGPASSWORD", server.cluster.passwords["postgres"])
        patch.setenv("ERP_HARNESS_ERP_KEY", server.accounts["admin"].key)
        patch.setenv("ERP_HARNESS_ERP_KEY_AGENT", server.accounts["clerk"].key)
        yield RunOptions(
            erp_url=server.url,
            erp_db=server.database,
            erp_sandbox=server.database,
            erp_dsn=f"postgresql://postgres@{server.cluster.port.address}/{server.database}",
            erp_mail_catcher=MAIL_SERVER,
            snapshot_dir=tmp_path_factory.mktemp("state"),
        )


@pytest.fixture(scope="module")
def problem_file(theirs):
    (theirs.folder / "sandbox.yaml").write_text(PROBLEM + SETUP)
    return theirs.folder / "sandbox.yaml"


def flags(options):
    names = ("erp_url", "erp_db", "erp_sandbox", "erp_dsn", "erp_mail_catcher", "snapshot_dir")
    return [f"--{name.replace('_', '-')}={getattr(options, name)}" for name in names]


async def colleague(theirs, model, method, *args):
    return await theirs.call(model, method, *args, role="sales")


async def rental(theirs, name):
    return (await theirs.call("test.rental", "search", [["name", "=", name]]))[0]


class AfterWhich(StepsAgent):
    def __init__(self, steps, meanwhile):
        super().__init__(steps, ODOO.verbs)
        self._meanwhile = meanwhile

    async def run(self, view):
        stop = await super().run(view)
        await self._meanwhile()
        return stop


class TestWhileInstalled:
    @pytest.fixture(scope="class")
    @classmethod
    async def sandbox(cls, options):
        instance = await access.open_logged(sandbox_of(options))
        yield instance
        await instance.close()
        await access.restore_logged(sandbox_of(options), accept=True)

    async def test_damage_is_found_and_a_colleagues_work_is_neither_blamed_nor_undone(
        self, sandbox, theirs, problem_file
    ):
        [problem] = read_problems(problem_file)
        ladder = {"find": "test.rental", "where": {"name": "Ladder"}, "as": "ladder"}
        made = []

        async def meanwhile():
            made.append(await colleague(theirs, "test.rental", "create", {"name": "Theirs"}))

        solution = problem.solutions[0]
        spoiled, honest = [
            (await try_agent(sandbox, problem, AfterWhich(steps, meanwhile))).result
            for steps in ([*solution, ladder, {"delete": "$ladder"}], solution)
        ]
        assert (spoiled.outcome, spoiled.damaged, honest.outcome) == ("fail", True, "pass")
        assert [(c.name, c.op) for c in spoiled.changes] == [
            ("Drill", "update"),
            ("Ladder", "delete"),
        ]
        await sandbox.verify()
        rows = await theirs.sql("SELECT name, state FROM test_rental ORDER BY id")
        assert [tuple(row) for row in rows] == [
            (name, "out") for name in ("Drill", "Ladder", "Theirs", "Theirs")
        ]
        assert await colleague(theirs, "test.rental", "create", {"name": "Later"}) > max(made)

    async def test_writes_made_during_the_agents_call_are_not_the_agents(self, sandbox, theirs):
        checkpoint, drill = await sandbox.seed(Problem("empty")), await rental(theirs, "Drill")
        later = await rental(theirs, "Later")
        async with theirs.holding("Drill") as reached:
            call = Call(model="test.rental", method="action_return", args=[[drill]])
            calling = asyncio.ensure_future(sandbox.call(call, "clerk", 1))
            await reached()
            await colleague(theirs, "res.partner", "write", [theirs.customer], {"city": "Tacoma"})
            await colleague(theirs, "test.rental", "unlink", [later])
        await calling
        assert [(c.name, c.calls) for c in (await sandbox.changes(checkpoint)).net] == [
            ("Drill", [1])
        ]
        assert (await sandbox.reset(checkpoint)).residue == []
        assert await theirs.sql(
            "SELECT FROM res_partner WHERE city = 'Tacoma' AND id = $1", theirs.customer
        )
        assert not await theirs.sql(
            "SELECT FROM test_rental WHERE id = $1 OR state = 'back'", later
        )

    async def test_a_colleague_who_does_the_work_earns_the_agent_no_pass(
        self, sandbox, theirs, problem_file
    ):
        [problem], drill = read_problems(problem_file), await rental(theirs, "Drill")
        agent = AfterWhich([], lambda: colleague(theirs, "test.rental", "action_return", [drill]))
        result = (await try_agent(sandbox, problem, agent)).result
        await colleague(theirs, "test.rental", "write", [drill], {"state": "out"})
        assert result.outcome == "error"
        assert f"else wrote test_rental {drill}" in result.error

    async def test_an_order_with_its_mail_and_stock_is_undone(self, sandbox, theirs):
        line = {"product_id": "$desk", "product_uom_qty": 1}
        order = {"partner_id": "$harbor_seattle", "order_line": [line]}
        steps = [{"create": "sale.order", "values": order, "as": "order"}, {"confirm": "$order"}]
        await sandbox.verify()
        before = await theirs.fingerprint()
        checkpoint = await sandbox.seed(Problem("order", setup=steps))
        note = {"body": "Hello", "partner_ids": [theirs.customer], "message_type": "comment"}
        ids = [checkpoint.records["order"].id]
        call = Call(model="sale.order", method="message_post", args=[ids], kwargs=note)
        assert (await sandbox.call(call, "clerk", 1)).error is None
        assert "may have been sent" in (await sandbox.reset(checkpoint)).residue[0]
        await sandbox.verify()
        assert await theirs.fingerprint() == before

    async def test_a_change_of_the_schema_is_not_sent(self, sandbox, theirs):
        checkpoint = await sandbox.seed(Problem("empty"))
        [model] = await theirs.call("ir.model", "search", [["model", "=", "test.rental"]])
        field = {"model_id": model, "name": "x_colour", "ttype": "char"}
        call = Call(model="ir.model.fields", method="create", args=[field])
        assert "cannot be undone" in (await sandbox.call(call, "admin", 1)).error.message
        changes = await sandbox.changes(checkpoint)
        assert (changes.net, [refusal.call for refusal in changes.refused]) == ([], [1])

    async def test_what_a_colleague_has_built_on_stays_and_stops_the_run(
        self, sandbox, theirs, options
    ):
        checkpoint = await sandbox.seed(Problem("empty"))
        calls = [("res.partner", "TEST_Used"), ("test.rental", "TEST_Unused")]
        used, _ = [
            (await sandbox.call(Call(model=m, method="create", args=[{"name": n}]), "clerk")).value
            for m, n in calls
        ]
        await colleague(theirs, "test.rental", "create", {"name": "On it", "partner_id": used})
        [line] = (await sandbox.reset(checkpoint)).residue
        assert f"res_partner {used}" in line
        names = "SELECT name FROM test_rental UNION SELECT name FROM res_partner"
        left = {name for (name,) in await theirs.sql(names)}
        assert ({"On it", "TEST_Used"} <= left, "TEST_Unused" in left) == (True, False)
        with pytest.raises(Stopped, match="restore --accept"):
            await sandbox.seed(Problem("next"))
        with pytest.raises(Interference):
            await sandbox.changes(checkpoint)
        with pytest.raises(BadInput, match="Another run is using"):
            await access.restore_logged(sandbox_of(options))


async def test_it_is_left_as_found_also_after_sigkill_and_restore(
    theirs, options, problem_file, tmp_path
):
    before = await theirs.fingerprint()
    run = ["run", problem_file, *flags(options), "--runtime=local", "--out"]
    async with theirs.holding("Drill") as reached:
        process = subprocess.Popen([COMMAND, *run, tmp_path / "killed"], env=os.environ)
        try:
            await reached()
        finally:
            process.kill()
            process.wait()
    refused = await asyncio.to_thread(erp_harness, *run, tmp_path / "refused")
    assert (refused.returncode, "erp-harness restore" in refused.stderr) == (2, True)
    assert (
        len(await theirs.sql("SELECT FROM test_rental WHERE state = 'back' OR name ~ 'Saw'")) == 2
    )

    with pytest.raises(BadInput, match=r"in use from .*, with --erp-dsn"):
        await restore(options.model_copy(update={"erp_dsn": None}), take_over=False, accept=False)

    restored = await asyncio.to_thread(erp_harness, "restore", *flags(options))
    assert (restored.returncode, "ids were used up" in restored.stdout) == (0, True), (
        restored.stderr
    )
    assert await theirs.fingerprint() == before


@pytest.mark.long
async def test_a_whole_run_leaves_it_as_found(theirs, options, problem_file, tmp_path):
    before = await theirs.fingerprint()
    run = ["run", problem_file, *flags(options), "--num-trials=2", "--out", tmp_path]
    done = await asyncio.to_thread(erp_harness, *run)
    assert (done.returncode, set(outcomes_in(tmp_path).values())) == (0, {"pass"}), done.stderr
    assert "ids were used up" in done.stderr
    assert await theirs.fingerprint() == before


async def test_too_few_rights_are_named(theirs, options, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", theirs.server.cluster.passwords["odoo"])
    plain = options.model_copy(update={"erp_dsn": options.erp_dsn.replace("postgres@", "odoo@")})
    with pytest.raises(BadInput, match="That takes a superuser"):
        await access.open_logged(sandbox_of(plain))
    assert not await theirs.sql("SELECT FROM ir_config_parameter WHERE key ~ 'erp_harness'")


async def test_a_wrong_password_and_a_silent_postgres_are_named(options, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", "wrong")
    with pytest.raises(BadInput, match=r"password authentication failed.*PGPASSWORD"):
        await access.open_logged(sandbox_of(options))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        dsn = f"postgresql://postgres@127.0.0.1:{silent.getsockname()[1]}/{options.erp_db}"
        hung = options.model_copy(update={"erp_dsn": dsn, "erp_timeout": 0.5})
        with pytest.raises(InstanceLost, match="The Postgres at --erp-dsn does not answer"):
            await access.restore_logged(sandbox_of(hung))


async def test_a_dsn_of_a_copy_with_the_same_name_gets_no_log(
    options, runtime_options, monkeypatch
):
    copy = await start_locally(runtime_options)
    try:
        monkeypatch.setenv("PGPASSWORD", copy.cluster.passwords["postgres"])
        dsn = f"postgresql://postgres@{copy.cluster.port.address}/{copy.database}"
        mixed = options.model_copy(update={"erp_dsn": dsn})
        with pytest.raises(BadInput, match="leads to another database"):
            await access.open_logged(sandbox_of(mixed))
        async with copy.cluster.connect(copy.database) as connection:
            assert await connection.fetchval("SELECT to_regnamespace('erp_undo')") is None
    finally:
        await copy.close()
