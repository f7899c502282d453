import { z } from "zod";
import { NearmissError } from "../../domain/errors.js";
import { type GradeOptions, type GradeReply, rewardNameSchema } from "../../domain/grading.js";
import { languageSchema } from "../../domain/program.js";
import { failureSchema } from "../../domain/verdict.js";
import type { Grader } from "../../service/grading/grader.js";
import { responseOf } from "../../service/grading/response-of.js";
import type { Api } from "../api.js";
import { termsOf } from "../caller.js";

const amount = z.coerce.number().optional();
const penalty = z.coerce.number().min(0).optional();

/** These trainers can be given a URL and nothing else, so the URL holds the grade options. */
const urlOptionsSchema = z.strictObject({
  reward: rewardNameSchema.optional(),
  language: languageSchema.optional(),
  stepwise_all: amount,
  stepwise_none: amount,
  stepwise_scale: amount,
  ...(Object.fromEntries(failureSchema.options.map((verdict) => [`penalty_${verdict}`, penalty])) as Record<
    `penalty_${z.infer<typeof failureSchema>}`,
    typeof penalty
  >),
  speed_bonus: penalty,
  max_timeouts: z.coerce.number().int().min(1).optional(),
  stop_at_first_failure: z.stringbool().optional(),
  cache: z.stringbool().optional(),
  record: z.stringbool().optional(),
});

function gradeOptionsOf(query: z.infer<typeof urlOptionsSchema>): GradeOptions {
  const options = { stepwise: {} as Record<string, unknown>, penalties: {} as Record<string, unknown> };
  const plain: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(query)) {
    if (name.startsWith("stepwise_")) options.stepwise[name.slice("stepwise_".length)] = value;
    else if (name.startsWith("penalty_")) options.penalties[name.slice("penalty_".length)] = value;
    else plain[name] = value;
  }
  return { ...plain, ...options };
}

const labelSchema = z
  .union([z.string(), z.record(z.string(), z.unknown())], "a label is a problem reference, or the row's own tests")
  .describe("A problem reference, or the row's own ground_truth or verification_info");

function meanOf(replies: GradeReply[], figure: (reply: GradeReply) => number): number {
  return replies.reduce((sum, reply) => sum + figure(reply), 0) / Math.max(1, replies.length);
}

export function registerTrainerRoutes(api: Api, grader: Grader): void {
  api.route(
    {
      method: "post",
      path: "/trainers/openrlhf",
      summary: "OpenRLHF's remote reward",
      access: "grade",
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
      const options = gradeOptionsOf(input.query);
      const items = query.map((text, at) => ({
        ...options,
        ground_truth: labels[at],
        completion: responseOf(text, prompts[at] ?? ""),
      }));
      const replies = await grader.gradeAll(items, termsOf(input));
      const share = (verdict: string): number => meanOf(replies, (reply) => Number(reply.verdict === verdict));
      return {
        rewards: replies.map((reply) => reply.reward),
        scores: replies.map((reply) => reply.passed / reply.total),
        extra_logs: { accepted: share("accepted"), no_code: share("no_code"), time_limit: share("time_limit") },
      };
    },
  );

  api.route(
    {
      method: "post",
      path: "/trainers/slime",
      summary: "slime's remote reward",
      access: "grade",
      query: urlOptionsSchema,
      body: z.object({ prompt: z.unknown().optional(), response: z.string(), label: labelSchema }),
      reply: z.number(),
    },
    async (input) => {
      const item = { ...gradeOptionsOf(input.query), ground_truth: input.body.label, completion: input.body.response };
      return (await grader.gradeAll([item], termsOf(input)))[0]?.reward;
    },
  );
}
