import type { EvolveReport } from "../../../domain/evolve-report.js";
import type { ProblemView } from "../../../service/show-problem.js";
import { sampleMark } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { badge, codeBlock, hint } from "../../views/parts.js";
import { count } from "../../views/text.js";
import { build, redraw } from "../dom.js";
import { pager } from "../paging.js";
import { disableButton } from "./curation.js";
import { exposure, fateBadge, faultDiff } from "./faults.js";
import { matrixGrid, rowName } from "./matrix-grid.js";
import { type MatrixColumn, type MatrixRow, matrixColumns, matrixRows } from "./matrix-layout.js";
import { originBadge, testFacts } from "./tests.js";

/** A suite may have thousands of tests, so the map shows a window of the matrix. */
const [MOST_ROWS, MOST_COLUMNS] = [100, 80];

const LEGEND = h(
  "ul.legend",
  { "aria-label": "Legend" },
  h("li", h("span.key.pass"), "passes"),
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

/** `untried` are the ids of tests that joined the suite after the report, whose kills are not known. */
export function killMatrix(problem: ProblemView, report: EvolveReport, untried: string[]): Child {
  const rows = matrixRows(report);
  const columns = matrixColumns(problem.tests).filter(({ test }) => !untried.includes(test.id));
  const [map, solution, test] = [build(h("div.stack")), build(h("div.stack")), build(h("div.stack"))];
  const shown: { row?: MatrixRow; column?: MatrixColumn } = {};

  function inspect(row: MatrixRow, column: MatrixColumn): void {
    if (row === shown.row && column === shown.column) return;
    if (row !== shown.row) redraw(solution, solutionView(row, report));
    Object.assign(shown, { row, column });
    const verdict = row.kills.has(column.at) ? badge("it fails", "bad") : badge("it passes", "good");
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
        hint(`Left out: ${count(untried.length, "test")} added since evolve ran. Evolve again to see them.`),
      map,
      hint("Point at a cell to see it, and click to keep it. Arrow keys move. ×3 is three mutants that behave alike."),
    ),
    h("aside.card.inspector", { "aria-label": "The chosen cell" }, solution, test),
  );
}
