import { NearmissError } from "../../domain/errors.js";
import type { Program } from "../../domain/program.js";
import type { JsonSchema } from "../../model/request.js";
import type { Search } from "../search.js";
import type { Consultation, Step } from "./consultation.js";
import { commonSlots, showProgram } from "./describe.js";
import { readProgram } from "./read-reply.js";

const ENTRY_POINTS = { validator: "validate", checker: "check" } as const;
/** The first try and two repairs. */
const MAX_ATTEMPTS = 3;
const MAX_COMPLAINTS = 4;

interface Examined<Result> {
  result?: Result;
  /** A sentence for each fault. */
  complaints: string[];
}

export interface Task<Draft, Result> {
  step: Step;
  prompt: string;
  schema?: JsonSchema;
  read(reply: string): Draft | undefined;
  show(draft: Draft): string;
  examine(draft: Draft): Promise<Examined<Result>>;
}

function asComplaint(error: unknown): Examined<never> {
  const isDraftsFault = error instanceof NearmissError && ["invalid_input", "checker_failed"].includes(error.code);
  if (isDraftsFault) return { complaints: [error.message] };
  throw error;
}

/** Asks for something, and sends it back with its errors until it has none or the attempts run out. */
export async function askUntilSound<Draft, Result>(
  model: Consultation,
  task: Task<Draft, Result>,
): Promise<Result | undefined> {
  let { prompt } = task;
  let firstComplaint: string | undefined;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const [draft] = await model.ask(task.step, [prompt], task.read, task.schema);
    if (draft === undefined) continue;
    const { result, complaints } = await task.examine(draft).catch(asComplaint);
    model.countPrograms(task.step, 1, complaints.length ? 0 : 1);
    if (!complaints.length) return result;
    [firstComplaint] = complaints;
    const errors = complaints.slice(0, MAX_COMPLAINTS).map((complaint) => `- ${complaint}`);
    prompt = model.prompt("repair", { request: task.prompt, attempt: task.show(draft), errors: errors.join("\n") });
  }
  if (firstComplaint) model.giveUp(task.step, firstComplaint);
  return undefined;
}

/** A validator or a checker. `examine` runs it in the jail and says what is wrong with it. */
export function writeHelper(
  search: Search,
  model: Consultation,
  role: keyof typeof ENTRY_POINTS,
  examine: (program: Program, reply: string) => Promise<string[]>,
): Promise<Program | undefined> {
  return askUntilSound(model, {
    step: role,
    prompt: model.prompt(role, commonSlots(search)),
    read(reply) {
      const program = readProgram(reply, { language: "python", entryPoint: ENTRY_POINTS[role] });
      return program && { program, reply };
    },
    show: ({ program }) => showProgram(program),
    examine: async ({ program, reply }) => ({
      result: { ...program, written_by: search.setup.settings.model },
      complaints: await examine(program, reply),
    }),
  });
}
