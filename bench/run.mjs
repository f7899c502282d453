import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const USAGE = `usage: npm run bench -- [NAME] [--corpus DIR] [--size N] [--peers PYTHON]

  grading    grading beside a fresh interpreter for each run (the default); N solutions of each kind.
             Also beside EvalPlus and verl's grader, where the interpreter given to --peers has them. Then scale
  scale      how many cores one server could keep busy; N grades
  languages  Java, JavaScript and C++ beside a plain build and a new process for each test; N solutions of each
  step       one training step; N completions
  soak       memory over a long run; N grades
  load       whether load changes a verdict; N copies at once
  import     the time and memory of importing many problems, the largest suites, and a file of N MB
  workers    evolve with two one-core workers against one, on the PostgreSQL at DATABASE_URL; N problems
  hardening  what evolve catches and keeps; it has options of its own`;

function parse(args) {
  const options = {
    corpus: { type: "string" },
    size: { type: "string" },
    peers: { type: "string" },
    help: { type: "boolean", short: "h" },
  };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const name = positionals.join(" ") || "grading";
  if (!["grading", "scale", "languages", "step", "soak", "load", "import", "workers"].includes(name))
    throw new Error(`unknown benchmark: ${name}`);
  if (values.size !== undefined && !/^[1-9]\d*$/.test(values.size)) throw new Error("--size takes a positive integer");
  return { ...values, name, size: values.size && Number(values.size) };
}

async function main(args) {
  if (!existsSync(new URL("../dist/cli/main.js", import.meta.url))) throw new Error("run npm run build first");
  if (args[0] === "hardening") {
    const script = fileURLToPath(new URL("hardening.mjs", import.meta.url));
    return spawnSync(process.execPath, [script, ...args.slice(1)], { stdio: "inherit" }).status ?? 1;
  }
  let options;
  try {
    options = parse(args);
  } catch (error) {
    console.error(`bench: ${error.message}\n\n${USAGE}`);
    return 2;
  }
  if (options.help) {
    console.log(USAGE);
    return 0;
  }
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`;
  const data = ["languages", "load", "import"].includes(options.name)
    ? "generated problems"
    : (options.corpus ?? "the starter set");
  console.log(`${options.name} on ${data}; ${machine}\n`);
  const { default: benchmark } = await import(`./${options.name}.mjs`);
  await benchmark(options);
  return 0;
}

process.exitCode = await main(process.argv.slice(2)).catch((error) => {
  console.error(`bench: ${error.message}`);
  return 1;
});
