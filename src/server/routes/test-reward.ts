import { z } from "zod";
import { describedProblemSource } from "../../service/grading/grade-request.js";
import type { Grader } from "../../service/grading/grader.js";
import { proposedTestSchema } from "../../service/test-reward/proposals.js";
import {
  TestRewarder,
  testRewardReplySchema,
  testRewardRequestSchema,
} from "../../service/test-reward/reward-tests.js";
import type { Api } from "../api.js";
import { termsOf } from "../caller.js";

export function registerTestRewardRoute(api: Api, grader: Grader): void {
  const rewarder = new TestRewarder(api.service, grader);
  api.route(
    {
      method: "post",
      path: "/grade/tests",
      summary: "Reward proposed tests: are they legal, are they right, and which faults do they newly kill?",
      access: "grade",
      body: testRewardRequestSchema,
      describedBody: testRewardRequestSchema.extend({
        problem: describedProblemSource.problem,
        tests: z.array(proposedTestSchema),
      }),
      reply: testRewardReplySchema,
    },
    (input) => rewarder.reward(input.body, termsOf(input)),
  );
}
