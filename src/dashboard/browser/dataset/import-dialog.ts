import { COLUMN_FIELDS, IMPORT_FORMATS } from "../../../formats/names.js";
import type { ImportReport } from "../../../service/import-report.js";
import { type Child, h } from "../../views/markup.js";
import { facts, notice } from "../../views/parts.js";
import { count, number, outOf } from "../../views/text.js";
import { datasetPath, link } from "../address.js";
import { readLines, send } from "../api.js";
import { build } from "../dom.js";
import { button, checkbox, field, openDialog, select, type Values } from "../forms.js";

const ROWS_SHOWN = 20;

function lines(texts: string[]): Child {
  return texts.length > 0 && texts.slice(0, ROWS_SHOWN).map((text) => h("div", text));
}

function counted(counts: Record<string, number>): Child {
  return lines(Object.entries(counts).map(([what, amount]) => `${what}: ${number(amount)}`));
}

function reportView(report: ImportReport): Child {
  const { dataset, problems, tests, solutions, added, updated, unchanged, check, skipped, no_statement } = report;
  const doubtful = skipped + check.failures.length + no_statement.count + Object.keys(report.unused).length > 0;
  return notice(
    doubtful ? "warn" : "good",
    `Read ${count(problems, "problem")}, ${count(tests, "test")} and ${count(solutions, "solution")}.`,
    h("a", { href: link(datasetPath(dataset)) }, `Open ${dataset}`),
    facts({
      Problems: `${number(added)} added, ${number(updated)} updated, ${number(unchanged)} unchanged`,
      Format: Object.keys(report.formats).join(", "),
      "Left out": counted(report.left_out),
      Adjusted: counted(report.adjusted),
      "Not read": counted(report.unused),
      "No statement": no_statement.count > 0 && `${count(no_statement.count, "problem")}. Name its column above.`,
      References: check.sampled > 0 && [
        `They pass in ${outOf(check.passed, check.sampled)} problems that were checked.`,
        lines(check.failures.map(({ id, cause }) => `${id}: ${cause}`)),
      ],
      Skipped: skipped > 0 && [
        count(skipped, "bad row"),
        lines(report.skipped_rows.map(({ place, error }) => `${place}: ${error}`)),
      ],
    }),
  );
}

function openImport(into: string | undefined, onImported: () => unknown): void {
  const name = build<HTMLInputElement>(h("input", { name: "dataset", required: true, value: into }));
  const nameAfterFile = (): void => {
    name.value ||= problems.files?.[0]?.name.replace(/\..*/, "") ?? "";
  };
  const problems = build<HTMLInputElement>(
    h("input", { type: "file", name: "problems", multiple: true, onchange: nameAfterFile }),
  );
  const solutions = build<HTMLInputElement>(h("input", { type: "file", name: "solutions" }));
  const progress = build(h("p.hint", { role: "status" }));

  async function submit({ dataset = "", format, column = "", skip_invalid }: Values): Promise<Child> {
    const body = new FormData();
    for (const input of [problems, solutions]) for (const file of input.files ?? []) body.append(input.name, file);
    if ([...body].length === 0) throw new Error("choose a file of problems, or one of solutions");
    const query = new URLSearchParams({
      progress: "true",
      ...(format && { format }),
      ...(skip_invalid && { skip_invalid }),
    });
    for (const pair of column.split(",")) if (pair.trim()) query.append("column", pair.trim());
    try {
      const reply = await send(`${datasetPath(dataset.trim())}/import?${query}`, { method: "POST", body });
      for await (const event of readLines<{ rows: number } | { report: ImportReport }>(reply)) {
        if ("rows" in event) progress.textContent = `${count(event.rows, "row")} read`;
        if (!("report" in event)) continue;
        await onImported();
        return reportView(event.report);
      }
      throw new Error("the import was cut short");
    } finally {
      progress.textContent = "";
    }
  }

  const formats = IMPORT_FORMATS.toSorted().map((format) => [format, format] as const);
  const body = [
    field("Problems", problems, "JSONL, JSON, CSV, Parquet or an archive of problem folders."),
    field("Solutions (optional)", solutions, "Rows with problem_id, code and label."),
    h(
      "div.fields",
      field("Dataset", name, "A name in use gains these problems."),
      field("Format", select({ name: "format" }, [["", "detect it"], ...formats])),
    ),
    field(
      "Columns (optional)",
      h("input", { name: "column", placeholder: "statement=question, tests=cases" }),
      `Where a column has another name than ${COLUMN_FIELDS.slice(0, 3).join(", ")} and so on.`,
    ),
    checkbox("skip_invalid", "Skip rows that cannot be read"),
    progress,
  ];
  openDialog({ title: "Import a file", action: "Import", body, submit });
}

export function importButton(onImported: () => unknown, into?: string): Child {
  return button("Import…", () => openImport(into, onImported), { class: into === undefined && "primary" });
}
