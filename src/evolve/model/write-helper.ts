import { NearmissError } from "../../domain/errors.js";
import type { Program } from "../../domain/program.js";
import { type Input, showInput } from "../../domain/test.js";
import { cut } from "../answers.js";
import type { Search } from "../search.js";
import type { Consultation } from "./consultation.js";
import { commonSlots, showProgram } from "./describe.js";
import { readHelper } from "./read-reply.js";

const ENTRY_POINTS = { validator: "validate", generator: "generate", checker: "check" } as const;
/** The first try and two repairs. */
const MAX_ATTEMPTS = 3;
const MAX_COMPLAINTS = 4;

export interface HelperTask {
  role: keyof typeof ENTRY_POINTS;
  slots?: Record<string, string>;
  /** Runs the program in the jail and says what is wrong with it, a sentence for each fault. */
  examine(program: Program, reply: string): Promise<string[]>;
}

export function quoted(input: Input): string {
  return "input" in input ? cut(JSON.stringify(input.input)) : `[${cut(showInput(input))}]`;
}

async function complaintsOn(task: HelperTask, program: Program, reply: string): Promise<string[]> {
  try {
    return await task.examine(program, reply);
  } catch (error) {
    const isProgramsFault = error instanceof NearmissError && ["invalid_input", "checker_failed"].includes(error.code);
    if (isProgramsFault) return [error.message];
    throw error;
  }
}

/** Asks for a program, and sends it back with its errors until it has none or the attempts run out. */
export async function writeHelper(search: Search, model: Consultation, task: HelperTask): Promise<Program | undefined> {
  const request = model.prompt(task.role, { ...commonSlots(search), ...task.slots });
  let prompt = request;
  let complaints: string[] = [];
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const [written] = await model.ask(task.role, [prompt], (reply) => {
      const program = readHelper(reply, ENTRY_POINTS[task.role]);
      return program && { program, reply };
    });
    if (!written) continue;
    complaints = await complaintsOn(task, written.program, written.reply);
    model.countPrograms(task.role, 1, complaints.length ? 0 : 1);
    if (!complaints.length) return { ...written.program, written_by: search.setup.settings.model };
    const errors = complaints.slice(0, MAX_COMPLAINTS).map((complaint) => `- ${complaint}`);
    prompt = model.prompt("repair", { request, attempt: showProgram(written.program), errors: errors.join("\n") });
  }
  if (complaints[0]) model.giveUp(task.role, complaints[0]);
  return undefined;
}
