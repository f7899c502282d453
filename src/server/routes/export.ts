import { createReadStream } from "node:fs";
import { z } from "zod";
import { stringifyJson } from "../../domain/json.js";
import { datasetNameSchema } from "../../domain/problem-ref.js";
import { MEDIA_TYPES } from "../../formats/containers/container.js";
import { packTar } from "../../formats/containers/tar.js";
import { type Export, exportDataset } from "../../service/export/export-dataset.js";
import { exportOptionsSchema } from "../../service/export/export-options.js";
import type { Api } from "../api.js";
import { streamReply } from "../replies.js";

const query = exportOptionsSchema.extend({
  /** `bundle` is a tar archive of the other three, all of one moment. */
  part: z.enum(["file", "card", "report", "bundle"]).default("file"),
});

function distinctIds(lists: Record<string, string[]>): string {
  return String(new Set(Object.values(lists).flat()).size);
}

function download({ path, report, card, remove }: Export, bundle: boolean, signal: AbortSignal): Response {
  const name = `${report.dataset.replace(/[^\w.-]/g, "_")}.${report.container}`;
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      const texts = [
        { name: "report.json", text: stringifyJson(report) },
        { name: "card.md", text: card },
      ];
      yield* bundle ? packTar([...texts, { name: `data.${report.container}`, path }]) : createReadStream(path);
    } finally {
      await remove();
    }
  }
  // A generator that was never started never reaches its `finally`.
  signal.addEventListener("abort", () => void remove().catch(() => {}));
  return streamReply(chunks(), {
    "content-type": MEDIA_TYPES[bundle ? "tar" : report.container],
    "content-disposition": `attachment; filename="${name}${bundle ? ".bundle.tar" : ""}"`,
    "x-nearmiss-problems": String(report.problems),
    "x-nearmiss-filtered": String(Object.values(report.filtered).reduce((sum, count) => sum + count, 0)),
    "x-nearmiss-left-out": distinctIds(report.left_out),
    "x-nearmiss-caveats": distinctIds(report.caveats),
  });
}

export function registerExportRoute(api: Api): void {
  api.route(
    {
      method: "get",
      path: "/datasets/{dataset}/export",
      summary: "Export a dataset: the file, its card, the report of what was left out, or a bundle of all three",
      params: z.object({ dataset: datasetNameSchema }),
      query,
      reply: "application/octet-stream",
    },
    async ({ params, query: { part, ...options }, signal }) => {
      const made = await exportDataset(api.service, params.dataset, options, signal);
      if (!signal.aborted && (part === "file" || part === "bundle")) return download(made, part === "bundle", signal);
      await made.remove();
      if (part === "report") return made.report;
      return new Response(made.card, { headers: { "content-type": "text/markdown; charset=utf-8" } });
    },
  );
}
