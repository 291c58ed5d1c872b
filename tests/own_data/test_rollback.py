"""A database on its own, where each trial is a transaction that is rolled back."""

import asyncio

import pytest

from erp_harness import BadInput, BaseBenchmark, Call, MockERPClient
from erp_harness.core.settings.run import RunOptions
from erp_harness.problems.files import read_problems
from support.commands import erp_harness
from support.sandboxes import Does, opened, results_of
from support.trials import try_agent

pytestmark = pytest.mark.odoo

SCHEMA = """
SET ROLE odoo;
CREATE TABLE orders (id serial PRIMARY KEY, name text UNIQUE, state text, total numeric);
CREATE TABLE lines (id serial PRIMARY KEY, order_id int REFERENCES orders ON DELETE CASCADE);
CREATE TABLE notes (body text);
INSERT INTO orders (name, state, total) VALUES ('A', 'draft', 10.5), ('B', 'draft', 20);
INSERT INTO lines (order_id) VALUES (1), (2);
INSERT INTO notes VALUES ('twice'), ('twice');
"""
PROBLEM = """
problem_id: confirm
statement: Confirm order A.
setup: [{create: orders, values: {name: C, state: draft}}]
entity_type: orders
entity_id: 1
expected_changes: {state: confirmed}
checks: [{sql: "SELECT count(*) = 2 FROM orders WHERE state = 'draft'"}]
solutions: [[{write: $entity, values: {state: confirmed}}]]
"""


def sql(query):
    return Call(model="sql", method="execute", args=[query])


WORK = sql("UPDATE orders SET state = 'confirmed' WHERE name = 'A'")


@pytest.fixture
async def shop(theirs):
    """A colleague's connection."""
    cluster = theirs.server.cluster
    await cluster.create("shop")
    await cluster.execute(SCHEMA, database="shop")
    async with cluster.connect("shop") as connection:
        yield connection
    await cluster.execute("DROP DATABASE shop WITH (FORCE)")


@pytest.fixture
def options(shop, theirs, tmp_path, monkeypatch):
    cluster = theirs.server.cluster
    monkeypatch.setenv("PGPASSWORD", cluster.passwords["odoo"])
    (tmp_path / "problem.yaml").write_text(PROBLEM)
    return RunOptions(
        benchmark=str(tmp_path / "problem.yaml"),
        erp="sql",
        erp_dsn=f"postgresql://odoo@{cluster.port.address}/shop",
        erp_sandbox="shop",
        snapshot_dir=tmp_path / "state",
        cache_dir=tmp_path / "cache",
        runtime="local",
    )


async def contents(shop):
    tables = ("orders", "lines", "notes")
    return [await shop.fetch(f"SELECT t::text FROM {name} t ORDER BY 1") for name in tables]


async def trial_of(options, agent, **more):
    [problem] = read_problems(options.snapshot_dir.with_name("problem.yaml"))
    async with opened(options, **more) as instance:
        return (await try_agent(instance, problem, agent)).result


async def test_a_run_is_graded_and_commits_nothing(shop, options):
    before = await contents(shop)
    passed = await results_of(options, agent="reference", num_trials=2)
    [idle] = await results_of(options, agent="idle")
    assert [result.outcome for result in (*passed, idle)] == ["pass", "pass", "fail"]
    assert (passed[0].reset.method, await contents(shop)) == ("rollback", before)


@pytest.mark.parametrize(
    ("statement", "changed"),
    [
        ("UPDATE orders SET total = 0 WHERE name = 'B'", [("orders", "update")]),
        ("DELETE FROM lines WHERE id = 2", [("lines", "delete")]),
        ("INSERT INTO notes VALUES ('twice')", [("notes", "insert")]),
        ("DELETE FROM notes WHERE ctid = '(0,1)'", [("notes", "delete")]),
    ],
)
async def test_damage_is_found_in_any_table(shop, options, statement, changed):
    before = await contents(shop)
    result = await trial_of(options, Does(WORK, sql(statement)))
    assert (result.outcome, result.damaged) == ("fail", True)
    assert [(c.table, c.op) for c in result.changes if c.calls == [2]] == changed
    assert await contents(shop) == before


async def test_a_statement_that_fails_or_would_commit_is_refused_and_the_trial_goes_on(
    shop, options
):
    before = await contents(shop)
    wrong = ["COMMIT", "SELECT 1; COMMIT", "TRUNCATE lines", "UPDATE orders SET name = 'same'"]
    result = await trial_of(options, agent := Does(*map(sql, wrong), WORK))
    assert [bool(reply.error) for reply in agent.replies] == [True] * 4 + [False]
    assert (result.outcome, await contents(shop)) == ("pass", before)


async def test_a_query_of_endless_rows_is_refused(options):
    agent = Does(sql("SELECT generate_series(1, 1000000);"), sql("SELECT 1 AS a -- one"), WORK)
    assert (await trial_of(options, agent)).outcome == "pass"
    assert "over 100,000 rows" in agent.replies[0].error.message
    assert agent.replies[1].value == [{"a": 1}]


async def test_a_colleagues_commit_is_neither_blamed_nor_undone(shop, options):
    async def colleague(view):
        assert await shop.fetchval("SELECT state FROM orders WHERE id = 1") == "draft"
        await shop.execute("UPDATE orders SET state = 'theirs' WHERE name = 'B'")

    result = await trial_of(options, Does(WORK, colleague, WORK))
    assert (result.outcome, [change.name for change in result.changes]) == ("pass", ["A"])
    assert await shop.fetchval("SELECT state FROM orders WHERE name = 'B'") == "theirs"


async def test_a_clash_with_a_colleague_is_an_error(shop, options):
    result = await trial_of(
        options, Does(lambda _: shop.execute("UPDATE orders SET total = 1"), WORK)
    )
    assert (result.outcome, "concurrent update" in result.error) == ("error", True)


async def test_a_superuser_is_refused_as_the_agents_role(theirs, options, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", theirs.server.cluster.passwords["postgres"])
    dsn = options.erp_dsn.replace("odoo@", "postgres@")
    with pytest.raises(BadInput, match='rights of "postgres": a superuser'):
        await results_of(options, agent="reference", erp_dsn=dsn)


async def test_a_statement_that_would_fail_at_commit_fails_at_once(shop, options):
    await shop.execute(
        "ALTER TABLE lines ALTER CONSTRAINT lines_order_id_fkey DEFERRABLE INITIALLY DEFERRED"
    )
    result = await trial_of(options, agent := Does(sql("UPDATE lines SET order_id = 99"), WORK))
    assert (result.outcome, "foreign key" in agent.replies[0].error.message) == ("pass", True)


async def test_a_sequence_is_turned_back_only_if_that_is_allowed(shop, options):
    agent = Does(WORK, sql("SELECT setval('lines_id_seq', 1)"))
    assert (await trial_of(options, agent)).damaged
    assert await shop.fetchval("SELECT last_value FROM lines_id_seq") == 2
    result = await trial_of(options, agent, erp_with_residue=True)
    assert result.reset.residue == ["The sequence public.lines_id_seq was at 2 and is at 1."]


async def test_a_server_that_counts_no_writes_is_refused(shop, options):
    await shop.execute("ALTER DATABASE shop SET track_counts = off")
    with pytest.raises(BadInput, match="track_counts"):
        await results_of(options, agent="idle")


async def test_a_wrong_password_is_named_and_not_shown(options, tmp_path):
    flags = ["--erp=sql", f"--erp-dsn={options.erp_dsn}", "--erp-sandbox=shop", "--agent=idle"]
    places = ["--snapshot-dir", options.snapshot_dir, "--out", tmp_path / "run"]
    command = ["run", options.benchmark, *flags, *places]
    done = await asyncio.to_thread(erp_harness, *command, env={"PGPASSWORD": "hunter2"})
    assert (done.returncode, "rejects the password in PGPASSWORD" in done.stderr) == (2, True)
    assert "hunter2" not in done.stderr


async def test_an_erp_in_memory_never_stands_in_for_the_real_one(options):
    class Mocked(BaseBenchmark):
        def __init__(self):
            super().__init__()
            self.erp = MockERPClient()

    async with opened(options) as instance:
        with pytest.raises(BadInput, match=r"Mocked\.erp is a MockERPClient"):
            await try_agent(instance, None, Does(), benchmark_class=Mocked)
