import { CONTAINERS } from "../../../formats/containers/container.js";
import { EXPORT_FORMATS } from "../../../formats/names.js";
import type { ExportReport } from "../../../service/export-report.js";
import { type Child, h } from "../../views/markup.js";
import { facts, notice } from "../../views/parts.js";
import { count, words } from "../../views/text.js";
import { currentQuery, datasetPath, link, problemPath, withQuery } from "../address.js";
import { get, send } from "../api.js";
import { build, disclosure } from "../dom.js";
import { button, checkbox, field, openDialog, select, type Values } from "../forms.js";
import { paged } from "../paging.js";
import { currentSearch } from "../search-box.js";

function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  build(h("a", { href, download: name })).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The filters of the list of problems, as the address holds them. */
function listFilter(): Values {
  const { outcome, flag, solved } = currentQuery();
  return Object.fromEntries(
    Object.entries({ search: currentSearch(), outcome, flag, solved }).filter(([, value]) => value),
  );
}

function reasons(dataset: string, lists: Record<string, string[]>): Child {
  const links = (ids: string[]): Child =>
    h(
      "div.badges",
      ids.map((id) => [h("a", { href: link(problemPath(dataset, id)) }, id), " "]),
    );
  const lines = Object.entries(lists).map(([reason, ids]) =>
    disclosure(h("span.grow", `${count(ids.length, "problem")}: ${inDialogWords(reason)}`), () =>
      paged("Problems", ids, links),
    ),
  );
  return lines.length > 0 && lines;
}

function inDialogWords(text: string): string {
  return text.replaceAll("--flagged keep writes it", "to write it, choose “keep” under Flagged problems");
}

async function download(dataset: string, options: Values): Promise<Child> {
  const address = `${datasetPath(dataset)}/export`;
  const reply = await send(withQuery(address, options)).catch((error: Error) => {
    throw new Error(inDialogWords(error.message));
  });
  const name = /filename="(.+)"/.exec(reply.headers.get("content-disposition") ?? "")?.[1] ?? dataset;
  save(name, await reply.blob());
  const amount = (header: string): number => Number(reply.headers.get(`x-nearmiss-${header}`));
  const saved = `Saved ${count(amount("problems"), "problem")} as ${name}.`;
  const unasked = amount("left-out") + amount("caveats");
  if (unasked + amount("filtered") === 0) return notice("good", saved);
  const { filtered, left_out, caveats } = await get<ExportReport>(address, { ...options, part: "report" });
  const byFilter = Object.entries(filtered).map(([reason, total]) => h("div", `${count(total, "problem")}: ${reason}`));
  return notice(
    unasked > 0 ? "warn" : "good",
    saved,
    facts({
      "Filtered out": byFilter.length > 0 && byFilter,
      "Left out": reasons(dataset, left_out),
      "Will grade otherwise": reasons(dataset, caveats),
    }),
  );
}

function openExport(dataset: string): void {
  const choice = (label: string, name: string, choices: Record<string, string>): Child =>
    field(label, select({ name }, Object.entries(choices)));
  const plain = (names: readonly string[]): Record<string, string> =>
    Object.fromEntries(names.map((name) => [name, name]));
  const filter = listFilter();
  const shown = Object.entries(filter).map(
    ([name, value = ""]) => `${name} “${name === "search" ? value : words(value)}”`,
  );
  const body = [
    h(
      "div.fields",
      choice("Format", "format", plain(EXPORT_FORMATS)),
      choice("File type", "container", { "": "the format's own", ...plain(CONTAINERS) }),
      choice("Suite", "suite", plain(["latest", "original"])),
      choice("Flagged problems", "flagged", { "": "skip for trainers, else keep", ...plain(["keep", "skip"]) }),
      choice("Split", "split", { "": "none", ...plain(["train", "validation"]) }),
    ),
    shown.length > 0 && checkbox("listed", `Only what the list shows: ${shown.join(", ")}`, true),
    checkbox("only_hardened", "Only hardened problems"),
    checkbox("dedupe", "Only the first of each group of near-duplicates"),
  ];
  const submit = ({ listed, ...options }: Values): Promise<Child> =>
    download(dataset, listed ? { ...options, ...filter } : options);
  openDialog({ title: `Export ${dataset}`, action: "Download", body, submit });
}

export function exportButton(dataset: string): Child {
  return button("Export…", () => openExport(dataset));
}
