import { z } from "zod";
import { NearmissError } from "../../domain/errors.js";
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

const DESCRIPTION = `Scores up to 256 tests for a problem that has a correct solution. A script must be asserts that \
compare a call on literals with a literal. The answer may be left out, to train a writer of inputs. A malformed test \
is illegal, and is not an error.

A test is legal if the problem's validator accepts its input, or without one, if what evolve read of the input allows \
it. The references must also give it one answer in good time, as they must for a test that evolve adds. Without a \
validator, legality is a guess that a policy can learn to exploit, so attach one before training on this reward.

The survivors are at most 200 faults of the last evolve, and solutions labelled wrong, that pass the whole suite.

The reply confirms a guessed answer, so on a stored problem the grade-only token is refused: send NEARMISS_TESTS_TOKEN.`;

export function registerTestRewardRoute(api: Api, grader: Grader): void {
  const rewarder = new TestRewarder(api.service, grader);
  api.route(
    {
      method: "post",
      path: "/grade/tests",
      summary: "Reward proposed tests: are they legal, are they right, and which faults do they newly kill?",
      description: DESCRIPTION,
      access: "grade",
      body: testRewardRequestSchema,
      describedBody: testRewardRequestSchema.extend({
        problem: describedProblemSource.problem,
        tests: z.array(proposedTestSchema),
      }),
      reply: testRewardReplySchema,
    },
    (input) => {
      if (input.caller.role === "grade" && typeof input.body.problem === "string") {
        throw new NearmissError(
          "forbidden",
          "this reveals a stored problem's answers, so it needs NEARMISS_TESTS_TOKEN",
        );
      }
      return rewarder.reward(input.body, termsOf(input));
    },
  );
}
