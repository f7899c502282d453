import { checkShape } from "../domain/check-shape.js";
import { contentHash } from "../domain/hash.js";
import { LIMITS } from "../domain/limits.js";
import { type Problem, problemSchema } from "../domain/problem.js";
import { checkSpec } from "../spec/compile-spec.js";
import { inField } from "../spec/fields.js";
import { invalid, megabytes } from "./containers/row.js";
import type { Draft, ReadContext } from "./format.js";
import { withTestlib } from "./testlib.js";

const MAX_ID_LENGTH = 500;

/** A reader's draft as a problem of the right shape, with an id. */
export function checkProblem(draft: Draft, context: ReadContext): Problem {
  const given = draft.solutions ?? [];
  const solutions = given.filter(({ code }) => code.length <= LIMITS.codeBytes);
  context.leaveOut(`solutions over ${megabytes(LIMITS.codeBytes)}`, given.length - solutions.length);
  const fields = {
    ...draft,
    id: draft.id ?? "unnamed",
    solutions,
    checker: withTestlib(draft.checker, context.testlib),
    validator: withTestlib(draft.validator, context.testlib),
    generator: withTestlib(draft.generator, context.testlib),
  };
  const problem = checkShape(
    problemSchema,
    Object.fromEntries(Object.entries(fields).filter(([, it]) => it !== undefined)),
  );
  const { spec, tests } = problem;
  if (spec)
    inField("spec", () =>
      checkSpec(
        spec,
        tests.flatMap((test) => ("script" in test || "kwargs" in test || test.provenance ? [] : [test])),
      ),
    );
  if (problem.id.length > MAX_ID_LENGTH || /[\p{Cc}\p{Cs}]/u.test(problem.id)) {
    throw invalid(`id: it must have at most ${MAX_ID_LENGTH} characters, and no control character`);
  }
  if (/^\.\.?$/.test(problem.id)) throw invalid('id: it cannot be "." or "..", which no URL can hold');
  // Test by test, since a whole suite may be too long for one string.
  const id = draft.id ?? contentHash({ ...problem, tests: problem.tests.map(contentHash) }).slice(0, 16);
  return { ...problem, id };
}
