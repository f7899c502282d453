import { z } from "zod";
import { gradeReplySchema, withFloatReward } from "../../domain/grading.js";
import { describedProblemSource, gradeRequestSchema } from "../../service/grading/grade-request.js";
import type { Grader } from "../../service/grading/grader.js";
import type { Routes } from "../api.js";
import { termsOf } from "../caller.js";
import { errorBody, errorBodySchema } from "../replies.js";

const describedRequest = gradeRequestSchema.extend(describedProblemSource).meta({
  "x-one-of": [Object.keys(describedProblemSource), ["code", "completion"]],
});

const GRADE = `Give one of problem, ground_truth and verification_info, and either code (a whole program) or completion \
(raw model text). An inline problem needs only its tests. An unknown field is refused.

Verdicts are cached by the suite's content, the exact code and the options that change verdicts. A result with a \
time-out is never kept, and identical solutions that arrive together run once.

Grades on stored problems count towards the live statistics, except with stop_at_first_failure or from nearmiss grade. \
With serve --keep-rollouts N, each problem also keeps the N distinct rollouts with the highest pass rates, of at most \
64 KB each, for the next evolve. Both are written every 10 seconds, before any route that needs the full token \
answers, and when the server stops.`;

const BATCH = `The batch is admitted or refused whole. Results come in order, and an item's error takes its place. \
Items with the same reference see the same version. Requests take turns, a few items at a time, so one solution does \
not wait for a large batch. The work of a client that has left is dropped.`;

export function registerGradeRoutes(api: Routes, grader: Grader): void {
  api.route(
    {
      method: "post",
      path: "/grade",
      summary: "Grade one solution",
      description: GRADE,
      access: "grade",
      givesProblems: true,
      body: z.unknown(),
      describedBody: describedRequest,
      reply: gradeReplySchema,
    },
    async (input) => (await grader.gradeAll([input.body], termsOf(input))).map(withFloatReward)[0],
  );

  api.route(
    {
      method: "post",
      path: "/grade/batch",
      summary: "Grade many solutions; one bad item spares the others",
      description: BATCH,
      access: "grade",
      givesProblems: true,
      body: z.strictObject({ items: z.array(z.unknown()) }),
      describedBody: z.object({ items: z.array(describedRequest) }),
      reply: z.object({ results: z.array(z.union([gradeReplySchema, errorBodySchema])) }),
    },
    async (input) => {
      const results = await grader.gradeEach(input.body.items, termsOf(input));
      return {
        results: results.map((result) => (result instanceof Error ? errorBody(result) : withFloatReward(result))),
      };
    },
  );
}
