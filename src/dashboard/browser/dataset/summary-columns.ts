import type { DatasetSummary } from "../../../store/datasets.js";
import type { ProblemSummary } from "../../../store/problem-list.js";
import { type Share, shareCell, testsCell } from "../../views/figures.js";
import type { Column } from "../../views/parts.js";

type Summary = DatasetSummary | ProblemSummary;

export function wrongCaught({ wrong_caught, wrong, in_sample }: Summary): Share {
  return { after: wrong_caught, total: wrong, inSample: in_sample };
}

export function rightKept({ right_kept, right, in_sample }: Summary): Share {
  return { after: right_kept, total: right, inSample: in_sample };
}

export function faultsCaught({ faults_caught, faults }: Summary): Share {
  return { after: faults_caught, total: faults, inSample: true };
}

/** The columns that lists of datasets and of problems share, by the key that sorts them. */
export const SUMMARY_COLUMNS = {
  tests_after: { name: "Tests", numeric: true, cell: (row) => testsCell(row.tests_before, row.tests_after) },
  wrong_caught: { name: "Wrong caught", numeric: true, cell: (row) => shareCell(wrongCaught(row)) },
  right_kept: { name: "Right kept", numeric: true, cell: (row) => shareCell(rightKept(row), true) },
  faults_caught: { name: "Faults caught", numeric: true, cell: (row) => shareCell(faultsCaught(row)) },
} satisfies Record<string, Column<Summary>>;
