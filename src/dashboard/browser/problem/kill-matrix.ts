import type { EvolveReport } from "../../../domain/evolve-report.js";
import type { ProblemView, ReportView } from "../../../service/show-problem.js";
import { sampleMark } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { badge, codeBlock, hint } from "../../views/parts.js";
import { count } from "../../views/text.js";
import { build, redraw } from "../dom.js";
import { pager } from "../paging.js";
import { disableButton } from "./curation.js";
import { exposure, fateBadge, faultDiff, gradeItem } from "./faults.js";
import { matrixGrid, rowName } from "./matrix-grid.js";
import { cellOf, type MatrixColumn, type MatrixRow, matrixColumns, matrixRows } from "./matrix-layout.js";
import { originBadge, testFacts } from "./tests.js";

/** A suite may have thousands of tests, so the map shows a window of the matrix. */
const [MOST_ROWS, MOST_COLUMNS] = [100, 80];

const LEGEND = h(
  "ul.legend",
  { "aria-label": "Legend" },
  h("li", h("span.key.pass"), "passes"),
  h("li", h("span.key.not-run"), "not run"),
  h("li", h("span.key.old.few"), "fails a given test"),
  h("li", h("span.key.new.few"), "fails a new test"),
  h(
    "li",
    h("span.key.new.many"),
    h("span.key.new.few"),
    h("span.key.new.sole"),
    "caught by over 5 tests, by 2 to 5, by this one alone",
  ),
);

function solutionView(row: MatrixRow, { references }: EvolveReport): Child {
  if (!row.fault) return [h("h3", rowName(row)), codeBlock(row.reference.code)];
  return [h("h3", rowName(row), fateBadge(row.fault)), faultDiff(row.fault, references), exposure(row.fault)];
}

const CELL_BADGES = {
  fails: badge("it fails", "bad"),
  passes: badge("it passes", "good"),
  "not run": badge("not run"),
};

export function killMatrix(problem: ProblemView, evolved: ReportView): Child {
  const { report, untried, tells_passes } = evolved;
  const rows = matrixRows(evolved);
  const columns = matrixColumns(problem.tests);
  const [map, solution, test] = [build(h("div.stack")), build(h("div.stack")), build(h("div.stack"))];
  const shown: { row?: MatrixRow; column?: MatrixColumn } = {};

  function inspect(row: MatrixRow, column: MatrixColumn): void {
    if (row === shown.row && column === shown.column) return;
    if (row !== shown.row)
      redraw(
        solution,
        solutionView(row, report),
        row.notRun.size > 0 && gradeItem(problem, row.fault ?? row.reference),
      );
    Object.assign(shown, { row, column });
    const verdict = CELL_BADGES[cellOf(row, column)];
    redraw(
      test,
      h("h3", `Test ${column.at}`, verdict, originBadge(column.test)),
      testFacts(column.test),
      problem.version === problem.summary.latest && h("div.actions", disableButton(problem, column.test)),
    );
  }

  function draw(top: number, left: number): void {
    redraw(
      map,
      pager("Solutions", { offset: top, limit: MOST_ROWS, total: rows.length }, (to) => draw(to, left)),
      pager("Tests", { offset: left, limit: MOST_COLUMNS, total: columns.length }, (to) => draw(top, to)),
      matrixGrid(rows.slice(top, top + MOST_ROWS), columns.slice(left, left + MOST_COLUMNS), inspect),
    );
  }

  draw(0, 0);
  return h(
    "div.kill-matrix",
    h(
      "section.card",
      h("h2", "Each solution on each test", sampleMark(true)),
      LEGEND,
      untried.length > 0 &&
        hint(
          `A curator's change since evolve ran left ${count(untried.length, "test")} untried. Evolve again to fill them in.`,
        ),
      !tells_passes &&
        hint("An older release made this report, and did not note what it had run. Evolve again to see the passes."),
      map,
      hint("Point at a cell to see it, and click to keep it. Arrow keys move. ×3 is three mutants that behave alike."),
    ),
    h("aside.card.inspector", { "aria-label": "The chosen cell" }, solution, test),
  );
}
