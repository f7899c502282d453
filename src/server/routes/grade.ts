import { z } from "zod";
import { gradeReplySchema, withFloatReward } from "../../domain/grading.js";
import { describedProblemSource, gradeRequestSchema } from "../../service/grading/grade-request.js";
import type { Grader } from "../../service/grading/grader.js";
import type { Routes } from "../api.js";
import { termsOf } from "../caller.js";
import { errorBody, errorBodySchema } from "../replies.js";

const describedRequest = gradeRequestSchema.extend(describedProblemSource);

export function registerGradeRoutes(api: Routes, grader: Grader): void {
  api.route(
    {
      method: "post",
      path: "/grade",
      summary: "Grade one solution",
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
