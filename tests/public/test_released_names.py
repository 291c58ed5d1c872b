"""Every released name and method exists. Add to these lists, and take nothing from them."""

import ast
import inspect
import random
from operator import attrgetter
from pathlib import Path

import pytest

import erp_harness

NAMES = """
    AgentView BadInput BaseBenchmark Call CheckResult Draw ERPClient ERPDatabase ERPError ERPProblem
    Env Evidence Finding Finish GeneratedBenchmark MockERPClient OdooClient OdooERPBenchmark Problem
    Reader Say Stop Tool VectorEnv main
"""
PROBLEM_KEYS = """
    problem_id statement answer answer_discussion role family difficulty setup solutions checks
    footprint documents needs_approval_doc initial_state verification_query user faults
"""
ENTITY_METHODS = [
    "get_entity(entity_type, entity_id)",
    "list_entities(entity_type, filters=)",
    "create_entity(entity_type, values)",
    "update_entity(entity_type, entity_id, values)",
    "delete_entity(entity_type, entity_id)",
]

# An argument is passed by position. One that ends in `=` is passed by name, and may be left out.
BLOCKING = [
    "main(argv=)",
    "Say(text)",
    "Finish(answer=)",
    "Stop(reason=, detail=, answer=)",
    "Tool(name, description, parameters, run)",
    "BaseBenchmark(seed=, split=, problem_seed=)",
    "BaseBenchmark._load_problems()",
    "BaseBenchmark.memory()",
    "OdooERPBenchmark(url, db, username, password, seed=, split=, problem_seed=)",
    "OdooERPBenchmark.execute(model, method, ids, fields=)",
    "Draw.share(pool)",
    "Draw.shuffled(items)",
    "ERPClient(url, api_key, timeout=, tls=)",
    "OdooClient(url, db, username, password)",
    "OdooClient.execute(model, method, ids, fields=)",
    "OdooClient.read_record(model, record_id, fields=)",
    "ERPDatabase(dsn=)",
    "ERPDatabase.rollback()",
    "MockERPClient()",
    "Env(benchmark, task_split=)",
    "Env.reset(seed=, options=)",
    "Env.step(action)",
    "Env.close()",
    "VectorEnv(benchmark, num_envs, task_split=)",
    "VectorEnv.reset(seed=, options=)",
    "VectorEnv.step(actions)",
    "VectorEnv.close()",
]
AWAITED = [
    "AgentView.step(action)",
    "BaseBenchmark.setup_problem(problem, problem_data_dir, container_name)",
    "BaseBenchmark.score_problem(problem, agent_workdir, agent_answer_dir, container_name)",
    "BaseBenchmark.cleanup_problem(problem)",
    "Reader.read(model, method, domain, limit=)",
    "ERPClient.get_products()",
    "ERPClient.call_action(entity_type, entity_id, action, reason=)",
    "ERPClient.request(method, path, params=)",
    "ERPDatabase.connect(dsn)",
    "ERPDatabase.query_entity(table, id)",
    "ERPDatabase.update_entity(table, id, values)",
    "ERPDatabase.fetch(query, first, second)",
    "ERPDatabase.execute(query, first, second)",
    *(
        f"{client}.{method}"
        for client in ("ERPClient", "OdooClient", "MockERPClient")
        for method in ENTITY_METHODS
    ),
]
KEYWORDS = {
    "Call": {"model": "a", "method": "b", "args": [1], "kwargs": {"c": 2}, "protocol": "xmlrpc"},
    "Say": {"text": "a"},
    "Finish": {"answer": "a"},
    "Stop": {"reason": "timeout", "detail": "a", "answer": "b"},
    "Tool": {"name": "a", "description": "b", "parameters": {"type": "object"}, "run": print},
    "CheckResult": {"name": "a", "passed": False, "expected": 1, "found": 2, "kind": "guard"},
    "Finding": {"text": "a", "brief": "b"},
    "BaseBenchmark": {"seed": 1, "split": "dev", "problem_seed": 2},
    "ERPClient": {"url": "https://erp.example", "api_key": "a"},
    "Problem": {key: key for key in PROBLEM_KEYS.split()},
    "ERPProblem": {
        key: key for key in [*PROBLEM_KEYS.split(), "entity_type", "entity_id", "expected_changes"]
    },
}


@pytest.mark.parametrize("name", NAMES.split())
def test_a_name_is_exported(name):
    assert name in erp_harness.__all__
    assert getattr(erp_harness, name).__name__ == name


@pytest.mark.parametrize("usage", [*BLOCKING, *AWAITED])
def test_it_can_be_called_as_documented(usage):
    path, _, listed = usage.removesuffix(")").partition("(")
    arguments = listed.replace(",", " ").split()
    positional = ["self"] * ("." in path) + [name for name in arguments if name[-1] != "="]
    optional = {name[:-1]: None for name in arguments if name[-1] == "="}
    function = attrgetter(path)(erp_harness)
    inspect.signature(function).bind(*positional)
    inspect.signature(function).bind(*positional, **optional)
    assert inspect.iscoroutinefunction(function) == (usage in AWAITED)


@pytest.mark.parametrize(("name", "keywords"), KEYWORDS.items(), ids=list(KEYWORDS))
def test_a_constructors_keywords_become_attributes(name, keywords):
    made = getattr(erp_harness, name)(**keywords)
    assert {key: getattr(made, key) for key in keywords} == keywords


def test_a_benchmarks_settings_have_their_documented_defaults():
    settings = attrgetter("fixture", "role", "policy", "tools", "guards")
    assert settings(erp_harness.BaseBenchmark()) == ("default", "clerk", None, None, True)
    assert erp_harness.GeneratedBenchmark.sizes == {"test": 10, "dev": 10, "train": 40}


@pytest.mark.parametrize(
    ("name", "parent"),
    [
        ("ERPProblem", erp_harness.Problem),
        ("GeneratedBenchmark", erp_harness.BaseBenchmark),
        ("OdooERPBenchmark", erp_harness.BaseBenchmark),
        ("Draw", random.Random),
        ("BadInput", Exception),
        ("ERPError", Exception),
    ],
)
def test_a_class_has_its_documented_parent(name, parent):
    assert issubclass(getattr(erp_harness, name), parent)


def test_the_tests_of_this_folder_import_no_submodule():
    nodes = [
        node
        for file in Path(__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
    ]
    imported = {
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    used = {name.partition(".")[2] for name in imported if name.startswith("erp_harness.")}
    assert "main" in used
    assert used <= set(erp_harness.__all__)
