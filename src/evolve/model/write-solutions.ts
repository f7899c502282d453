import type { Solution } from "../../domain/program.js";
import { admit } from "../admit.js";
import { addSolutions, forget } from "../pool.js";
import type { Search } from "../search.js";
import type { Consultation } from "./consultation.js";
import { commonSlots, hasStatement, solutionForm } from "./describe.js";
import { readProgram, readPrograms } from "./read-reply.js";

const FAULT_PROMPTS = ["fault-edge-case", "fault-misreading", "fault-shortcut", "fault-edit"];
const FAULTS_PER_PROMPT = 3;

/** Honest attempts, each from a request of its own that shows no other solution, so that their votes are independent. */
export async function sampleSolutions(search: Search, model: Consultation, count: number): Promise<Solution[]> {
  if (!hasStatement(search.setup.problem) || count <= 0) return [];
  const prompts = Array<string>(count).fill(model.prompt("solution", commonSlots(search)));
  const replies = await model.ask("solutions", prompts, (text) =>
    readProgram(text, solutionForm(search.setup.problem)),
  );
  const programs = replies.filter((program) => program !== undefined);
  const distinct = new Map(programs.map((program) => [program.code, program]));
  model.countPrograms("solutions", programs.length, distinct.size);
  return [...distinct.values()].map((program) => ({ ...program, source: "model" }));
}

/**
 * Adds written faults to the pool, judged only by what they do: one for each pass vector, and none that passes nothing.
 * Those that pass everything cannot yet be told apart, and stay only if no other does.
 */
export async function writeFaults(search: Search, model: Consultation): Promise<void> {
  const slots = { ...commonSlots(search), count: String(FAULTS_PER_PROMPT) };
  const names = hasStatement(search.setup.problem) ? FAULT_PROMPTS : ["fault-edit"];
  const prompts = names.map((name) => model.prompt(name, slots));
  const replies = await model.ask("faults", prompts, (text) => readPrograms(text, solutionForm(search.setup.problem)));
  const programs = replies.flatMap((reply) => reply?.slice(0, 2 * FAULTS_PER_PROMPT) ?? []);
  // The label keeps them from voting.
  const added = await addSolutions(
    search,
    programs.map((program) => ({ ...program, label: "wrong", source: "model" })),
  );

  const admitted = admit(search);
  const vectors = added.map((solution) => search.matrix.row(solution, admitted));
  const caught = added.filter((_, at) => {
    const vector = vectors[at] ?? "";
    return vector.includes("P") && vector.includes("F") && vectors.indexOf(vector) === at;
  });
  const uncaught = added.filter((_, at) => !vectors[at]?.includes("F"));
  const kept = new Set(caught.length ? caught : uncaught);
  for (const solution of added) if (!kept.has(solution)) forget(search, solution);
  model.countPrograms("faults", programs.length, kept.size);
}
