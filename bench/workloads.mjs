// A workload is `{ problems, solutions }`: rows to import, and Python solutions with their `problem` row.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { parseJson, VALUE_KEYS } from "../dist/domain/json.js";
import { createRandom } from "../dist/domain/random.js";

const STARTER = fileURLToPath(new URL("../datasets", import.meta.url));

function readRows(...path) {
  const file = join(...path);
  const bytes = readFileSync(file);
  const lines = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().split("\n");
  return lines.filter((line) => line.trim()).map((line) => parseJson(line, { exactUnder: VALUE_KEYS }));
}

function idOf(problem) {
  return problem.id ?? problem.task_id;
}

function workloadOf(problems, rows) {
  const byId = new Map(problems.map((problem) => [idOf(problem), problem]));
  const solutions = rows
    .filter((row) => byId.has(row.problem_id) && (row.language ?? "python") === "python")
    .map((row) => ({ problem: byId.get(row.problem_id), code: row.code }));
  if (solutions.length === 0) throw new Error("the corpus has no Python solution to grade");
  return { problems, solutions: createRandom(1).shuffled(solutions) };
}

function starterProblems() {
  return readRows(STARTER, "starter.jsonl").filter((problem) => !problem.language && !problem.checker);
}

function starter(wanted) {
  const python = starterProblems();
  const given = python.flatMap(({ id, solutions }) => solutions.map((solution) => ({ ...solution, problem_id: id })));
  return workloadOf(python.filter(wanted), [...given, ...readRows(STARTER, "starter-unseen.jsonl")]);
}

export function functionsWorkload(corpus) {
  if (!corpus) return starter((problem) => problem.entry_point);
  const right = readRows(corpus, "functions", "labelled.jsonl.gz").filter((row) => row.correct);
  return workloadOf(readRows(corpus, "functions", "problems.jsonl.gz"), right);
}

export function stdioWorkload(corpus) {
  if (!corpus) return starter((problem) => !problem.entry_point);
  const quick = readRows(corpus, "contest", "labelled.jsonl.gz").filter((row) => row.quick);
  return workloadOf(readRows(corpus, "contest", "judge.jsonl.gz"), quick);
}

/** Problems alone, with the solutions that evolve may see inside them. */
export function evolveWorkload(corpus) {
  return corpus ? readRows(corpus, "contest", "problems.jsonl.gz") : starterProblems();
}

/** The first `count` items, starting over as often as it takes. */
export function cycle(items, count) {
  return Array.from({ length: count }, (_, at) => items[at % items.length]);
}

let copies = 0;

/** The same program with a text that no cache has seen. */
export function freshCopy(code) {
  return `${code}\n# copy ${++copies}\n`;
}

export function gradeRequest(dataset, { problem, code }) {
  return { problem: `${dataset}:${idOf(problem)}@0`, code: freshCopy(code) };
}
