import { countFaults } from "../../../domain/count-faults.js";
import type { VersionDiff } from "../../../service/diff-versions.js";
import type { ProblemView, ReportView } from "../../../service/show-problem.js";
import { caughtFigure, figures, keptFigure, testsFigure } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { flagNotices, OUTCOMES, outcomeBadge } from "../../views/outcomes.js";
import { empty, heading, hint, notice } from "../../views/parts.js";
import { count } from "../../views/text.js";
import { currentQuery, datasetPath, goTo, link, problemPath } from "../address.js";
import { get } from "../api.js";
import { evolveButton } from "../dataset/evolve-dialog.js";
import { rightKept, wrongCaught } from "../dataset/summary-columns.js";
import { select } from "../forms.js";
import type { Page } from "../page.js";
import { searchPanel, statementPanel } from "../problem/definition.js";
import { disputeList } from "../problem/disputes.js";
import { faultList, faultName } from "../problem/faults.js";
import { killMatrix } from "../problem/kill-matrix.js";
import { matrixRows } from "../problem/matrix-layout.js";
import { pasteBox } from "../problem/paste-box.js";
import { rolloutsPanel } from "../problem/rollouts.js";
import { testList } from "../problem/tests.js";
import { versionChoices, versionsPanel } from "../problem/versions.js";
import { type Tab, tabs } from "../tabs.js";

function problemFigures({ summary, version, tests, versions }: ProblemView, evolved?: ReportView): Child {
  const faults = evolved?.report.faults ?? [];
  const caught = {
    before: countFaults(faults.filter(({ caught_in }) => caught_in === 0)),
    after: countFaults(faults.filter(({ killed_by }) => killed_by.length > 0)),
    total: countFaults(faults),
    inSample: true,
  };
  const wrong = faults.filter(({ origin }) => origin === "wrong");
  const ofThePool = summary.in_sample && countFaults(wrong) === summary.wrong;
  const wrongBefore = ofThePool ? countFaults(wrong.filter(({ caught_in }) => caught_in === 0)) : undefined;
  const base = versions.find((other) => other.version === evolved?.base && other.version !== version);
  const clusters = new Set(tests.flatMap(({ cluster }) => cluster ?? [])).size;
  const notes = [
    base ? `version ${base.version} → ${version}` : `version ${version}`,
    clusters > 0 && count(clusters, "cluster"),
  ];
  return figures(
    caughtFigure("Faults caught", caught, ", mutants included"),
    // The stored figures are those of the latest version.
    version === summary.latest && [
      caughtFigure("Wrong solutions caught", { ...wrongCaught(summary), before: wrongBefore }),
      keptFigure(rightKept(summary)),
    ],
    testsFigure(base?.tests ?? tests.length, tests.length, notes.filter(Boolean).join(", ")),
  );
}

async function matrixPanel(problem: ProblemView, evolved?: ReportView): Promise<Child> {
  const { dataset, id, version, summary } = problem;
  if (evolved && evolved.report.faults.length > 0) {
    const range = { from: evolved.version, to: version };
    const since =
      range.from === range.to ? undefined : await get<VersionDiff>(`${problemPath(dataset, id)}/diff`, range);
    return killMatrix(problem, evolved.report, since?.added.map((test) => test.id) ?? []);
  }
  const latest = h("a", { href: link(problemPath(dataset, id)) }, "See the latest version");
  const next = evolved
    ? "Evolve had no faulty solution to run. Settle any flag above, or import wrong solutions, and evolve again."
    : version < summary.latest
      ? ["Evolve did not make this version. ", latest]
      : "Press Evolve to search for faults and for the tests that catch them.";
  return h("div.card", empty("No kill matrix", h("p", next)));
}

function reportTabs(problem: ProblemView, evolved: ReportView): Tab[] {
  const { references, disputes } = evolved.report;
  const faults = matrixRows(evolved.report).flatMap(({ fault }) => fault ?? []);
  const listed = (key: string, name: string, survives: boolean, meaning: string, none: string): Tab => {
    const shown = faults.filter(({ killed_by }) => (killed_by.length === 0) === survives);
    const list = (): Child =>
      shown.length > 0 ? [hint(meaning), faultList(shown, references)] : empty(`No ${name.toLowerCase()}`, none);
    return { key, name, count: shown.length, content: () => h("div.card", list()) };
  };
  return [
    listed(
      "faults",
      "Faults",
      false,
      "Each is shown against the reference. The newly caught come first.",
      "Import wrong solutions, and evolve again.",
    ),
    listed(
      "survivors",
      "Survivors",
      true,
      "No test catches these. Many are right programs in disguise. For one that is wrong, evolve with more rounds or a model.",
      "The suite catches every known fault. An audit tells how it does on unseen ones.",
    ),
    {
      key: "disputes",
      name: "Disputes",
      count: disputes.length,
      content: () => disputeList(disputes, [...problem.solutions, ...references, ...faults]),
    },
    { key: "search", name: "Input model", content: () => searchPanel(evolved) },
  ];
}

function problemTabs(problem: ProblemView, evolved?: ReportView): Child {
  const { dataset, id, version, tests, versions, summary } = problem;
  const killsOf = (at: number): string[] =>
    evolved?.report.faults.filter(({ killed_by }) => killed_by.includes(at)).map(faultName) ?? [];
  const suites = [...new Set([Math.min(summary.imported, version), version])];
  const targets = suites.map((suite) => ({ problem: `${dataset}:${id}`, suite }));
  return tabs("Problem", [
    { key: "matrix", name: "Kill matrix", content: () => matrixPanel(problem, evolved) },
    { key: "tests", name: "Tests", count: tests.length, content: () => testList(problem, killsOf) },
    ...(evolved ? reportTabs(problem, evolved) : []),
    { key: "versions", name: "Versions", count: versions.length, content: () => versionsPanel(problem) },
    { key: "statement", name: "Statement", content: () => statementPanel(problem) },
    { key: "rollouts", name: "Rollouts", content: () => rolloutsPanel(problem) },
    { key: "try", name: "Try a solution", content: () => pasteBox({ targets: () => targets }) },
  ]);
}

export async function problemPage(_signal: AbortSignal, dataset: string, id: string): Promise<Page> {
  const address = problemPath(dataset, id);
  const problem = await get<ProblemView>(address, { suite: currentQuery().suite });
  const { version, summary } = problem;
  // By number, so that a version published meanwhile cannot put the kills in the wrong columns.
  const reply = await get<ReportView | { report: null }>(`${address}/report`, { suite: version });
  const evolved = reply.report ? reply : undefined;
  const outcome = version === summary.latest ? summary.outcome : evolved?.report.outcome;
  const onchange = (event: Event): void =>
    goTo(link(address, { ...currentQuery(), suite: (event.target as HTMLSelectElement).value }));
  const versions = select({ "aria-label": "Version", onchange }, versionChoices(problem), `${version}`);
  return {
    title: `${id} · ${dataset}`,
    trail: [
      ["Datasets", link("/")],
      [dataset, link(datasetPath(dataset))],
    ],
    body: [
      heading(
        [id, outcome !== undefined && outcomeBadge(outcome), outcome && h("span.hint", OUTCOMES[outcome].meaning)],
        h("span.clip", summary.title),
        [versions, evolveButton([dataset], id)],
      ),
      version < summary.latest &&
        notice(
          "info",
          `This is version ${version}.`,
          `Grading uses version ${summary.latest} unless it is told otherwise.`,
        ),
      flagNotices(evolved?.report.flags ?? []),
      problemFigures(problem, evolved),
      problemTabs(problem, evolved),
    ],
  };
}
