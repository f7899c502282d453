import type { Status } from "../../../service/grading/status.js";
import type { DatasetSummary } from "../../../store/datasets.js";
import { columnChart } from "../../views/column-chart.js";
import { bar, figure, figures } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { card, empty, facts, heading, hint, NOTHING, notice, table } from "../../views/parts.js";
import { count, moment, number, outOf, percent } from "../../views/text.js";
import { datasetPath, link } from "../address.js";
import { get } from "../api.js";
import { follow, following } from "../follow.js";
import type { Page } from "../page.js";
import { verdictBadge } from "../problem/grade-view.js";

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

function training({ training }: Status): Child {
  const { rollouts, signal_rates, public_pass_rate, hidden_pass_rate, public_gap, groups, uniform_groups } = training;
  const share = (value: number | null): Child => (value === null ? NOTHING : percent(value));
  const modules = Object.entries(training.missing_modules);
  const imports = table<[string, number]>(
    "Failed imports",
    [
      { name: "Module", cell: ([name]) => h("code", name) },
      { name: "Rollouts", numeric: true, cell: ([, amount]) => number(amount) },
    ],
    modules,
  );
  return [
    h("h2", `The health of training, over ${count(rollouts, "rollout")}`),
    figures(
      figure("Hard-coded answers", share(signal_rates.hard_coded), "of rollouts look up the tests' answers"),
      figure("Tampering", share(signal_rates.tampering), "of rollouts reach for the grader"),
      figure(
        "Public less hidden pass rate",
        public_gap === null ? NOTHING : `${number(Math.round(1000 * public_gap) / 10)} points`,
        public_gap === null
          ? "No suite has both kinds of test"
          : [share(public_pass_rate), " public, ", share(hidden_pass_rate), " hidden"],
      ),
      figure("Groups with equal rewards", share(uniform_groups), `of ${count(groups, "group")}. They teach nothing`),
    ),
    training.checker_crashes > 0 &&
      notice("warn", `A checker crashed on ${count(training.checker_crashes, "rollout")}.`, "Each counted as wrong."),
    modules.length > 0 &&
      card("Failed imports", hint("The server lacks these modules. Install those that the policy may use."), imports),
  ];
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
    status.training.rollouts > 0 && training(status),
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
  return rows.length > 0 && card("All rollouts so far", list);
}

export async function livePage(signal: AbortSignal): Promise<Page> {
  // A grade-only token may see the rest of the page.
  let listsDatasets = true;
  const followed = await follow(signal, async () => {
    const status = await get<Status>("/status");
    const listed = listsDatasets && (await get<{ datasets: DatasetSummary[] }>("/datasets").catch(() => undefined));
    listsDatasets = Boolean(listed);
    return { status, datasets: listed ? listed.datasets : [] };
  });
  const since = moment(followed.value.status.since);
  return {
    title: "Live grading",
    body: [
      heading("Live grading", `What this server has graded since ${since}, less what was sent with record: false.`),
      followed.trouble,
      following(followed, ({ status }) => status, activity),
      following(followed, ({ datasets }) => datasets, byDataset),
    ],
  };
}
