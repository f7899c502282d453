import type { ProposerReport } from "../../domain/evolve-report.js";
import type { EvolveSettings } from "../../domain/evolve-settings.js";
import type { Flag } from "../../domain/flags.js";
import { answerText } from "../../grade/extract/answer-parts.js";
import type { Answer, Chat } from "../../model/chat.js";
import { renderPrompt } from "../../model/prompt-files.js";
import { estimateTokens } from "../../model/reply.js";
import type { BatchRequest, JsonSchema } from "../../model/request.js";

const DEFAULT_REPLY_TOKENS = 8192;

/** The names under which the report counts tokens. */
export type Step =
  | "spec"
  | "second_opinion"
  | "solutions"
  | "faults"
  | "validator"
  | "checker"
  | "directed"
  | "adversarial"
  | "discriminative";

/** Ends the work on a problem whose prompts must first be answered in a batch. */
export class AwaitingReplies extends Error {
  constructor() {
    super("it waits for the replies to its prompts");
  }
}

/** Takes steps in turn. One that awaits replies does not keep the later ones from putting their prompts in the batch. */
export async function inOneBatch<Results extends unknown[]>(
  ...steps: { [At in keyof Results]: () => Promise<Results[At]> }
): Promise<Results> {
  const results: unknown[] = [];
  for (const step of steps) {
    try {
      results.push(await step());
    } catch (error) {
      if (!(error instanceof AwaitingReplies)) throw error;
    }
  }
  if (results.length < steps.length) throw new AwaitingReplies();
  return results as Results;
}

/** All that one problem asks of the model, within that problem's budget. */
export interface Consultation {
  prompt(name: string, values: Record<string, string>): string;
  /** One result for each prompt: what `read` made of the reply, or undefined where the attempt was lost. */
  ask<Result>(
    step: Step,
    prompts: string[],
    read: (text: string) => Result | undefined,
    schema?: JsonSchema,
  ): Promise<(Result | undefined)[]>;
  /** The prompts for which `ask` threw `AwaitingReplies`. */
  openPrompts(): BatchRequest[];
  /** Counts programs that the model wrote, and those of them that were kept. */
  countPrograms(step: Step, written: number, kept: number): void;
  giveUp(step: Step, reason: string): void;
  isOverBudget(): boolean;
  flags(): Flag[];
  /** The search's own rows, with the tokens and programs of each step added. */
  proposers(rows: ProposerReport[]): ProposerReport[];
}

export function openConsultation(chat: Chat, settings: EvolveSettings, signal?: AbortSignal): Consultation {
  const replyTokens = settings.reply_tokens ?? DEFAULT_REPLY_TOKENS;
  const steps = new Map<Step, { asked: number; lost: string[]; tokens: number; written: number; kept: number }>();
  const draws = new Map<string, number>();
  const flags: Flag[] = [];
  const openPrompts: BatchRequest[] = [];
  // Cached replies count too, so that a resumed problem stops where it would have stopped.
  let left = settings.problem_tokens ?? Number.POSITIVE_INFINITY;
  let overBudget = false;

  function tally(step: Step): NonNullable<ReturnType<typeof steps.get>> {
    const counts = steps.get(step) ?? { asked: 0, lost: [], tokens: 0, written: 0, kept: 0 };
    steps.set(step, counts);
    return counts;
  }

  function askOnce(prompt: string, schema?: JsonSchema): Promise<Answer> {
    const draw = draws.get(prompt) ?? 0;
    draws.set(prompt, draw + 1);
    return chat.ask({ prompt, schema, sample: `${settings.seed}.${draw}`, replyTokens, allowance: left }, signal);
  }

  /** As many prompts as the budget covers even if every reply runs to its limit, and at least one. */
  function waveOf(prompts: string[]): string[] {
    let most = 0;
    return prompts.filter((prompt, at) => {
      most += estimateTokens(prompt) + replyTokens;
      return at === 0 || most <= left;
    });
  }

  function settle<Result>(step: Step, answer: Answer, read: (text: string) => Result | undefined): Result | undefined {
    if (answer.kind === "open") throw new AwaitingReplies();
    if (answer.kind === "over_budget") {
      if (!overBudget) flags.push({ kind: "model_budget", message: `the token budget ran out at the ${step} step` });
      overBudget = true;
      return undefined;
    }
    const counts = tally(step);
    counts.asked++;
    if (answer.kind === "failed") {
      counts.lost.push(answer.reason);
      return undefined;
    }
    const { text, cut_off, tokens } = answer.reply;
    counts.tokens += tokens;
    left -= tokens;
    const result = cut_off ? undefined : read(answerText(text));
    if (cut_off) counts.lost.push("cut off; --reply-tokens sets the limit");
    else if (result === undefined) counts.lost.push(text.trim() ? "not in the form asked for" : "empty");
    return result;
  }

  return {
    prompt: (name, values) => renderPrompt(name, values, settings.prompts),
    async ask<Result>(step: Step, prompts: string[], read: (text: string) => Result | undefined, schema?: JsonSchema) {
      const results: (Result | undefined)[] = [];
      while (results.length < prompts.length && !overBudget) {
        const answers = await Promise.all(waveOf(prompts.slice(results.length)).map((one) => askOnce(one, schema)));
        openPrompts.push(...answers.flatMap((answer) => (answer.kind === "open" ? [answer.request] : [])));
        results.push(...answers.map((answer) => settle(step, answer, read)));
      }
      return prompts.map((_, at) => results[at]);
    },
    openPrompts: () => openPrompts,
    countPrograms(step, written, kept) {
      if (!written) return;
      tally(step).written += written;
      tally(step).kept += kept;
    },
    giveUp: (step, reason) =>
      flags.push({ kind: "model_failed", message: `no ${step.replace("_", " ")} was kept: ${reason}` }),
    isOverBudget: () => overBudget,
    flags() {
      const fruitless = [...steps].filter(([, { asked, lost }]) => asked > 0 && lost.length * 2 > asked);
      const losses = fruitless.map(([step, { asked, lost }]): Flag => {
        const message = `${lost.length} of ${asked} replies at the ${step} step were of no use (${lost.at(-1)})`;
        return { kind: "model_failed", message };
      });
      return [...flags, ...losses];
    },
    proposers(rows) {
      const byName = new Map(rows.map((row) => [row.name, row]));
      for (const [name, { tokens, written, kept }] of steps) {
        const row = byName.get(name) ?? { name, proposed: written, admitted: kept, kept: 0, kills: 0 };
        byName.set(name, { ...row, tokens });
      }
      return [...byName.values()];
    },
  };
}
