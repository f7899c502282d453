import { type Command, Option } from "commander";
import { describeIssue } from "../../domain/check-shape.js";
import { type EvolveSettings, evolveSettingsSchema, settingWithoutModel } from "../../domain/evolve-settings.js";
import type { Job } from "../../store/job-records.js";
import { savePrompts, sendReplies } from "../batch-files.js";
import type { Client } from "../client.js";
import { type ClientOptions, decimalNumber, defineClientCommand, wholeNumber } from "../define-command.js";
import { followJob } from "../follow-job.js";
import { collect } from "../repeatable.js";
import { note, print, printJson } from "../terminal.js";
import { withClient } from "../with-client.js";

export interface RunJobOptions extends ClientOptions {
  detach?: boolean;
  worker: boolean;
}

interface EvolveOptions extends RunJobOptions {
  problem?: string[];
  force?: boolean;
  model?: string;
  prompts?: string;
  batch?: string;
  batchReplies?: string;
}

export function addRunJobOptions(command: Command): Command {
  return command
    .option("--detach", "leave the job to a server or to workers, and return at once")
    .option("--no-worker", "wait for the job, but leave the work to a server or to workers");
}

/** Starts a job and follows it. Ctrl-C cancels it, so that nothing goes on spending time or tokens unseen. */
export function runJob(
  options: RunJobOptions,
  start: (client: Client) => Promise<Job>,
  finish?: (client: Client, job: number) => Promise<void>,
): Promise<void> {
  let id: number | undefined;

  async function run(client: Client): Promise<void> {
    const job = await start(client);
    if (!options.detach) {
      id = job.id;
      await followJob(client, id, options);
      return finish?.(client, id);
    }
    if (options.json) printJson(job);
    else print(`Job ${job.id} is queued: "nearmiss jobs watch ${job.id}" follows it.`);
    if (client.inProcess) note('it waits until "nearmiss serve" or "nearmiss worker" runs');
  }

  async function onInterrupt(client: Client): Promise<string> {
    if (id === undefined) return "run the same command to go on";
    await client.post(`/jobs/${id}/cancel`).catch(() => {});
    return `finished problems are kept; run the same command, or "nearmiss jobs resume ${id}", to resume`;
  }

  return withClient(options, run, { worker: options.worker && !options.detach, onInterrupt });
}

async function settingsOf(options: EvolveOptions, command: Command): Promise<EvolveSettings> {
  const flags = Object.keys(evolveSettingsSchema.shape).map((name) => [
    name,
    command.getOptionValue(name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())),
  ]);
  // Only the prompts' texts go to the server, never a path.
  const prompts = options.prompts && (await import("../../model/prompt-files.js")).readPromptFolder(options.prompts);
  const parsed = evolveSettingsSchema.safeParse({
    ...Object.fromEntries(flags),
    prompts,
    batch: options.batch ? true : undefined,
  });
  if (!parsed.success) return command.error(describeIssue(parsed.error));
  const stray = settingWithoutModel(parsed.data);
  return stray ? command.error(`--${stray.replace("_", "-")} needs --model`) : parsed.data;
}

export function registerEvolveCommand(program: Command): void {
  const { selection, method } = evolveSettingsSchema.shape;
  const defaults = evolveSettingsSchema.parse({});
  const command = defineClientCommand(program, "evolve <dataset>", {
    summary: "harden a dataset's suites; the same command resumes an interrupted job",
    examples: [
      "nearmiss evolve he",
      "nearmiss evolve he --holdout 0.3 --seed 1",
      "nearmiss evolve he --rounds 0 --max-tests 12",
      "nearmiss evolve he --problem HumanEval/0 --model gpt-4.1-mini --job-tokens 200000",
    ],
  })
    .option(
      "--rounds <n>",
      "the most rounds of search; 0 only clusters and prunes",
      wholeNumber(0, 100),
      defaults.rounds,
    )
    .option("--max-tests <n>", "the most tests in a suite", wholeNumber(1, 10_000), defaults.max_tests)
    .option("--seed <n>", "the same seed gives the same suites", wholeNumber(), defaults.seed)
    .option(
      "--holdout <share>",
      "the share of solutions to hide, for audit to score on",
      decimalNumber(0, 0.9),
      defaults.holdout,
    )
    .addOption(
      new Option("--selection <name>", "how tests are picked (default: the method's own)").choices(
        selection.unwrap().options,
      ),
    )
    .option("--no-validity", "admit every input that a reference answers, to measure what the checks are worth")
    .option("--problem <id>", "evolve only this problem; may be repeated", collect)
    .option("--restart", "start from the imported tests, and not from the latest suite")
    .option("--force", "also evolve problems that were already evolved with these settings")
    .option("--model <name>", "also ask this model, at OPENAI_BASE_URL with OPENAI_API_KEY")
    .addOption(
      new Option("--method <name>", "follow a paper's pipeline; needs --model").choices(method.unwrap().options),
    )
    .addOption(
      new Option("--batch <file>", "call no endpoint, and write the open prompts to this OpenAI batch file").conflicts(
        "detach",
      ),
    )
    .option("--batch-replies <file>", "first read the replies in this output file of a batch")
    .option("--job-tokens <n>", "the most tokens that the job may pay for", wholeNumber(1))
    .option("--problem-tokens <n>", "the most tokens for one problem", wholeNumber(1))
    .option("--reply-tokens <n>", "the longest reply to ask for", wholeNumber(1))
    .option("--samples <n>", "solutions to sample where a problem has too few", wholeNumber(3, 64))
    .option("--prompts <folder>", "prompts to use in place of the shipped ones");
  addRunJobOptions(command).action(async (dataset: string, options: EvolveOptions) => {
    const request = {
      dataset,
      settings: await settingsOf(options, command),
      problems: options.problem,
      force: options.force,
    };
    const { batch, batchReplies } = options;
    if (batchReplies && !options.model) command.error("--batch-replies needs --model");
    await runJob(
      options,
      async (client) => {
        if (batchReplies) await sendReplies(client, batchReplies);
        return client.post("/jobs", request);
      },
      batch ? (client, job) => savePrompts(client, job, batch) : undefined,
    );
  });
}
