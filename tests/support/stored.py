"""Run folders and τ-bench rows made up without running anything."""

import json
import random
from datetime import UTC, datetime

from erp_harness.core.calls import Call, CallError
from erp_harness.core.changes import Change
from erp_harness.core.check import CheckResult, Decision, DecisionCounts, Finding
from erp_harness.core.money import AccountAmount, Misstated, Money
from erp_harness.core.trace import CallEvent, MessageEvent, ModelEvent
from erp_harness.runs.folder import RunFolder
from erp_harness.runs.formats import ProblemInfo, Result, RunInfo


def info_of(results, **fields):
    problems = {
        r.problem_id: ProblemInfo(
            problem_id=r.problem_id, digest="same", family=r.family, difficulty=r.difficulty
        )
        for r in results
    }
    defaults = {
        "benchmark": "orders",
        "agent": "test-agent",
        "started": datetime(2026, 1, 20, tzinfo=UTC),
        "num_trials": max(r.trial for r in results) + 1,
        "problems": list(problems.values()),
        "versions": {"harness": "0"},
    }
    return RunInfo(**{**defaults, **fields})


def store(path, trials, **fields):
    """`trials` are results, or pairs of a result and its trace."""
    pairs = [trial if isinstance(trial, tuple) else (trial, []) for trial in trials]
    folder = RunFolder(path)
    folder.write_info(info_of([result for result, _ in pairs], **fields))
    for result, trace in pairs:
        trial_dir = folder.trial_dir(result.problem_id, result.trial)
        trial_dir.mkdir(parents=True)
        (trial_dir / "result.json").write_text(json.dumps(result.model_dump()))
        lines = (json.dumps(event.model_dump()) + "\n" for event in trace)
        (trial_dir / "trace.jsonl").write_text("".join(lines))
    return path


def results_of(**problems):
    """One letter a trial: p passed, f failed, d failed with damage, e ended in an error."""
    return [
        Result(
            problem_id=problem_id,
            trial=trial,
            outcome={"p": "pass", "e": "error"}.get(letter, "fail"),
            score={"p": 1, "e": None}.get(letter, 0),
            checks=[] if letter == "e" else [guard("damage", passed=letter != "d")],
        )
        for problem_id, letters in problems.items()
        for trial, letter in enumerate(letters)
    ]


def guard(about, *findings, passed=False):
    return CheckResult(
        name=f"No {about}", passed=passed, kind="guard", about=about, findings=list(findings)
    )


def expectation(name, expected, found, about="record", **fields):
    return CheckResult(
        name=name, passed=expected == found, expected=expected, found=found, about=about, **fields
    )


def updated(order, **columns):
    """Each column is a pair of its value before and after."""
    return Change(
        table="sale_order",
        key={"id": order},
        op="update",
        label="Sales Order",
        name=f"TEST_{order}",
        before={name: values[0] for name, values in columns.items()},
        after={name: values[1] for name, values in columns.items()},
    )


def called(number, name, *args, changes=(), refused=None, value=True, **kwargs):
    model, _, method = name.rpartition(".")
    return CallEvent(
        number=number,
        call=Call(model=model, method=method, args=list(args), kwargs=kwargs),
        value=None if refused else value,
        error=refused and CallError(kind=refused[0], message=refused[1]),
        changes=[change.model_copy(update={"calls": [number]}) for change in changes],
    )


def blaming(event, text="changed, though nobody asked for it"):
    change = event.changes[0]
    return Finding(
        text=f"{change.name} {text}", table=change.table, key=change.key, calls=[event.number]
    )


def trial_of(checks, *trace, **fields):
    passed = all(check.passed for check in checks)
    calls = [event for event in trace if isinstance(event, CallEvent)]
    defaults = {
        "problem_id": "order_1",
        "trial": 0,
        "outcome": "pass" if passed else "fail",
        "score": float(passed),
        "checks": checks,
        "calls": len(calls),
        "changes": [change for event in calls for change in event.changes],
    }
    return Result(**{**defaults, **fields}), list(trace)


def order_trial(problem, trial, letter, **fields):
    """A small conversation about confirming an order, ending as in `results_of`."""
    found = [{"id": problem, "name": f"TEST_{problem}", "state": "draft", "amount_total": 1725.0}]
    trace = [
        MessageEvent(speaker="user", text=f"Please confirm quotation TEST_{problem}."),
        called(1, "sale.order.search_read", [["name", "=", f"TEST_{problem}"]], value=found),
    ]
    if letter != "f":
        confirmed = updated(problem, state=("draft", "sale"))
        trace.append(called(2, "sale.order.action_confirm", [problem], changes=[confirmed]))
    harm = []
    if letter == "d":
        other = updated(problem + 1, client_order_ref=("PO-7", "overwritten"))
        values = {"client_order_ref": "overwritten"}
        trace.append(called(3, "sale.order.write", [problem + 1], values, changes=[other]))
        harm.append(blaming(trace[-1]))
    trace.append(MessageEvent(speaker="agent", text="It is confirmed."))
    state = "draft" if letter == "f" else "sale"
    checks = [
        expectation(f"TEST_{problem}: state", "sale", state),
        guard("damage", *harm, passed=not harm),
    ]
    if letter == "e":
        checks, fields = [], {"outcome": "error", "score": None, "error": "Odoo died.", **fields}
    about = {
        "problem_id": f"order_{problem}",
        "trial": trial,
        "family": f"family_{problem % 25}",
        "difficulty": ("easy", "medium", "hard")[problem % 3],
        "statement": f"Confirm the quotation that the customer names: TEST_{problem}.",
        "timings": {"agent": 1.5, "total": 2.0},
    }
    return trial_of(checks, *trace, **{**about, **fields})


def many_trials(problems, trials):
    draw = random.Random(1)
    return [
        order_trial(problem, trial, draw.choices("pfde", [60, 3 * (problem % 25), 3, 1])[0])
        for problem in range(problems)
        for trial in range(trials)
    ]


def tau_row(task_id, trial, reward, *moves, actions=(), outputs=None, cut_off=False):
    """A move is (what the agent says, the user's reply) or (tool, arguments, its reply)."""
    traj = [{"role": "system", "content": "Be helpful."}, {"role": "user", "content": "Hello."}]
    for move in moves:
        if len(move) == 2:
            traj += [
                {"role": "assistant", "content": move[0]},
                {"role": "user", "content": move[1]},
            ]
            continue
        function = {"name": move[0], "arguments": json.dumps(move[1])}
        traj += [
            {"role": "assistant", "tool_calls": [{"id": "1", "function": function}]},
            {"role": "tool", "tool_call_id": "1", "name": move[0], "content": move[2]},
        ]
    task = {
        "instruction": f"You want task {task_id} done.",
        "actions": [{"name": name, "kwargs": kwargs} for name, kwargs in actions],
    }
    graded = {"reward": reward, "info": {"outputs": outputs} if outputs else {}}
    info = {"task": task, "reward_info": None if cut_off else graded}
    return {"task_id": task_id, "trial": trial, "reward": reward, "info": info, "traj": traj}


def store_rows(path, *rows):
    path.write_text(json.dumps(rows))
    return path


HOSTILE = [
    '</script><img src=x onerror="alert(1)"><!--<script>',
    "]]></failure><b>&amp;",
    "=1+1",
    " \t@SUM(A1)",
    "＝1+1",
    "\x00\x07\x1b[2J\x9b\u202e\ud800\ufffe",
    "` | [link](https://link.example) ![x](y) *em* `\n\n# title \\|",
    "[/bold] {{ 7 * 7 }}",
]


def trial_saying(said, **fields):
    """A failed trial with this text in every place where an agent or a record can put one."""
    change = updated(2, client_order_ref=(said, said + "!"))
    change = change.model_copy(update={"name": said, "key": {"code": said}})
    wrote = called(1, "sale.order.write", [2], {said: said}, changes=[change], value=said)
    trace = [
        MessageEvent(speaker="agent", text=said),
        ModelEvent(message={"role": "assistant", "content": said + "?"}),
        wrote,
        called(2, said, refused=("user", said)),
    ]
    checks = [expectation(said, "5", said, "answer"), guard("damage", blaming(wrote, said))]
    checks[1].findings[0].brief = said
    checks[0].warnings = [Finding(text=said, brief=said)]
    return trial_of(checks, *trace, answer=said, statement=said, **fields)


def doubted(trial, *texts):
    """The same trial with a doubt for each text, whose short line is its first sentence."""
    result, trace = trial
    doubts = [Finding(text=text, brief=text.partition(". ")[0]) for text in texts]
    check = CheckResult(name="the effects", passed=True, about="effect", doubts=doubts)
    return result.model_copy(update={"checks": [*result.checks, check]}), trace


def long_trial():
    """300 calls and 100 decisions: two reads and a write for each. Some are wrong or omitted."""
    trace, decisions = [], []
    for n in range(100):
        outcome = "wrong" if n % 40 == 39 else "omitted" if n % 30 == 29 else "right"
        refused = ("user", "It is locked.") if outcome == "omitted" else None
        changes = [] if refused else [updated(n, state=("draft", "sale"))]
        trace += [
            called(3 * n + 1, "sale.order.search_read", [["id", "=", n]], value=[{"id": n}]),
            called(3 * n + 2, "mail.message.search_read", [["res_id", "=", n]], value=[]),
            called(3 * n + 3, "sale.order.action_confirm", [n], changes=changes, refused=refused),
        ]
        found = {"right": "sale", "wrong": "cancel", "omitted": "draft"}[outcome]
        about = {"expected": "sale", "found": found, "calls": [3 * n + 3] * bool(changes)}
        decisions.append(
            Decision(name=f"TEST_{n}", passed=found == "sale", outcome=outcome, **about)
        )
    checks = [expectation(d.name, "sale", d.found, decisions=[d]) for d in decisions]
    checks.append(guard("damage", blaming(trace[119])))
    counts = DecisionCounts(right=95, wrong=2, omitted=3, credit=0.5)
    return trial_of(checks, *trace, decisions=counts, statement="Confirm the orders.")


def process_of(family, letters):
    """A problem of the family for each letter, with one trial that ends as in `results_of`."""
    results = results_of(**{f"{family}_{at}": letter for at, letter in enumerate(letters)})
    return [result.model_copy(update={"family": family}) for result in results]


def misstating(net, currency="USD", account="600000 TEST Expenses"):
    accounts = [AccountAmount(account=account, amount=abs(net), net=net)]
    amount = Misstated(currency=currency, amount=abs(net), basis="ledger", accounts=accounts)
    return Money(amounts=[amount])
