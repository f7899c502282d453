// Evolves a corpus with no model, then scores the suites on labelled solutions that evolve did not see.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import PQueue from "p-queue";
import { evolveSettingsSchema } from "../dist/domain/evolve-settings.js";
import { packagePath } from "../dist/domain/package-path.js";
import { showInput } from "../dist/domain/test.js";
import { showExpected } from "../dist/evolve/answers.js";
import { evolveProblem } from "../dist/evolve/evolve-problem.js";
import { streamProblems } from "../dist/formats/read-problems.js";
import { readSolutions } from "../dist/formats/read-solutions.js";
import { programOf, runSuite } from "../dist/grade/grade-solution.js";
import { prepareProblem } from "../dist/grade/prepare-problem.js";
import { replyOf } from "../dist/grade/reply.js";
import { createSandbox } from "../dist/sandbox/create-sandbox.js";

async function readProblems(path) {
  const problems = [];
  for await (const { place, error, problem } of streamProblems([{ name: path, path }])) {
    if (error) throw new Error(`${place}: ${error}`);
    problems.push(problem);
  }
  return problems;
}

const USAGE = `npm run bench -- hardening [SET...] [options]

  --corpus DIR     a folder of sets, each with problems.jsonl.gz, labelled.jsonl.gz and perhaps rollouts.jsonl.gz
                   (default: the starter set)
  --prune          start from the full suites in judge.jsonl.gz, and only prune
  --only A,B       only the problems whose ids end so
  --explain        list each solution that slipped through or was punished, with the test that punished it
  --show           list the input model, the flags and the tests of each problem
  --no-rollouts    hide the unlabelled solutions from evolve
  --no-validity, --selection NAME, --max-tests N, --rounds N, --seed N     as for nearmiss evolve`;

const names = (type, list) => Object.fromEntries(list.map((name) => [name, { type }]));
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...names("string", ["corpus", "only", "selection", "max-tests", "rounds", "seed"]),
    ...names("boolean", ["prune", "explain", "show", "no-rollouts", "no-validity", "help"]),
  },
});

const settings = evolveSettingsSchema.parse({
  seed: Number(flags.seed ?? 1),
  max_tests: Number(flags["max-tests"] ?? (flags.prune ? 12 : 40)),
  rounds: flags.prune ? 0 : flags.rounds && Number(flags.rounds),
  selection: flags.selection,
  validity: !flags["no-validity"],
});

async function loadSet(set) {
  const file = (name) => join(flags.corpus, set, `${name}.jsonl.gz`);
  const [problemsFile, labelledFile] = flags.corpus
    ? [file("problems"), file("labelled")]
    : [packagePath("datasets", "starter.jsonl"), packagePath("datasets", "starter-unseen.jsonl")];
  const seen = flags.corpus && !flags["no-rollouts"] && existsSync(file("rollouts"));
  const rollouts = seen ? await readSolutions(file("rollouts")) : [];
  const labelled = existsSync(labelledFile) ? await readLabelled(labelledFile) : [];
  const full = flags.prune ? await readProblems(file("judge")) : [];
  const problems = (await readProblems(problemsFile)).filter(
    ({ id }) => !flags.only || flags.only.split(",").some((end) => id.endsWith(end)),
  );
  return problems.map((problem) => {
    const own = (rows) => rows.filter((row) => row.problem_id === problem.id);
    const solutions = [
      ...problem.solutions,
      ...own(rollouts).map(({ code, language = "python" }) => ({ code, language })),
    ];
    const tests = full.find(({ id }) => id === problem.id)?.tests ?? problem.tests;
    return { problem: { ...problem, solutions, tests }, unseen: own(labelled) };
  });
}

/** Rows say `correct` or give a `label`. Those that the given tests already reject are no near misses. */
async function readLabelled(path) {
  const bytes = await readFile(path);
  const lines = (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().split("\n").filter(Boolean);
  return lines
    .map((line) => JSON.parse(line))
    .filter((row) => row.passes_original !== false)
    .map((row) => ({ ...row, correct: row.correct ?? row.label === "correct" }));
}

const oneLine = (text) => JSON.stringify(text ?? "").slice(0, 150);

function explain({ problem, report, suite, unseen, replies }) {
  const lines = new Map();
  unseen.forEach((row, at) => {
    const { verdict, tests } = replies[at];
    if ((verdict === "accepted") === row.correct) return;
    const place = tests.findIndex((test) => test.verdict !== "accepted");
    const test = suite.tests[place];
    const line = test
      ? `punished (${verdict}) by ${oneLine(showInput(test))}, expecting ${oneLine(showExpected(test))}: ${test.provenance?.legal.join("; ")}`
      : "slipped";
    lines.set(line, [...(lines.get(line) ?? []), row.id ?? at]);
  });
  if (lines.size || flags.show)
    console.log(`${problem.id}: ${report.outcome}, ${suite.tests.length} tests, ${report.runs} runs`);
  for (const [line, ids] of lines) console.log(`  ${ids.length} ${line} [${ids.slice(0, 3).join(" ")}]`);
  if (!flags.show) return;
  for (const line of [...report.input_model, ...report.flags.map(({ kind, message }) => `${kind}: ${message}`)])
    console.log(`  | ${line}`);
  for (const round of report.rounds) console.log(`  | ${JSON.stringify(round)}`);
  for (const test of suite.tests)
    console.log(`  ${test.provenance?.proposer} ${test.provenance?.kills.length} ${oneLine(showInput(test))}`);
}

function summarise(set, results, seconds) {
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "n/a");
  const rewards = (correct) =>
    results.map(({ unseen, replies }) =>
      replies.filter((_, at) => unseen[at].correct === correct).map(({ reward }) => reward),
    );
  const [wrong, right] = [rewards(false).filter((list) => list.length), rewards(true).flat()];
  const caught = wrong.flat().filter((reward) => reward < 1);
  const byProblem = sum(wrong.map((list) => list.filter((reward) => reward < 1).length / list.length));
  const mean = (pick) => sum(results.map(pick)) / results.length;
  console.log(
    `${set}: caught ${percent(byProblem, wrong.length)} by problem (${caught.length} of ${wrong.flat().length}), ` +
      `kept ${percent(right.filter((reward) => reward === 1).length, right.length)} of ${right.length}, ` +
      `partial reward ${percent(caught.filter((reward) => reward > 0).length, caught.length)}; a problem: ` +
      `${mean(({ suite }) => suite.tests.length).toFixed(1)} tests, ${Math.round(mean(({ report }) => report.runs))} runs, ` +
      `${((seconds * availableParallelism()) / results.length).toFixed(1)} core-seconds`,
  );
}

async function measure(sandbox, set) {
  const queue = new PQueue({ concurrency: availableParallelism() + 1 });
  const entries = await loadSet(set);
  const start = performance.now();
  const results = await queue.addAll(
    entries.map(({ problem, unseen }) => async () => {
      const prepared = await prepareProblem(problem);
      const { suite = prepared, report } = await evolveProblem(prepared, settings, { sandbox });
      return { problem, unseen, suite, report };
    }),
  );
  const seconds = (performance.now() - start) / 1000;
  for (const result of results) {
    const options = { max_timeouts: 1 };
    const { suite } = result;
    const grade = async (row) =>
      replyOf(suite, await runSuite(sandbox, suite, programOf(suite, row), options), options);
    result.replies = await Promise.all(result.unseen.map(grade));
    if (flags.explain || flags.show) explain(result);
  }
  summarise(set, results, seconds);
}

if (flags.help || (flags.corpus && !positionals.length)) {
  console.log(USAGE);
} else {
  const sandbox = createSandbox({});
  try {
    for (const set of flags.corpus ? positionals : ["starter"]) await measure(sandbox, set);
  } finally {
    await sandbox.close();
  }
}
