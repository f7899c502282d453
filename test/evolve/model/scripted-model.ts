import { afterAll } from "vitest";
import { evolveSettingsSchema } from "../../../src/domain/evolve-settings.js";
import { problemSchema } from "../../../src/domain/problem.js";
import { evolveProblem } from "../../../src/evolve/evolve-problem.js";
import { PROMPT_FOLDER, readPromptFolder } from "../../../src/model/prompt-files.js";
import { createSandbox } from "../../../src/sandbox/create-sandbox.js";
import { type Behaviour, loopbackModel } from "../../model/loopback-model.js";

/** For each prompt's name, the replies to give in turn. A repair counts as the prompt that it repeats. */
export type Script = Record<string, Behaviour[]>;

const PROMPTS = Object.entries(readPromptFolder(PROMPT_FOLDER)).filter(([name]) => name !== "repair");

export function promptName(prompt: string): string {
  const found = PROMPTS.find(([, template]) =>
    template.split(/\{\{\w+\}\}/).every((part) => prompt.includes(part.trim())),
  );
  return found?.[0] ?? "unknown";
}

export const python = (code: string) => `\`\`\`python\n${code}\n\`\`\``;
export const inputs = (...items: unknown[]) => `\`\`\`json\n${JSON.stringify(items)}\n\`\`\``;

/** Evolves problems against a loopback endpoint that answers from a script, and with nothing once the script ends. */
export function scriptedEvolve() {
  const sandbox = createSandbox({ workers: 2 });
  afterAll(() => sandbox.close());

  async function evolve(problem: unknown, script: Script, settings = {}) {
    const left = new Map(Object.entries(script).map(([name, replies]) => [name, [...replies]]));
    const model = await loopbackModel(({ prompt }) => left.get(promptName(prompt))?.shift() ?? "", {
      NEARMISS_MODEL_CONCURRENCY: "1",
      NEARMISS_MODEL_RETRIES: "0",
    });
    const run = (chat = model.chat) =>
      evolveProblem(
        problemSchema.parse(problem),
        evolveSettingsSchema.parse({ model: "loopback", samples: 3, ...settings }),
        {
          sandbox,
          chat,
        },
      );
    const result = await run();
    const asked = (name: string) =>
      model.received.map(({ prompt }) => prompt).filter((prompt) => promptName(prompt) === name);
    const row = (name: string) => result.report.proposers.find((proposer) => proposer.name === name);
    return { ...result, model, run, asked, row };
  }
  return { sandbox, evolve };
}
