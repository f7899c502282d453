import { type Command, Option } from "commander";
import { type CommandHelp, defineCommand, wholeNumber } from "../define-command.js";
import type { ServeOptions } from "../serve.js";

const DEFAULT_KEPT_ROLLOUTS = "32";

function drainOption(): Option {
  return new Option("--drain-seconds <n>", "how long open requests get after SIGTERM")
    .argParser(wholeNumber(0, 86_400))
    .default(25);
}

function defineServer(program: Command, name: string, help: CommandHelp): Command {
  return defineCommand(program, name, help)
    .option("--port <port>", "the port; 0 picks a free one", wholeNumber(0, 65_535), 8700)
    .option("--host <address>", "the address; any but loopback needs a token", "127.0.0.1")
    .option("--allow-no-token", "listen beyond loopback with no token: anyone who can connect can do everything")
    .option("--allow-host <name...>", "with no token, also answer to these host names")
    .addOption(
      new Option("--keep-rollouts [n]", "keep a sample of graded rollouts, n for each problem, for the next evolve")
        .env("NEARMISS_KEEP_ROLLOUTS")
        .preset(DEFAULT_KEPT_ROLLOUTS)
        .argParser((text) => wholeNumber(0, 1000)(text || "0")),
    )
    .option("--no-worker", "leave jobs to `nearmiss worker` processes")
    .addOption(drainOption());
}

export function registerServeCommands(program: Command): void {
  defineServer(program, "serve", {
    summary: "serve the HTTP API and the dashboard, and work on jobs",
    examples: ["nearmiss serve", "NEARMISS_TOKEN=secret nearmiss serve --host 0.0.0.0 --keep-rollouts"],
  }).action(async (options: ServeOptions) => (await import("../serve.js")).serve(options));

  defineServer(program, "start", {
    summary: "harden the starter set on the first run, then serve",
    examples: ["nearmiss start", "npm start -- --port 8800"],
  }).action(async (options: ServeOptions) => {
    const [{ serve }, { firstRunHooks }] = await Promise.all([import("../serve.js"), import("../first-run.js")]);
    // The starter set belongs in this server's own database.
    delete process.env.NEARMISS_URL;
    await serve(
      options,
      firstRunHooks((...args) => program.parseAsync(args, { from: "user" })),
    );
  });

  defineCommand(program, "worker", {
    summary: "work on evolve jobs until stopped",
    examples: ["DATABASE_URL=postgres://nearmiss@db/nearmiss nearmiss worker"],
  })
    .addOption(drainOption())
    .action(async (options: { drainSeconds: number }) => (await import("../serve.js")).work(options.drainSeconds));
}
