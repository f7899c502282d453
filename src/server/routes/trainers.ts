import { z } from "zod";
import { NearmissError } from "../../domain/errors.js";
import { type GradeReply, rewardNameSchema } from "../../domain/grading.js";
import { compareSchema } from "../../domain/problem.js";
import { languageSchema } from "../../domain/program.js";
import { float } from "../../domain/value.js";
import { penaltyNameSchema } from "../../domain/verdict.js";
import { opensReasoning } from "../../grade/extract/sections.js";
import type { Grader } from "../../service/grading/grader.js";
import { responseOf } from "../../service/grading/response-of.js";
import type { Routes } from "../api.js";
import { termsOf } from "../caller.js";

const amount = z.coerce.number().optional();
const flag = z.stringbool().optional();
const penalty = z.coerce.number().min(0).optional();

/** These trainers can be given a URL and nothing else, so the URL holds the grade options. */
const urlOptionsSchema = z.strictObject({
  reward: rewardNameSchema.optional(),
  language: languageSchema.optional(),
  stepwise_all: amount,
  stepwise_none: amount,
  stepwise_scale: amount,
  ...(Object.fromEntries(penaltyNameSchema.options.map((name) => [`penalty_${name}`, penalty])) as Record<
    `penalty_${z.infer<typeof penaltyNameSchema>}`,
    typeof penalty
  >),
  speed_bonus: penalty,
  error_rates_false_positive: amount,
  error_rates_false_negative: amount,
  time_limit_ms: amount,
  compare_mode: compareSchema.shape.mode,
  compare_float_tolerance: amount,
  compare_absolute: flag,
  compare_ignore_case: flag,
  reasoning_open: flag.describe("Default: whether the prompt ends by opening a reasoning block"),
  max_timeouts: z.coerce.number().int().min(1).optional(),
  stop_at_first_failure: flag,
  cache: flag,
  record: flag,
});

/** The options that are objects in a request, by the prefix of their fields in a URL. */
const GROUPS = { stepwise_: "stepwise", penalty_: "penalties", error_rates_: "error_rates", compare_: "compare" };

function gradeOptionsOf(query: z.infer<typeof urlOptionsSchema>, prompt: unknown): Record<string, unknown> {
  const options: Record<string, unknown> = { reasoning_open: typeof prompt === "string" && opensReasoning(prompt) };
  for (const [name, value] of Object.entries(query)) {
    const [prefix = "", group] = Object.entries(GROUPS).find(([start]) => name.startsWith(start)) ?? [];
    options[group ?? name] = group ? { ...(options[group] as object), [name.slice(prefix.length)]: value } : value;
  }
  return options;
}

const labelSchema = z
  .union(
    [z.string(), z.record(z.string(), z.unknown()), z.array(z.unknown())],
    "a label is a problem reference, or the row's own tests",
  )
  .describe("A problem reference, or the row's own ground_truth or verification_info");

const LOGGED = ["accepted", "no_code", "time_limit", "hard_coded", "tampering"] as const;

function shareOf(replies: GradeReply[], name: (typeof LOGGED)[number]): number {
  const having = replies.filter(({ verdict, signals }) => [verdict, ...signals].includes(name));
  return having.length / Math.max(1, replies.length);
}

export function registerTrainerRoutes(api: Routes, grader: Grader): void {
  api.route(
    {
      method: "post",
      path: "/trainers/openrlhf",
      summary: "OpenRLHF's remote reward",
      access: "grade",
      givesProblems: true,
      query: urlOptionsSchema,
      body: z.object({ query: z.array(z.string()), prompts: z.array(z.string()), labels: z.array(labelSchema) }),
      reply: z.object({
        rewards: z.array(z.number()),
        scores: z.array(z.number()).describe("Pass rates, from 0 to 1 whatever the reward"),
        extra_logs: z.record(z.string(), z.number()),
      }),
    },
    async (input) => {
      const { query, prompts, labels } = input.body;
      if (prompts.length !== query.length || labels.length !== query.length) {
        throw new NearmissError("invalid_input", "query, prompts and labels must be lists of one length");
      }
      const items = query.map((text, at) => ({
        ...gradeOptionsOf(input.query, prompts[at]),
        ground_truth: labels[at],
        completion: responseOf(text, prompts[at] ?? ""),
      }));
      const replies = await grader.gradeAll(items, termsOf(input));
      return {
        rewards: replies.map((reply) => float(reply.reward)),
        scores: replies.map((reply) => float(reply.passed / reply.total)),
        extra_logs: Object.fromEntries(LOGGED.map((name) => [name, float(shareOf(replies, name))])),
      };
    },
  );

  api.route(
    {
      method: "post",
      path: "/trainers/slime",
      summary: "slime's remote reward",
      access: "grade",
      givesProblems: true,
      query: urlOptionsSchema,
      body: z.object({ prompt: z.unknown().optional(), response: z.string(), label: labelSchema }),
      reply: z.number(),
    },
    async (input) => {
      const item = {
        ...gradeOptionsOf(input.query, input.body.prompt),
        ground_truth: input.body.label,
        completion: input.body.response,
      };
      const [{ reward }] = (await grader.gradeAll([item], termsOf(input))) as [GradeReply];
      return float(reward);
    },
  );
}
