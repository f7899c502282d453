import { countFaults } from "../../../domain/count-faults.js";
import type { ProblemView, ReportView } from "../../../service/show-problem.js";
import { caughtFigure, figures, keptFigure, testsFigure } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { flagNotices, OUTCOMES, outcomeBadge } from "../../views/outcomes.js";
import { empty, heading, hint, notice } from "../../views/parts.js";
import { count } from "../../views/text.js";
import { currentQuery, datasetPath, goTo, link, problemPath } from "../address.js";
import { get } from "../api.js";
import { evolveButton } from "../dataset/evolve-dialog.js";
import { nextInQueue } from "../dataset/review-queue.js";
import { rightKept, wrongCaught } from "../dataset/summary-columns.js";
import { select } from "../forms.js";
import type { Page } from "../page.js";
import { searchPanel, statementPanel } from "../problem/definition.js";
import { disputeList } from "../problem/disputes.js";
import { faultList, faultName } from "../problem/faults.js";
import { helperPanel } from "../problem/helper-programs.js";
import { killMatrix } from "../problem/kill-matrix.js";
import { type Band, matrixRows, withKnownPasses } from "../problem/matrix-layout.js";
import { pasteBox } from "../problem/paste-box.js";
import { rolloutsPanel } from "../problem/rollouts.js";
import { solutionsPanel } from "../problem/solutions.js";
import { specPanel } from "../problem/spec-panel.js";
import { testList } from "../problem/tests.js";
import { versionChoices, versionsPanel } from "../problem/versions.js";
import { type Tab, tabs } from "../tabs.js";

function problemFigures({ summary, version, tests, versions }: ProblemView, evolved?: ReportView): Child {
  const faults = evolved?.report.faults ?? [];
  const caught = {
    before: countFaults(faults.filter(({ caught_in }) => caught_in === 0)),
    after:
      version === summary.latest
        ? summary.faults_caught
        : countFaults(faults.filter(({ killed_by }) => killed_by.length > 0)),
    total: countFaults(faults),
    inSample: true,
  };
  const wrong = faults.filter(({ origin }) => origin === "wrong");
  const ofThePool = summary.in_sample && countFaults(wrong) === summary.wrong;
  const wrongBefore = ofThePool ? countFaults(wrong.filter(({ caught_in }) => caught_in === 0)) : undefined;
  const base = versions.find((other) => other.version === summary.imported && other.version < version);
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

function matrixPanel(problem: ProblemView, evolved?: ReportView): Child {
  const { dataset, id, version, summary } = problem;
  if (evolved && evolved.report.faults.length > 0) return killMatrix(problem, evolved);
  const latest = h("a", { href: link(problemPath(dataset, id)) }, "See the latest version");
  const next = evolved
    ? "Evolve had no faulty solution to run. Settle any flag above, or import wrong solutions, and evolve again."
    : version < summary.latest
      ? ["Evolve did not make this version. ", latest]
      : "Press Evolve to search for faults and for the tests that catch them.";
  return h("div.card", empty("No kill matrix", h("p", next)));
}

function faultTabs(problem: ProblemView, evolved: ReportView): Tab[] {
  const rows = matrixRows(evolved);
  const listed = (key: string, name: string, bands: Band[], meaning: string): Tab[] => {
    const shown = rows.flatMap(({ fault, band }) => (fault && bands.includes(band) ? fault : []));
    const content = (): Child => h("div.card", hint(meaning), faultList(problem, shown, evolved.report.references));
    return shown.length > 0 ? [{ key, name, count: countFaults(shown), content }] : [];
  };
  return [
    listed(
      "faults",
      "Caught",
      ["gained", "known"],
      "Each is shown against the reference. The newly caught come first.",
    ),
    listed(
      "survivors",
      "Survivors",
      ["survivor"],
      "No test catches these. Many are right programs in disguise. For one that is wrong, evolve with more rounds or a model.",
    ),
    listed(
      "undecided",
      "Undecided",
      ["undecided"],
      "These pass every test that they were run on, but were not run on all. Grade one to find out.",
    ),
  ].flat();
}

/** The tabs on which a curator changes the problem, which they can do only to its latest version. */
function curatorTabs(problem: ProblemView, evolved: ReportView | undefined, signal: AbortSignal): Tab[] {
  const { disputes = [], references = [], faults = [] } = evolved?.report ?? {};
  const settlement = { problem, signal };
  const disputed = {
    key: "disputes",
    name: "Disputes",
    count: disputes.length,
    content: () => disputeList(settlement, disputes, [...problem.solutions, ...references, ...faults]),
  };
  return [
    { key: "spec", name: "Input spec", content: () => specPanel(settlement) },
    ...(disputes.length > 0 ? [disputed] : []),
    { key: "checker", name: "Checker, validator", content: () => helperPanel(settlement) },
    { key: "solutions", name: "Solutions", count: problem.solutions.length, content: () => solutionsPanel(settlement) },
  ];
}

function problemTabs(problem: ProblemView, evolved: ReportView | undefined, signal: AbortSignal): Child {
  const { dataset, id, version, tests, versions, summary } = problem;
  const killsOf = (at: number): string[] =>
    evolved?.report.faults.filter(({ killed_by }) => killed_by.includes(at)).map(faultName) ?? [];
  const suites = [...new Set([Math.min(summary.imported, version), version])];
  const targets = suites.map((suite) => ({ problem: `${dataset}:${id}`, suite }));
  return tabs("Problem", [
    { key: "matrix", name: "Kill matrix", content: () => matrixPanel(problem, evolved) },
    { key: "tests", name: "Tests", count: tests.length, content: () => testList(problem, killsOf) },
    ...(evolved ? faultTabs(problem, evolved) : []),
    ...(version === summary.latest ? curatorTabs(problem, evolved, signal) : []),
    ...(evolved ? [{ key: "search", name: "Last evolve", content: () => searchPanel(evolved) }] : []),
    { key: "versions", name: "Versions", count: versions.length, content: () => versionsPanel(problem) },
    { key: "statement", name: "Statement", content: () => statementPanel(problem) },
    { key: "rollouts", name: "Rollouts", content: () => rolloutsPanel(problem, signal) },
    { key: "try", name: "Try a solution", content: () => pasteBox({ targets: () => targets }) },
  ]);
}

export async function problemPage(signal: AbortSignal, dataset: string, id: string): Promise<Page> {
  const address = problemPath(dataset, id);
  const problem = await get<ProblemView>(address, { suite: currentQuery().suite });
  const { version, summary } = problem;
  // By number, so that a version published meanwhile cannot put the kills in the wrong columns.
  const reply = await get<ReportView | { report: null }>(`${address}/report`, { suite: version });
  const evolved = reply.report ? withKnownPasses(reply, problem.tests) : undefined;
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
        [await nextInQueue(problem), versions, evolveButton([dataset], id)],
      ),
      version < summary.latest &&
        notice(
          "info",
          `This is version ${version}.`,
          `Grading uses version ${summary.latest} unless it is told otherwise.`,
        ),
      flagNotices(evolved?.report.flags ?? []),
      problemFigures(problem, evolved),
      problemTabs(problem, evolved, signal),
    ],
  };
}
