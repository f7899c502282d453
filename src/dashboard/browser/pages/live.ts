import type { Status } from "../../../service/grading/status.js";
import type { DatasetSummary } from "../../../store/datasets.js";
import { columnChart } from "../../views/column-chart.js";
import { bar, figure, figures } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { card, empty, facts, heading, hint, NOTHING, table } from "../../views/parts.js";
import { count, moment, number, outOf, percent } from "../../views/text.js";
import { datasetPath, link } from "../address.js";
import { get, pause } from "../api.js";
import { build, errorNotice, redraw } from "../dom.js";
import type { Page } from "../page.js";
import { verdictBadge } from "../problem/paste-box.js";

const REFRESH_MS = 2000;
const RATE_SECONDS = 10;

function throughput({ per_second }: Status): Child {
  const peak = Math.max(...per_second);
  const columns = per_second.map((value, at) => ({
    parts: [{ value, kind: "info" } as const],
    label: at % 30 === 15 ? `${per_second.length - at} s ago` : undefined,
  }));
  const title = "Solutions graded each second";
  return card(
    title,
    columnChart(`${title}, at most ${peak}`, columns),
    hint(`The peak here is ${number(peak)} a second.`),
  );
}

function verdicts({ verdicts, graded }: Status): Child {
  const rows = Object.entries(verdicts).sort(([, one], [, other]) => other - one);
  return card(
    "Verdicts",
    table<[string, number]>(
      "Verdicts",
      [
        { name: "Verdict", cell: ([verdict]) => verdictBadge(verdict) },
        { name: "Solutions", numeric: true, cell: ([, amount]) => number(amount) },
        { name: "Share", cell: ([, amount]) => [percent(amount / graded), bar({ info: amount / graded })] },
      ],
      rows,
    ),
  );
}

function activity(status: Status): Child {
  const { graded, errors, cache_hits, mean_reward, latency_ms, queue, sandbox } = status;
  // The last second is not over yet.
  const recent = status.per_second.slice(-RATE_SECONDS - 1, -1).reduce((sum, amount) => sum + amount, 0);
  const next = ["Point a trainer at POST /grade: ", h("a", { href: link("/api") }, "the API page"), " shows how."];
  return [
    figures(
      figure(
        "Graded",
        number(graded),
        `${number(cache_hits)} from the cache, `,
        h(errors > 0 ? "span.short" : "span", count(errors, "error")),
      ),
      figure("Per second", number(recent / RATE_SECONDS), `over the last ${RATE_SECONDS} seconds`),
      figure("Mean reward", mean_reward === null ? NOTHING : number(mean_reward), "since the server started"),
      figure(
        "Median latency",
        latency_ms ? `${number(latency_ms.p50)} ms` : NOTHING,
        latency_ms && `99% within ${number(latency_ms.p99)} ms`,
      ),
    ),
    graded > 0
      ? h("div.split", throughput(status), verdicts(status))
      : h("div.card", empty("Nothing graded since the server started", h("p", next))),
    card(
      "Server",
      facts({
        Workers: `${outOf(sandbox.running, sandbox.workers)} busy, ${count(sandbox.waiting, "run")} waiting, ${count(sandbox.restarts, "restart")}`,
        Queue: `${count(queue.items, "solution")} in ${count(queue.requests, "request")}`,
        "Rollouts kept":
          status.keep_rollouts > 0
            ? `up to ${number(status.keep_rollouts)} a problem`
            : "none; serve --keep-rollouts keeps some for evolve",
        Database: status.database,
        Version: status.version,
      }),
    ),
  ];
}

function byDataset(datasets: DatasetSummary[]): Child {
  const rows = datasets.filter(({ graded }) => graded > 0);
  const solved =
    (solved: "always" | "never") =>
    (row: DatasetSummary): Child =>
      h("a", { href: link(datasetPath(row.name), { solved }) }, count(row[`${solved}_solved`], "problem"));
  const list = table<DatasetSummary>(
    "Rollouts by dataset",
    [
      { name: "Dataset", cell: ({ name }) => h("a.id", { href: link(datasetPath(name)) }, name) },
      { name: "Rollouts", numeric: true, cell: ({ graded }) => number(graded) },
      { name: "Accepted", numeric: true, cell: ({ accepted, graded }) => percent(accepted / graded) },
      { name: "Always solved", numeric: true, cell: solved("always") },
      { name: "Never solved", numeric: true, cell: solved("never") },
    ],
    rows,
  );
  return rows.length > 0 && card("All rollouts so far, as this page opened", list);
}

export async function livePage(signal: AbortSignal): Promise<Page> {
  const [first, listed] = await Promise.all([
    get<Status>("/status"),
    // A grade-only token may see the rest of the page.
    get<{ datasets: DatasetSummary[] }>("/datasets").catch(() => undefined),
  ]);
  const live = build(h("div.stack", activity(first)));

  async function refresh(): Promise<void> {
    for (await pause(REFRESH_MS); !signal.aborted; await pause(REFRESH_MS)) {
      if (document.hidden) continue;
      const next = await get<Status>("/status").then(activity, errorNotice);
      if (!live.contains(document.activeElement)) redraw(live, next);
    }
  }

  void refresh();
  return {
    title: "Live grading",
    body: [
      heading("Live grading", `What this server has graded since ${moment(first.since)}.`),
      live,
      listed && byDataset(listed.datasets),
    ],
  };
}
