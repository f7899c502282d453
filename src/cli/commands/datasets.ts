import { type Command, Option } from "commander";
import type { SuspectTest } from "../../service/live-report.js";
import type { DatasetDescription, DatasetSummary } from "../../store/datasets.js";
import { type Client, path, type Query } from "../client.js";
import { type ClientOptions, defineClientCommand, wholeNumber } from "../define-command.js";
import { count, print, printJson } from "../terminal.js";
import { type ProblemList, printDataset, printDatasets, printLive, printProblems } from "../views/dataset-views.js";
import { withClient } from "../with-client.js";
import { registerAuditCommand } from "./audit.js";
import { registerCurationCommands } from "./curate.js";
import { registerEvolveCommand } from "./evolve.js";
import { registerJobCommands } from "./jobs.js";
import { registerProblemCommands, showProblem } from "./problems.js";

type ListOptions = ClientOptions & { desc?: boolean; offset: number; limit: number } & Record<string, unknown>;

const SORTS =
  "id, tests_before, tests_after, solutions, outcome, flags, faults_caught, wrong_caught, right_kept, graded or pass_rate";
const LIVE_ROWS = 20;

async function list(client: Client, dataset: string | undefined, options: ListOptions): Promise<void> {
  if (dataset === undefined) {
    const reply = await client.get<{ datasets: DatasetSummary[] }>("/datasets");
    return options.json ? printJson(reply) : printDatasets(reply.datasets);
  }
  const { json, url: _url, desc, ...filters } = options;
  const query = { ...(filters as Query), order: desc ? "desc" : "asc" };
  const reply = await client.get<ProblemList>(path`/datasets/${dataset}/problems`, query);
  return json ? printJson(reply) : printProblems(reply, options.offset);
}

async function live(client: Client, dataset: string, { json }: ClientOptions): Promise<void> {
  const solved = (how: string): Promise<ProblemList> =>
    client.get(path`/datasets/${dataset}/problems`, {
      solved: how,
      sort: "graded",
      order: "desc",
      limit: json ? 1000 : LIVE_ROWS,
    });
  const { graded, accepted } = await client.get<DatasetDescription>(path`/datasets/${dataset}`);
  const suspects = await client.get<{ suspect_tests: SuspectTest[] }>(path`/datasets/${dataset}/suspect-tests`);
  const report = {
    dataset,
    graded,
    accepted,
    always_solved: await solved("always"),
    never_solved: await solved("never"),
    ...suspects,
  };
  return json ? printJson(report) : printLive(report);
}

export function registerDatasetCommands(program: Command): void {
  registerEvolveCommand(program);
  registerAuditCommand(program);
  registerCurationCommands(program);

  defineClientCommand(program, "list [dataset]", {
    summary: "list the datasets, or one dataset's problems",
    examples: ["nearmiss list", "nearmiss list he --flagged", "nearmiss list he --sort faults_caught --limit 10"],
  })
    .option("--search <text>", "only problems with this in their id or at the start of their statement")
    .addOption(
      new Option("--outcome <outcome>", "only problems that evolve left so").choices([
        ...["hardened", "extended", "needs_review", "pruned", "unchanged", "flagged", "not_evolved"],
      ]),
    )
    .option("--flagged", "only problems whose answers evolve could not trust")
    .option("--flag <kind>", "only problems with this flag or note")
    .addOption(new Option("--solved <how>", "only problems that graded rollouts solve so").choices(["always", "never"]))
    .option("--sort <column>", `${SORTS} (default: import order)`)
    .option("--desc", "sort downwards")
    .option("--offset <n>", "problems to skip", wholeNumber(0), 0)
    .option("--limit <n>", "the most problems to list", wholeNumber(1, 1000), 50)
    .action((dataset: string | undefined, options: ListOptions) =>
      withClient(options, (client) => list(client, dataset, options)),
    );

  defineClientCommand(program, "show <name>", {
    summary: "show a dataset, or a problem (DATASET:ID[@VERSION]) with its suite and evolve's report",
    examples: ["nearmiss show he", "nearmiss show he:HumanEval/0", "nearmiss show he:HumanEval/0@0 --test 3"],
  })
    .option("--test <test>", "show one test whole, by its id or position")
    .option("--spec", "print the input spec, in the form that attach --spec takes")
    .option("--solution <id>", "print the code of a solution, rollout or fault")
    .action((name: string, options: ClientOptions) =>
      withClient(options, async (client) => {
        if (name.includes(":")) return showProblem(client, name, options);
        const dataset = await client.get<DatasetDescription>(path`/datasets/${name}`);
        return options.json ? printJson(dataset) : printDataset(dataset);
      }),
    );

  registerProblemCommands(program);

  defineClientCommand(program, "live <dataset>", {
    summary: "show what grading has found: pass rates, problems always or never solved, and likely bad tests",
    examples: ["nearmiss live he"],
  }).action((dataset: string, options: ClientOptions) =>
    withClient(options, (client) => live(client, dataset, options)),
  );

  registerJobCommands(program);

  defineClientCommand(program, "delete <dataset>", {
    summary: "delete a dataset, with its suite versions, rollouts and jobs",
    examples: ["nearmiss delete he"],
  }).action((dataset: string, options: ClientOptions) =>
    withClient(options, async (client) => {
      const deleted = await client.delete<{ problems: number }>(path`/datasets/${dataset}`);
      if (options.json) printJson({ dataset, ...deleted });
      else print(`Deleted ${dataset} and its ${count(deleted.problems, "problem")}.`);
    }),
  );
}
