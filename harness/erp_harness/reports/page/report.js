// Text reaches the page only through text nodes and attributes, never as HTML.
const PAGE = 100;
const LONG = 30; // Lists of checks or steps past this length are folded.
const MARKS = { pass: "✓", doubt: "≈", fail: "✕", damage: "!", error: "?" };
const VERBS = { insert: "created", update: "changed", delete: "deleted" };
const [filters, more, dialog] = ["filters", "more", "trial"].map((id) => document.getElementById(id));
const grid = document.querySelector("#grid tbody");

function el(spec, ...children) {
  const [name, ...classes] = spec.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes.filter(Boolean));
  node.append(...present(children));
  return node;
}
const present = (children) => children.flat(2).filter((child) => child);
const set = Object.assign;
const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const button = (spec, label, onclick) => set(el(`button${spec}`, label), { onclick });

// The body is built when it is first opened: one trial can hold thousands of rows.
function fold(spec, summary, body, open) {
  const node = el(`details${spec}`, el("summary", summary));
  const fill = () => node.open && node.children.length === 1 && node.append(el("div.inside", body()));
  set(node, { open: Boolean(open), ontoggle: fill });
  fill();
  return node;
}

// The grid

const problems = new Map();
for (const [id, family, difficulty] of JSON.parse(document.getElementById("problems").textContent)) {
  problems.set(id, { id, family, difficulty, trials: [], pass: 0, fail: 0, error: 0, damage: 0 });
}
for (const node of document.querySelectorAll("script[data-problem]")) {
  const { problem: id, trial: number, outcome, damaged, kind, why, doubt } = node.dataset;
  const problem = problems.get(id);
  const mark = damaged === "1" ? "damage" : outcome === "pass" && doubt ? "doubt" : outcome;
  const words = `${id} ${problem.family} ${why} ${doubt}`.toLowerCase();
  problem.trials.push({ problem, number, outcome, mark, kind, why, doubt, words, node });
  problem[outcome] += 1;
  problem.damage += mark === "damage";
}

let listed = [];
let chosen = new Set();

function matches(trial, { search, show, kind, family, difficulty }) {
  const { problem } = trial;
  const flaky = problem.pass && problem.fail;
  return (
    (!show || show === trial.outcome || show === trial.mark || (show === "doubt" && trial.doubt) || (show === "flaky" && flaky)) &&
    (!kind || kind === trial.kind) &&
    (!family || family === problem.family) &&
    (!difficulty || difficulty === problem.difficulty) &&
    trial.words.includes(search.trim().toLowerCase())
  );
}

function filter() {
  const wanted = Object.fromEntries(new FormData(filters));
  const rate = (problem) => problem.pass / (problem.pass + problem.fail || 1);
  const all = [...problems.values()];
  if (wanted.order) all.sort((a, b) => b.damage - a.damage || rate(a) - rate(b));
  chosen = new Set(all.flatMap((problem) => problem.trials.filter((trial) => matches(trial, wanted))));
  listed = all.filter((problem) => problem.trials.some((trial) => chosen.has(trial)));
  document.getElementById("shown").textContent =
    `${plural(chosen.size, "trial")} of ${plural(listed.length, "problem")}`;
  grid.replaceChildren();
  extend();
}

function extend() {
  grid.append(...listed.slice(grid.rows.length, grid.rows.length + PAGE).map(row));
  more.hidden = grid.rows.length === listed.length;
  more.textContent = `Show more (${plural(listed.length - grid.rows.length, "problem")} left)`;
}

function row(problem) {
  const wrong = problem.trials.filter((trial) => chosen.has(trial) && trial.why);
  const doubted = problem.trials.find((trial) => chosen.has(trial) && trial.doubt);
  const why = (wrong.find((trial) => trial.mark === "damage") ?? wrong[0])?.why ?? doubted?.doubt ?? "";
  return el(
    "tr",
    el("td", problem.id, el("small", present([problem.family, problem.difficulty]).join(" · "))),
    el("td.n", `${problem.pass}/${problem.pass + problem.fail}`),
    el("td", el("div.cells", problem.trials.map(cell))),
    set(el("td.why", why), { title: why }),
  );
}

function cell(trial) {
  const label = `${trial.problem.id}, trial ${trial.number}: ${trial.mark}`;
  const node = button(`.cell.${trial.mark}.${chosen.has(trial) ? "" : "dim"}`, MARKS[trial.mark], () => go(trial));
  return set(node, { ariaLabel: label, title: present([label, trial.why, trial.doubt]).join("\n") });
}

// One trial

let current = null;
const address = (trial) => `#${encodeURIComponent(trial.problem.id)}/${trial.number}`;

function go(trial) {
  if (!trial) return;
  history.replaceState(null, "", address(trial));
  show(trial);
}

function follow() {
  const trial = [...problems.values()].flatMap((p) => p.trials).find((t) => address(t) === location.hash);
  if (trial) show(trial);
}

function neighbour(offset) {
  const order = [...chosen];
  return order[order.indexOf(current) + offset];
}

async function unpack(text) {
  if (text.startsWith("{")) return JSON.parse(text);
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function show(trial) {
  current = trial;
  const detail = await unpack(trial.node.textContent);
  if (current !== trial) return;
  dialog.replaceChildren(header(trial, detail), body(detail));
  if (!dialog.open) dialog.showModal();
  dialog.focus();
  dialog.scrollTop = 0;
}

function header(trial, detail) {
  const step = (label, offset) =>
    set(button("", label, () => go(neighbour(offset))), { disabled: !neighbour(offset) });
  return el(
    "header",
    el(
      "div.line",
      set(el("h2", `${trial.problem.id}, trial ${trial.number}`), { id: "trial-title" }),
      el(`span.tag.${trial.outcome}`, trial.outcome),
      trial.mark === "damage" && el("span.tag.damage", "damage"),
      trial.doubt && el("span.tag.doubt", "doubt"),
      el("nav", step("← Previous", -1), step("Next →", 1), button("", "Close", () => dialog.close())),
    ),
    el("p.quiet", detail.facts.join(" · ")),
    isLong(detail) && el("div.line", sectionLinks(detail)),
  );
}

const isLong = ({ steps, checks, decisions }) => Math.max(steps.length, checks.length + decisions.length) > LONG;

function sectionLinks(detail) {
  const titles = present(["The problem", detail.decisions.length && "Decisions", "Checks", "What the agent did"]);
  const heading = (title) => [...dialog.querySelectorAll("h3")].find((node) => node.textContent === title);
  return titles.map((title) => button(".link", title, () => heading(title)?.scrollIntoView()));
}

function body(detail) {
  const blamed = detail.diagnoses.map((diagnosis) => diagnosis.call);
  const part = (title, ...nodes) => (present(nodes).length ? [el("h3", title), ...present(nodes)] : []);
  const { changes } = detail;
  return el(
    "article",
    detail.error ? el("p.caution", `Not the agent's fault, and in no rate: ${detail.error}`) : detail.diagnoses.map(diagnosis),
    detail.notes.map((note) => el("p.caution", note)),
    detail.remedy && el("p.box.remedy", "If this work is right, make it a further solution: ", el("code", detail.remedy)),
    detail.review && el("p", set(el("a", "See this work beside the solution and the source document"), { href: detail.review })),
    part("The problem", detail.statement && el("p.box.prose", detail.statement)),
    part("Decisions", decisions(detail.decisions)),
    part("Checks", checks(detail.checks)),
    part("What the agent did", detail.steps.length ? steps(detail.steps, blamed) : el("p.quiet", "No call and no message.")),
    part("Emails that it queued", detail.mail.map((item) => email(item, detail.mail.length <= 3))),
    part("Its answer", detail.answer && el("p.box.prose", detail.answer)),
    part("The net effect", changes.total && fold(".check", `${plural(changes.total, "row")} changed`, () => rows(changes, true))),
  );
}

function callLink(number) {
  return button(".link", `→ call ${number}`, () => {
    const node = document.getElementById(`call-${number}`);
    if (!node) return;
    if (node.closest("[hidden]")) showSteps("");
    node.parentElement.closest("details")?.setAttribute("open", "");
    set(node, { open: true }).scrollIntoView();
  });
}

function diagnosis({ title, fault, call, why, by }) {
  const line = el("div.line", el("strong", title), el("span", `at fault: the ${fault}`), call && callLink(call), el("span.tag", by));
  return el("div.box.diagnosis", line, el("p.prose", why));
}

function decisions(all) {
  const marks = { wrong: "fail", omitted: "error", right: "pass" };
  const one = (item) => {
    const summary = [el("span", item.name), item.leave_alone && el("span.tag", "to be left alone"), el("span.line", item.calls.map(callLink))];
    return fold(".check.decision", summary, () => verdict({ ...item, passed: item.outcome === "right" }));
  };
  return Object.entries(marks).map(([outcome, mark]) => {
    const some = all.filter((item) => item.outcome === outcome);
    const summary = [el(`span.cell.${mark}`, outcome === "omitted" ? "–" : MARKS[mark]), `${some.length.toLocaleString("en")} ${outcome}`];
    return some.length && fold(".check", summary, () => some.map(one), outcome !== "right" && some.length <= LONG);
  });
}

function checks(all) {
  const met = all.length > LONG ? all.filter((item) => item.passed && !item.doubt_count && !item.warnings.length) : [];
  const summary = [el("span.cell.pass", MARKS.pass), `${plural(met.length, "check")} passed`];
  return [...all.filter((item) => !met.includes(item)).map(check), met.length && fold(".check", summary, () => met.map(check))];
}

function verdict({ passed, expected, found, findings, warnings, doubts }) {
  const list = (items, spec) => items.length && el(`ul${spec}`, items.map((f) => el("li", f.text, f.calls.map(callLink))));
  return [
    (expected ?? found) !== null && el("div.sides", side("Expected", expected, passed ? null : found), side("Found", found, passed ? null : expected)),
    list(findings, ""),
    list(doubts, ".warn.doubts"),
    list(warnings, ".warn"),
  ];
}

function check(item) {
  const { name, passed, guard, warnings, doubt_count, decides } = item;
  const outcome = passed ? "pass" : "fail";
  const summary = [
    el(`span.cell.${outcome}`, MARKS[outcome]),
    name,
    guard && el("span.tag", "guard"),
    doubt_count && el("span.tag.doubt", plural(doubt_count, "doubt")),
    warnings.length && el("span.tag.error", plural(warnings.length, "warning")),
  ];
  return fold(".check", summary, () => verdict(item), (!passed && !decides) || doubt_count);
}

// Marks the lines that the other side lacks.
function side(title, text, other) {
  const bare = (line) => line.replace(/,$/, "");
  const others = other?.split("\n").map(bare);
  const lines = (text ?? "nothing").split("\n").map((line) => {
    const place = others?.indexOf(bare(line));
    if (place >= 0) others.splice(place, 1);
    return [place === -1 ? el("mark", line) : line, "\n"];
  });
  return el(`div.box.${title.toLowerCase()}`, el("small", title), el("pre", ...lines));
}

// In a long trial, each run of calls that changed nothing is one line, and the list can be filtered.
function steps(all, blamed) {
  if (all.length <= LONG) return all.map((item) => step(item, blamed));
  const wrote = (item) => item.changes?.total > 0;
  const wrong = (item) => Boolean(item.error || item.harm || item.fault) || (item.kind === "call" && blamed.includes(item.number));
  const quiet = (item) => ["call", "thought", "tool"].includes(item.kind) && !wrote(item) && !wrong(item);
  const runs = [];
  for (const item of all) {
    if (quiet(item) && runs.length && quiet(runs.at(-1)[0])) runs.at(-1).push(item);
    else runs.push([item]);
  }
  const shown = (run) => {
    const calls = run.filter((item) => item.kind === "call");
    const nodes = run.map((item) => step(item, blamed));
    nodes[0].classList.add(...present([wrote(run[0]) && "writes", wrong(run[0]) && "errors"]));
    if (calls.length < 2) return nodes;
    const names = [...new Set(calls.map((item) => item.name))].join(", ");
    const summary = el("summary", el("small", `${calls[0].number}–${calls.at(-1).number}`), el("code", el("b", `${calls.length} reads `), names));
    return el("details.call.reads", summary, el("div.inside", nodes));
  };
  const choices = [["", `All ${plural(all.length, "step")}`], ["writes", `Writes (${all.filter(wrote).length})`], ["errors", `Errors and damage (${all.filter(wrong).length})`]];
  const select = el("select", choices.map(([value, label]) => set(el("option", label), { value })));
  set(select, { ariaLabel: "Steps to show", onchange: () => showSteps(select.value) });
  return [el("div.line", select), el("div.steps", runs.map(shown))];
}

function showSteps(kind) {
  dialog.querySelector("select").value = kind;
  for (const node of dialog.querySelector(".steps").children) node.hidden = Boolean(kind) && !node.classList.contains(kind);
}

function step(item, blamed) {
  if (item.kind === "call") return call(item, blamed.includes(item.number));
  const who = { user: "User", agent: "Agent", thought: "The model, to itself", tool: "A tool that made no call", wait: "The agent waits", schedule: "Schedule" };
  return el(`div.box.said.${item.kind}`, el("small", who[item.kind]), item.request && el("pre", item.request), el("p.prose", item.text));
}

function call(item, blamed) {
  const summary = [
    el("small", `${item.number}`),
    item.click && el("b", item.click[0].toUpperCase() + item.click.slice(1)),
    el("code", el("b", item.name), `(${item.arguments.slice(0, 200)})`),
    item.actor && el("span.tag", `by the ${item.actor}`),
    item.fault && el("span.tag.error", `injected: ${item.fault}`),
    item.error && el("span.tag.error", "refused"),
    item.harm && el("span.tag.damage", item.harm),
    item.changes.total && el("span.tag", plural(item.changes.total, "row")),
  ];
  const box = (title, text) => text && el("div.box", el("small", title), el("pre", text));
  const inside = () => [
    box("Arguments", item.arguments),
    box("Error", item.error),
    box("Jobs that it queued", item.jobs),
    box(item.ms ? `Reply, after ${item.ms} ms` : "Reply", item.reply),
    rows(item.changes, false),
  ];
  const node = fold(`.call.${item.harm ? "harmful" : ""}.${blamed ? "blamed" : ""}`, summary, inside, blamed || item.harm);
  return set(node, { id: `call-${item.number}` });
}

function email({ to, subject, body, attachments, calls, harm }, open) {
  const summary = [
    el("strong", subject),
    el("span.quiet", `to ${to}`),
    attachments.length && el("span.tag", plural(attachments.length, "file")),
    harm && el("span.tag.damage", harm),
  ];
  const inside = () => [
    el("p.box.prose", body || "No text."),
    attachments.length && el("ul", attachments.map((line) => el("li", line))),
    el("div.line", calls.map(callLink)),
  ];
  return fold(`.call.mail.${harm ? "harmful" : ""}`, summary, inside, open || harm);
}

function rows({ total, rows: shown }, withCalls) {
  const rest = total - shown.length;
  return [
    ...shown.map((item, position) => change(item, withCalls, position < 5)),
    rest && el("p.quiet", `… and ${plural(rest, "more row")}, which the trial's folder lists.`),
  ];
}

function change({ title, place, op, harm, calls, cells }, withCalls, early) {
  const summary = [
    el("strong", title),
    el("span", VERBS[op]),
    harm && el("span.tag.damage", harm),
    el("small", place),
    ...(withCalls ? calls.map(callLink) : []),
  ];
  const sides = { insert: [0, 2], update: [0, 1, 2], delete: [0, 1] }[op];
  const line = (tag, values) => el("tr", sides.map((side) => el(`${tag}.${side === 1 ? "quiet" : ""}`, values[side])));
  const table = () =>
    el(
      "table",
      el("thead", line("th", ["Column", "Before", "After"])),
      el("tbody", cells.map((values) => line("td", values))),
    );
  return fold(`.change.${harm ? "harmful" : ""}`, summary, table, op === "insert" ? harm && cells.length < 12 : harm || early);
}

// Wiring

set(filters, { oninput: filter, onreset: () => setTimeout(filter), onsubmit: (event) => event.preventDefault() });
more.onclick = extend;
for (const link of document.querySelectorAll("[data-filter]")) {
  link.onclick = () => {
    filters.reset();
    filters.elements[link.dataset.filter].value = link.dataset.value;
    document.getElementById("trials").scrollIntoView();
  };
}
set(dialog, {
  tabIndex: -1,
  onclick: (event) => {
    if (event.target === dialog) dialog.close();
  },
  onclose: () => dialog.open || history.replaceState(null, "", location.pathname),
  onkeydown: (event) => {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (offset && event.target.tagName !== "SELECT" && !event.altKey && !event.metaKey) go(neighbour(offset));
  },
});
addEventListener("hashchange", follow);
filter();
follow();
