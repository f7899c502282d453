import type { VersionDiff } from "../../../service/diff-versions.js";
import type { ProblemView } from "../../../service/show-problem.js";
import type { TestView } from "../../../service/test-view.js";
import { type Child, h } from "../../views/markup.js";
import { badge, card, codeBlock, empty, table } from "../../views/parts.js";
import { count, moment, number, words } from "../../views/text.js";
import { link, problemPath } from "../address.js";
import { get } from "../api.js";
import { build, region } from "../dom.js";
import { field, select } from "../forms.js";
import { paged } from "../paging.js";
import { codeDiff } from "./code-diff.js";
import { testItem } from "./tests.js";

export function versionChoices({ versions }: ProblemView): [string, string][] {
  return versions.map(({ version, origin, tests }) => [
    `${version}`,
    `Version ${version}: ${origin}, ${count(tests, "test")}`,
  ]);
}

function valueText(value: unknown): string {
  if (typeof value === "object" && value !== null && "code" in value) return String(value.code);
  return typeof value === "string" ? value : value === null ? "not set" : JSON.stringify(value, null, 2);
}

function diffView({ added, removed, kept, changed }: VersionDiff): Child {
  const item = (lead: Child) => (test: TestView) => ({ test, lead });
  const tests = [...removed.map(item(badge("− removed", "bad"))), ...added.map(item(badge("+ added", "good")))];
  return [
    h(
      "p",
      { role: "status" },
      `${count(added.length, "test")} added, ${number(removed.length)} removed, ${number(kept)} kept.`,
    ),
    changed.map(({ field, from, to }) => [
      h("h3", words(field)),
      codeDiff(valueText(from), valueText(to)) ?? codeBlock(valueText(to)),
    ]),
    paged("Changes", tests, (shown) =>
      h(
        "div",
        shown.map(({ test, lead }) => testItem(test, lead)),
      ),
    ),
  ];
}

function comparison(problem: ProblemView): Child {
  const { dataset, id, version, versions, summary } = problem;
  if (versions.length < 2)
    return empty("There is only one version", "Evolve the problem, or disable a test, to make another.");
  const choice = (chosen: number): HTMLSelectElement =>
    build(select({ onchange: () => diff.load(compare) }, versionChoices(problem), `${chosen}`));
  const earlier = versions.map((other) => other.version).filter((other) => other < version);
  const [from, to] =
    earlier.length > 0 ? [choice(Math.max(...earlier)), choice(version)] : [choice(version), choice(summary.latest)];
  const compare = async (): Promise<Child> =>
    diffView(await get<VersionDiff>(`${problemPath(dataset, id)}/diff`, { from: from.value, to: to.value }));
  const diff = region(compare);
  return [h("div.toolbar", field("From", from), field("To", to)), diff.element];
}

export function versionsPanel(problem: ProblemView): Child {
  const address = problemPath(problem.dataset, problem.id);
  const list = table<ProblemView["versions"][number]>(
    "Versions",
    [
      {
        name: "Version",
        cell: ({ version }) => h("a.id", { href: link(address, { suite: version }) }, `Version ${version}`),
      },
      { name: "Tests", numeric: true, cell: ({ tests }) => number(tests) },
      { name: "Made by", cell: ({ origin }) => origin },
      { name: "At", cell: ({ created_at }) => moment(created_at) },
      { name: "Note", cell: ({ note }) => note },
    ],
    problem.versions,
  );
  return [h("div.card", list), card("The difference between two versions", comparison(problem))];
}
