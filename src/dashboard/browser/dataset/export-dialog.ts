import { CONTAINERS } from "../../../formats/containers/container.js";
import { EXPORT_FORMATS } from "../../../formats/names.js";
import type { ExportReport } from "../../../service/export-report.js";
import { type Child, h } from "../../views/markup.js";
import { facts, notice } from "../../views/parts.js";
import { count, oneLine } from "../../views/text.js";
import { datasetPath, withQuery } from "../address.js";
import { get, send } from "../api.js";
import { build } from "../dom.js";
import { button, checkbox, field, openDialog, select, type Values } from "../forms.js";

function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  build(h("a", { href, download: name })).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function reasons(title: string, lists: Record<string, string[]>): Child {
  const lines = Object.entries(lists).map(([reason, ids]) => h("div", `${reason}: ${oneLine(ids.join(", "), 200)}`));
  return lines.length > 0 && facts({ [title]: lines });
}

async function download(dataset: string, options: Values): Promise<Child> {
  const address = `${datasetPath(dataset)}/export`;
  const reply = await send(withQuery(address, options));
  const name = /filename="(.+)"/.exec(reply.headers.get("content-disposition") ?? "")?.[1] ?? dataset;
  save(name, await reply.blob());
  const amount = (header: string): number => Number(reply.headers.get(`x-nearmiss-${header}`));
  const saved = `Saved ${count(amount("problems"), "problem")} as ${name}.`;
  if (amount("left-out") + amount("caveats") === 0) return notice("good", saved);
  const { left_out, caveats } = await get<ExportReport>(address, { ...options, part: "report" });
  return notice("warn", saved, reasons("Left out", left_out), reasons("Will grade otherwise", caveats));
}

export function exportButton(dataset: string): Child {
  const choice = (label: string, name: string, choices: Record<string, string>): Child =>
    field(label, select({ name }, Object.entries(choices)));
  const plain = (names: readonly string[]): Record<string, string> =>
    Object.fromEntries(names.map((name) => [name, name]));
  const body = [
    h(
      "div.fields",
      choice("Format", "format", plain(EXPORT_FORMATS)),
      choice("File type", "container", { "": "the format's own", ...plain(CONTAINERS) }),
      choice("Suite", "suite", plain(["latest", "original"])),
      choice("Flagged problems", "flagged", { "": "skip for trainers, else keep", ...plain(["keep", "skip"]) }),
    ),
    checkbox("only_hardened", "Only hardened problems"),
  ];
  const submit = (options: Values): Promise<Child> => download(dataset, options);
  return button("Export…", () => openDialog({ title: `Export ${dataset}`, action: "Download", body, submit }));
}
