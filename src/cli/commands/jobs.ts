import { Command, Option } from "commander";
import { JOB_STATES, type Job } from "../../store/job-records.js";
import { type ClientOptions, defineClientCommand, defineCommand, wholeNumber } from "../define-command.js";
import { followJob, reportJob } from "../follow-job.js";
import { print, printJson } from "../terminal.js";
import { printJobs } from "../views/job-views.js";
import { withClient } from "../with-client.js";
import { addRunJobOptions, type RunJobOptions, runJob } from "./evolve.js";

export function registerJobCommands(program: Command): void {
  const jobs = defineCommand(program, "jobs", {
    summary: "list, show, watch, cancel and resume evolve jobs",
    examples: ["nearmiss jobs", "nearmiss jobs watch 3"],
  });

  const about = (verb: string, summary: string): Command =>
    defineClientCommand(jobs, verb, { summary, examples: [`nearmiss jobs ${verb} 3`] }).argument(
      "<job>",
      "the job's number",
      wholeNumber(1),
    );

  const list = defineClientCommand(new Command().copyInheritedSettings(jobs), "list", {
    summary: "list jobs, newest first",
    examples: ["nearmiss jobs list --state running"],
  })
    .option("--dataset <name>", "only this dataset's jobs")
    .addOption(new Option("--state <state>", "only jobs in this state").choices(JOB_STATES))
    .option("--limit <n>", "the most jobs to list", wholeNumber(1, 1000), 50)
    .action((options: ClientOptions & { dataset?: string; state?: string; limit: number }) =>
      withClient(options, async (client) => {
        const { dataset, state, limit } = options;
        const reply = await client.get<{ jobs: Job[] }>("/jobs", { dataset, state, limit });
        return options.json ? printJson(reply) : printJobs(reply.jobs);
      }),
    );

  jobs.addCommand(list, { isDefault: true });

  about("show", "show a job's results so far").action((id: number, options: ClientOptions) =>
    withClient(options, async (client) => reportJob(client, await client.get<Job>(`/jobs/${id}`), options)),
  );

  about("watch", "follow a job to its end, working on it if no server does; Ctrl-C leaves it queued").action(
    (id: number, options: ClientOptions) =>
      withClient(options, (client) => followJob(client, id, options), {
        worker: true,
        onInterrupt: () => `job ${id} is not cancelled: "nearmiss jobs watch ${id}" follows it again`,
      }),
  );

  about("cancel", "stop a job; finished problems keep their new suites").action((id: number, options: ClientOptions) =>
    withClient(options, async (client) => {
      const job = await client.post<Job>(`/jobs/${id}/cancel`);
      if (options.json) printJson(job);
      else if (job.state === "cancelled")
        print(`Job ${id} is cancelled: "nearmiss jobs resume ${id}" goes on with it.`);
      else print(`Job ${id} had already ended.`);
    }),
  );

  addRunJobOptions(about("resume", "go on with a stopped job, and retry its failed problems")).action(
    (id: number, options: RunJobOptions) => runJob(options, (client) => client.post(`/jobs/${id}/resume`)),
  );
}
