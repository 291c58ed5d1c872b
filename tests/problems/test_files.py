"""Problem files as people write and save them, and the benchmarks that they make up."""

import io
import json
from dataclasses import dataclass, fields, replace
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from erp_harness.authoring import json_schemas
from erp_harness.core.assets import asset_dir
from erp_harness.core.errors import BadInput
from erp_harness.core.settings.selection import SelectionOptions
from erp_harness.erps.odoo.erp import ODOO
from erp_harness.erps.odoo.problems.fixture import load_fixture
from erp_harness.problems.digest import problem_digest
from erp_harness.problems.documents import documents
from erp_harness.problems.files import ProblemFile
from erp_harness.problems.loading import find_benchmark
from erp_harness.problems.problem import ERPProblem, Problem
from erp_harness.problems.yaml_file import read_yaml
from erp_harness.runs.selection import select_problems
from support.commands import erp_harness
from support.problems import sound_problems

GOOD = """\
statement: |
  Call Lindenhof Büro.
  Then stop.
answer: 1500.00
setup:
  - create: res.partner
    values: {name: no, zip: 0123, phone: +15550100, ref: 12:30, comment: 2026-01-05, color: 3}
"""


@pytest.fixture
def load(tmp_path):
    def problems_of(content):
        file = tmp_path / "case.yaml"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return sound_problems(find_benchmark(str(file))())

    return problems_of


def text_of(pdf):
    return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)


def test_values_stay_as_they_were_typed(load):
    [problem] = load(GOOD)
    assert (problem.problem_id, problem.answer) == ("case", "1500.00")
    assert problem.setup[0]["values"] == {
        "name": "no",
        "zip": "0123",
        "phone": "+15550100",
        "ref": "12:30",
        "comment": "2026-01-05",
        "color": 3,
    }


@pytest.mark.parametrize(
    "saved",
    [
        *(GOOD.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        GOOD.replace("\n", "\r\n"),
        GOOD.replace("\n", "\r"),
        GOOD.replace("ü", "u\u0308"),
        f"\n\n---\n{GOOD}---\n",
        f"{GOOD}checks:\n",
        f"```yaml\n{GOOD}```\n",
        GOOD.replace(" ", "\xa0"),
    ],
    ids=range(11),
)
def test_how_a_file_was_saved_makes_no_difference(load, saved):
    assert load(saved) == load(GOOD)


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no problem"),
        ("just words", "case.yaml:1: this must be a mapping"),
        (GOOD + "anwser: 1", 'case.yaml:8: unknown key "anwser". Did you mean "answer"?'),
        (GOOD + "answer: 1", 'case.yaml:8: "answer" is given twice'),
        (GOOD + "\trole: sales", "case.yaml:8: not YAML"),
        (GOOD + "difficulty: simple", "case.yaml:8: difficulty: Input should be 'easy'"),
        (
            GOOD + "checks:\n- record: $desk\n  hass: {a: 1}",
            ':10: case: unknown key "hass". Did you mean "has"?',
        ),
        (GOOD + "checks:\n- recrod: $desk", 'Did you mean "record"?'),
        (
            GOOD + "checks:\n- gone: $dsek",
            ':9: case: nothing is named "dsek" here. Did you mean "desk"?',
        ),
        (
            GOOD + "checks:\n- any_of:\n  - gone: $desk\n    or_archive: true",
            ':11: case: unknown key "or_archive". Did you mean "or_archived"?',
        ),
        (GOOD + "checks:\n- {answer: 1,500}", ':9: "500" has no value'),
        (GOOD + "answer_discussion: See invoice #INV-7 of May", '"#INV-7" would be dropped'),
        (GOOD + "today: 04/03/2026", "write the day as 2026-03-04"),
        (GOOD + "user: {opening: Hi, fact: {}}", 'Did you mean "facts"?'),
        (GOOD + "faults: [{kind: delay, second: 1}]", 'Did you mean "seconds"?'),
        (GOOD + "solutions:\n- answer: 1", "a list of solutions"),
        (GOOD + "solutions:\n- - delete: $desk", "knows only what the agent is told"),
        (GOOD + "problem_id: ../up", "an id names a folder"),
        (GOOD + "problem_id: NUL", "an id names a folder"),
        (f"{GOOD}problem_id: a\n---\n{GOOD}problem_id: A", ":17: A: another problem has this id"),
        (GOOD + "documents: {../a.txt: x}", "within the agent's folder"),
        (GOOD + "documents: {answer.txt: x}", "Choose another"),
        (GOOD + "documents: {a.txt: {file: ../secret}}", "is outside"),
        (GOOD + "documents: {a.pdf: 請求書}", "cannot show"),
        (GOOD + "initial_state: {state: draft}", 'needs "entity_type"'),
        (GOOD + "role: !!python/name:os.getcwd ''", "is not supported"),
        (GOOD.encode("utf-16-le"), "Save it as UTF-8"),
        ("[" * 500, "nested more than"),
        (BOMB, "unfolds to over"),
        (f"a: &a {'w' * 200_000}\nb: [{'*a, ' * 200}text]", "20,000,000 characters"),
        (f"a: &a [{'1,' * 1000}]\nb: {{{''.join(f'k{n}: *a, ' for n in range(600))}}}", ":2: the"),
        (f"a: &a {'[' * 30}{']' * 30}\nb: {'[' * 30}*a{']' * 30}", "nested more than"),
        ("#" * 2_000_001, "is larger than"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_wrong_file_is_refused_with_its_line_and_the_next_step(load, content, message):
    with pytest.raises(BadInput) as refusal:
        load(content)
    assert message in str(refusal.value)


_KEYS = st.sampled_from(
    [
        *ProblemFile.model_fields,
        *["create", "find", "each", "as", "values", "record", "has", "any_of", "file", "allow"],
    ]
)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 9) | st.sampled_from(["a", "$desk", "${x}"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=200)
@given(
    st.dictionaries(_KEYS, _VALUES, max_size=2).map(json.dumps) | st.text(":-[]{}&*!|'\"\n a,?%")
)
def test_any_file_gives_problems_or_a_message(load, content):
    try:
        assert load(content.replace('{"', '{"statement": "Go.", "', 1))
    except BadInput as error:
        assert "case.yaml" in str(error)


def test_a_problem_file_has_the_fields_of_a_problem():
    assert set(ProblemFile.model_fields) - {"schema_"} == {
        field.name for field in fields(ERPProblem)
    } - {"origin"}


def test_a_folder_shares_its_settings_fixture_and_documents(tmp_path):
    (tmp_path / "benchmark.yaml").write_text("version: 1.10\nrole: auditor\nfixture: ours.yaml")
    (tmp_path / "ours.yaml").write_text(
        "extends: default\nroles: {auditor: [account.group_account_readonly]}\n"
        "steps: [{create: res.partner, values: {parent_id: $quarry}, as: barista}]"
    )
    (tmp_path / "sales").mkdir()
    (tmp_path / "sales" / "scan.bin").write_bytes(b"\xff\x00")
    (tmp_path / "sales" / "one.yml").write_text(
        "statement: Go.\nchecks: [gone: $barista]\ndocuments: {scan.png: {file: scan.bin}}"
    )
    for target in (tmp_path, tmp_path / "sales" / "one.yml"):
        benchmark = find_benchmark(str(target))()
        [problem] = sound_problems(benchmark)
        assert (benchmark.version, benchmark.role) == ("1.10", "auditor")
        assert documents(problem) == {"scan.png": b"\xff\x00"}
    fixture = load_fixture(benchmark.fixture)
    assert {"auditor", "clerk"} <= fixture.roles.keys()
    assert fixture.digest != load_fixture("default").digest


@pytest.mark.parametrize(
    ("settings", "is_own"), [("", True), ("role: sales", True), ("fixture: default", False)]
)
def test_a_folders_own_fixture_is_used_unless_another_is_named(tmp_path, settings, is_own):
    (tmp_path / "fixture").mkdir()
    (tmp_path / "fixture" / "fixture.yaml").write_text("{extends: default, noise: [our.log]}")
    (tmp_path / "one.yaml").write_text(GOOD)
    if settings:
        (tmp_path / "benchmark.yaml").write_text(settings)
    for target in (tmp_path, tmp_path / "one.yaml"):
        assert load_fixture(find_benchmark(str(target)).fixture).noise == ("our.log",) * is_own


def test_a_python_benchmark_is_found_by_folder_file_or_class(tmp_path):
    (tmp_path / "words.py").write_text("GO = 'Go.'")
    (tmp_path / "benchmark.py").write_text(
        "from erp_harness import BaseBenchmark, Problem\nfrom .words import GO\n"
        "class Mine(BaseBenchmark):\n"
        "    def __init__(self):\n        self._problems = [Problem(statement=GO)]\n"
    )
    file = tmp_path / "benchmark.py"
    for target in (tmp_path, file, f"{file}:Mine"):
        assert sound_problems(find_benchmark(str(target))()) == [Problem("problem_001", "Go.")]
    with pytest.raises(BadInput, match='Did you mean "Mine"'):
        find_benchmark(f"{file}:Mines")
    with pytest.raises(BadInput, match='Did you mean "guide"'):
        find_benchmark("giude")
    (tmp_path / "broken.py").write_text("\n1 / 0")
    with pytest.raises(BadInput, match=r"ZeroDivisionError.*broken\.py:2"):
        find_benchmark(str(tmp_path / "broken.py"))


def test_a_sample_depends_on_the_seed_alone():
    def sample(seed):
        options = SelectionOptions(seed=seed, subset_size=4)
        return [p.problem_id for p in select_problems(find_benchmark("guide")().problems, options)]

    assert len(sample(1)) == 4
    assert sample(1) == sample(1) != sample(2)


def test_text_becomes_a_real_pdf_and_stays_text():
    bill = "# Bill <b>7</b>\n| Item | Price |\n|---|---|\n| Nuts & bolts | 5 € |\n" + "more\n" * 90
    problem = Problem(
        "p", "Raise the limit.", documents={"bill.pdf": bill}, needs_approval_doc=True
    )
    files = documents(problem)
    assert files == documents(problem)
    assert all(part in text_of(files["bill.pdf"]) for part in ("<b>7</b>", "Nuts & bolts", "5 €"))
    assert text_of(files["bill.pdf"]).count("more") == 90
    assert "Raise the limit." in text_of(files["approval.pdf"])


@dataclass
class Limit:
    most: int

    def judge(self, before, after, evidence): ...


def test_a_digest_follows_what_can_affect_a_verdict():
    problem = Problem("p", "Go.", checks=[Limit(1)])
    same = replace(problem, family="other", checks=(Limit(1),))
    others = [
        replace(problem, **change)
        for change in ({"checks": [Limit(2)]}, {"answer": "0"}, {"documents": {"a": b"1"}})
    ]
    assert problem_digest(same) == problem_digest(problem)
    assert len({problem_digest(each) for each in (problem, *others)}) == 4


@pytest.mark.parametrize("kind", ["problem", "benchmark", "fixture"])
def test_the_published_schema_is_current(kind):
    published = Path(__file__).parents[2] / "schemas" / f"{kind}.schema.json"
    assert published.read_text() == json_schemas.schema_text(kind, ODOO), "Run `make docs`."


def test_the_schema_takes_our_files_and_refuses_a_misspelt_step():
    starter = ODOO.server.starter
    files = [*(asset_dir("benchmarks") / "guide").glob("*.yaml"), *starter.glob("*.yaml")]
    for file in (*files, asset_dir("erp_fixtures") / "default" / "fixture.yaml"):
        kind = file.stem if file.stem in ("benchmark", "fixture") else "problem"
        validator = jsonschema.Draft202012Validator(
            json.loads(json_schemas.schema_text(kind, ODOO))
        )
        validator.validate(read_yaml(file)[0].data)
    validator = jsonschema.Draft202012Validator(
        json.loads(json_schemas.schema_text("problem", ODOO))
    )
    assert not validator.is_valid({"setup": [{"create": "res.partner", "value": {}}]})


def test_init_never_overwrites(tmp_path):
    assert erp_harness("init", "mine", cwd=tmp_path).returncode == 0
    assert len(sound_problems(find_benchmark(str(tmp_path / "mine"))())) == 2
    (tmp_path / "mine" / "benchmark.yaml").write_text("version: 2")
    again = erp_harness("init", "mine", cwd=tmp_path)
    assert (again.returncode, "exists already" in again.stderr) == (2, True)
    assert (tmp_path / "mine" / "benchmark.yaml").read_text() == "version: 2"


def test_the_first_of_several_merged_mappings_wins(tmp_path):
    (tmp_path / "a.yaml").write_text("- &a {x: 1, y: 1}\n- &b {z: 2, y: 2}\n- {<<: [*a, *b], x: 3}")
    [document] = read_yaml(tmp_path / "a.yaml")
    assert list(document.data[2].items()) == [("z", 2), ("y", 1), ("x", 3)]


def test_one_large_document_under_many_names_is_refused(load, tmp_path):
    (tmp_path / "large.txt").write_bytes(b"x" * 1_000_000)
    names = "".join(f"  d{n}.txt: {{file: large.txt}}\n" for n in range(201))
    with pytest.raises(BadInput, match="the documents hold over"):
        load(f"{GOOD}documents:\n{names}")


def test_a_fixture_of_too_many_parts_is_refused(tmp_path):
    (tmp_path / "part.yaml").write_text("[]")
    (tmp_path / "company.yaml").write_text(f"parts: [{'part.yaml, ' * 1001}]")
    with pytest.raises(BadInput, match="over 1,000 parts"):
        load_fixture(str(tmp_path / "company.yaml"))
