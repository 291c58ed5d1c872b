"""A solution is added to a problem file, whose other bytes stay as they are."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from erp_harness import main
from erp_harness.authoring.recording.adding import CannotAdd, with_solution
from erp_harness.problems.files import read_problems

STEPS = [{"find": "res.partner", "where": {"name": "Zoë: #1"}, "as": "it"}, {"answer": "1.10\nno"}]
FIRST = {"problem_id": "a", "statement": "Do it.", "solutions": [[{"answer": "x"}]]}
LAYOUTS = [
    "problem_id: a\nstatement: Do it.  # why\nsolutions:\n  - - answer: x  # one\n\n# The end.\n",
    "problem_id: a\nsolutions:\n- - answer: x\nstatement: Do it.",
    "problem_id: a\nsolutions:\n    -\n      - answer: |\n          x\n\nstatement: Do it.\n",
    "- problem_id: z\n  statement: Other.\n# Next\n- problem_id: a\n  statement: Café.\n"
    "  solutions:\n    - [{answer: x},\n       {answer: y}]  # two\n"
    "- {problem_id: y, statement: More.}\n",
    "---\nproblem_id: z\nstatement: Other.\n---\n---\nproblem_id: a\nstatement: Do it.\n"
    "solutions: [[{answer: x}], ]\n",
    "```yaml\nproblem_id: a\nstatement: Do\xa0it.\nsolutions: []\n```\n",
    "problem_id: a\nsolutions:  # none yet\nstatement: Do it.\n",
    "- problem_id: a\n  statement: >\n    Do it.\n",
    "- {problem_id: a, statement: Do it.}",
    "problem_id: a\nstatement: Do it.\nsolutions: &all\n  - - &step {answer: x}\n  - - *step\n",
    json.dumps([{**FIRST, "problem_id": "z"}, FIRST]),
    json.dumps(FIRST, indent=2),
]


def added(path, steps=STEPS):
    before = {problem.problem_id: problem for problem in read_problems(path)}
    path.write_bytes(with_solution(before["a"].origin, steps, "From a trial."))
    after = {problem.problem_id: problem for problem in read_problems(path)}
    before["a"].solutions = [*before["a"].solutions, steps]
    return before, after


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_every_layout_gains_the_solution_and_loses_nothing(layout, newline, encoding, tmp_path):
    old, path = layout.replace("\n", newline), tmp_path / "problems.yaml"
    path.write_bytes(old.encode(encoding))
    expected, found = added(path)
    assert found == expected
    # A file of ASCII alone is read as UTF-8.
    new = path.read_bytes().decode("utf-8" if old.isascii() and encoding == "cp1252" else encoding)
    same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    assert new.endswith(old[same:])
    assert "\n" not in old or new.count("\n") == new.count(newline)


@given(
    st.text(
        st.characters(categories=["L", "N", "P", "Sm"], max_codepoint=0x17F)
        | st.sampled_from(" \n")
    )
)
def test_an_agents_text_stays_text(tmp_path, text):
    (path := tmp_path / "problems.yaml").write_text(LAYOUTS[0])
    expected, found = added(path, [{"answer": text}, {"say": text}])
    assert found == expected


def test_solutions_that_another_problem_shares_are_left_alone(tmp_path):
    (path := tmp_path / "problems.yaml").write_text(
        "- {problem_id: a, statement: A., solutions: &both [[{answer: x}]]}\n"
        "- {problem_id: b, statement: B., solutions: *both}\n"
    )
    with pytest.raises(CannotAdd, match="anchor"):
        added(path)


def test_for_a_trial_in_memory_accept_prints_the_steps(workplace, capsys):
    main(
        [
            "run",
            "support.shop:Shop",
            "--agent",
            "support.shop:uneven",
            "--num-trials",
            "2",
            "--out",
            "run",
        ]
    )
    assert main(["accept", "run/trials/confirm_2/1"]) == 2
    steps = YAML(typ="safe").load(capsys.readouterr().err.partition("solutions:\n")[2])
    assert [step["args"][1] for step in steps[0]] == [
        {"name": "overwritten"},
        {"state": "confirmed"},
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "checks: [{said: a}, {said: b}]\nsolutions: [[{answer: x}]]\n",
        "solutions:\n- - answer: x\nchecks:\n- said: a\n- said: b",
        "checks:\n  - {said: a}\n  - said: |\n      b\nstatement: c\n",
    ],
)
def test_a_check_is_replaced_in_any_layout(tmp_path, text, newline):
    file, wider = tmp_path / "one.yaml", {"exact": True, "any_of": [{"said": "b"}, {"said": "c"}]}
    file.write_bytes(text.replace("\n", newline).encode())
    file.write_bytes(
        with_solution(read_problems(file)[0].origin, [{"answer": "y"}], "", {1: wider})
    )
    (problem,) = read_problems(file)
    assert (problem.checks, problem.solutions[-1]) == ([{"said": "a"}, wider], [{"answer": "y"}])
