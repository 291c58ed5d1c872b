"""Imports point one way, what is true of one ERP stays under `erps/`, and the start stays light."""

import ast
import re
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import erp_harness
from erp_harness.core.assets import asset_dir

PACKAGE = Path(erp_harness.__file__).parent

# A package imports only from lower rows.
LAYERS = [
    {"cli"},
    {"integrations"},
    {"authoring", "reports"},
    {"runs"},
    {"erps"},
    {"agents"},
    {"gateway", "users"},
    {"grading", "instances", "models"},
    {"problems"},
    {"core"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}

# The commands that only Odoo has. All other code reaches an ERP through the `Erp` record.
ODOO_ONLY = (
    "authoring.deriving",
    "authoring.recording",
    "authoring.rights",
    "cli.measurements",
    *(f"cli.{name}" for name in ("derive", "doctor", "down", "open", "record", "rights", "up")),
)

ERP_NAMES = {"odoo", "sap", "dynamics", "oracle", "oracle-fusion", "oracle-ebs", "sql", "rest"}
ERP_RECORDS = {"ODOO", "DEFAULT_ERP", "IN_MEMORY"}
ERP_IN_FILE_NAME = re.compile(r"(?<![a-z])(odoo|sap|dynamics|oracle|odata)(?![a-z])")
# `res_id` and `res_model` are no models, but keys of the actions that the record API returns.
ODOO_MODEL = re.compile(
    r"(?<![\w.])(?:"
    r"(?:ir|res|mrp|uom|crm|hr|bus)[._](?!id\b|model\b)[a-z]{3,}"
    r"|account[._](?:move|payment|account|journal|tax|bank|partial|full|invoice|fiscal)"
    r"|(?:sale|purchase)[._](?:order\b|order[._]line|advance)"
    r"|stock[._](?:move|picking|quant|lot|location|scrap|warehouse|return|backorder)"
    r"|product[._](?:product|template|category|pricelist|supplierinfo)"
    r"|mail[._](?:message|mail|activity|followers|notification|tracking|template|compose)"
    r"|message_(?:post|type)|orm_signaling"
    r")"
)


def module_name(path, root):
    return ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def imported(tree, package):
    """Every dotted name that a module imports, at any depth of its code."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) - node.level + 1] if node.level else []
            yield from (".".join(filter(None, [*above, node.module, a.name])) for a in node.names)


def import_graph(root):
    """For each module, those of ours that it imports. A public name counts as its own module."""
    files = {module_name(path, root): path for path in root.rglob("*.py")}
    del files["__init__"]

    def home(name):
        name = erp_harness._HOMES.get(name, name)
        return name if name in files or not name else home(name.rpartition(".")[0])

    return {
        module: {
            home(name.removeprefix("erp_harness").lstrip("."))
            for name in imported(
                ast.parse(path.read_text()), ["erp_harness", *path.relative_to(root).parts[:-1]]
            )
            if name.split(".")[0] == "erp_harness"
        }
        for module, path in files.items()
    }


def backward_imports(root):
    for module, others in import_graph(root).items():
        own = module.split(".")[0]
        for other in others:
            top = other.split(".")[0]
            inside_an_erp = other.startswith(("erps.odoo", "erps.generic"))
            if (top != own and DEPTH.get(top, -1) <= DEPTH[own]) or (
                inside_an_erp and own != "erps" and not module.startswith(ODOO_ONLY)
            ):
                yield f"{module} imports {other or 'erp_harness'}"


def cycles(root):
    """Among modules, and among the packages that share a parent."""
    modules = import_graph(root)
    packages = {name for name in modules if root.joinpath(*name.split(".")).is_dir()}
    siblings = {}
    for module, others in modules.items():
        for other in others:
            pairs = zip(_ancestors(module), _ancestors(other), strict=False)
            ours, theirs = next(((a, b) for a, b in pairs if a != b), (None, None))
            if {ours, theirs} <= packages:
                siblings.setdefault(ours, set()).add(theirs)
    for graph in (modules, siblings):
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            yield " <- ".join(error.args[1])


def _ancestors(module):
    parts = module.split(".")
    return [".".join(parts[: count + 1]) for count in range(len(parts))]


def erp_knowledge(root):
    """Where code outside `erps/` is named for an ERP, compares its name or spells Odoo's models."""
    for path in sorted(root.rglob("*")):
        place = path.relative_to(root)
        if place.parts[0] == "erps" or "__pycache__" in place.parts:
            continue
        if ERP_IN_FILE_NAME.search(path.name):
            yield f"{place} is named for an ERP"
        if path.suffix == ".py":
            tree = ast.parse(path.read_text())
            records = set() if module_name(path, root).startswith(ODOO_ONLY) else ERP_RECORDS
            lines = _comparisons(tree, records)
            yield from (f"{place}:{line} compares an ERP's name" for line in lines)
            texts = _strings(tree)
        else:
            texts = [(1, path.read_text())] if path.is_file() else []
        for line, text in texts:
            if found := ODOO_MODEL.search(text):
                yield f"{place}:{line} spells {found[0]}"


def _comparisons(tree, records):
    """With an ERP's name, or with one of these `records` or its attributes."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare | ast.MatchValue):
            inside = list(ast.walk(node))
            texts = {each.value for each in inside if isinstance(each, ast.Constant)}
            of_erp = texts & {"erp"} or any(getattr(each, "attr", "") == "erp" for each in inside)
            names = {*ERP_NAMES, "memory"} if of_erp else ERP_NAMES - {"sql", "rest"}
            if texts & names or records & {getattr(each, "id", None) for each in inside}:
                yield node.lineno


def _strings(tree):
    """Docstrings are left out, since they may give examples."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    return [
        (node.lineno, node.value)
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings
    ]


@pytest.mark.parametrize("rule", [backward_imports, cycles, erp_knowledge])
def test_the_harness_keeps_its_layers(rule):
    assert list(rule(PACKAGE)) == []


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        (
            backward_imports,
            {"core/a/b.py": "def f():\n  import erp_harness.runs.c", "runs/c.py": ""},
        ),
        (backward_imports, {"core/a/b.py": "from ...runs import c", "runs/c.py": ""}),
        (backward_imports, {"core/a.py": "from erp_harness import runs", "runs/__init__.py": ""}),
        (backward_imports, {"runs/a.py": "from erp_harness import main", "cli/main.py": ""}),
        (backward_imports, {"core/a.py": "import erp_harness"}),
        (backward_imports, {"gateway/a.py": "from erp_harness.users import b", "users/b.py": ""}),
        (backward_imports, {"runs/a.py": "import erp_harness.erps.odoo.b", "erps/odoo/b.py": ""}),
        (cycles, {"core/a.py": "from . import b", "core/b.py": "from . import a"}),
        (
            cycles,
            {
                **dict.fromkeys(["erps/a/__init__.py", "erps/b/__init__.py"], ""),
                **dict.fromkeys(["erps/a/y.py", "erps/b/y.py"], ""),
                "erps/a/x.py": "from ..b import y",
                "erps/b/x.py": "from ..a import y",
            },
        ),
        (erp_knowledge, {"runs/a.py": "ours = facts.erp == 'odoo'"}),
        (erp_knowledge, {"runs/a.py": "ours = options.erp in ('sql', 'rest')"}),
        (erp_knowledge, {"runs/a.py": "ours = erp is DEFAULT_ERP"}),
        (erp_knowledge, {"grading/a.py": "METHOD = 'message_post'"}),
        (erp_knowledge, {"runs/a.py": "match kind:\n  case 'sap': pass"}),
        (erp_knowledge, {"grading/a/b.py": "MODELS = ['sale.order']"}),
        (erp_knowledge, {"grading/a.sql": "SELECT id FROM res_partner"}),
        (erp_knowledge, {"runs/odoo_things.py": ""}),
    ],
)
def test_each_rule_finds_a_breach(rule, files, tmp_path):
    for name, text in {"__init__.py": "", **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(rule(tmp_path))


def test_built_in_benchmarks_and_examples_use_the_public_api_alone():
    folders = [asset_dir("benchmarks"), asset_dir("benchmarks").with_name("examples")]
    files = [path for folder in folders for path in folder.rglob("*.py")]
    assert files
    used = {name for file in files for name in imported(ast.parse(file.read_text()), [])}
    public = {f"erp_harness.{name}" for name in erp_harness.__all__}
    assert {name for name in used if name.startswith("erp_harness.")} <= public


def test_every_public_name_can_be_imported():
    assert all(getattr(erp_harness, name).__name__ == name for name in erp_harness.__all__)


def test_help_imports_neither_litellm_nor_docker():
    script = """
import contextlib, sys
from erp_harness.cli.main import main
for arguments in (["--help"], ["run", "--help"]):
    with contextlib.suppress(SystemExit):
        main(arguments)
sys.exit(", ".join({"litellm", "docker", "testcontainers", "mcp"} & sys.modules.keys()) or None)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "--agent-command" in done.stdout
