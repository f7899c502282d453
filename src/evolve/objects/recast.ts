/**
 * Lets the search treat a problem with linked lists, trees, a class or an in-place function as one of plain calls.
 * Its sandbox puts the adapter round each call, and the tests that it finds are written as scripts afterwards.
 */
import { NearmissError } from "../../domain/errors.js";
import { isStdio, type Problem } from "../../domain/problem.js";
import { pythonArguments } from "../../domain/python-literal.js";
import { bareTest, type CallInput, type CallTest, type Test } from "../../domain/test.js";
import type { Value } from "../../domain/value.js";
import { caseOf, limitsOf } from "../../grade/judge.js";
import { withPrompt } from "../../grade/prompt.js";
import type { Case, Outcome, RunOptions, RunRequest, Sandbox } from "../../sandbox/run.js";
import { keyOf } from "../answers.js";
import { isOriginal } from "../build-input-space.js";
import { readSpec } from "../read/read-spec.js";
import type { SearchContext } from "../search.js";
import { hasAdapter, type Observation, observationSchema, runAdapted } from "./adapter.js";
import { callOfInput, type Form, formOf, inputOfCall } from "./form.js";
import { writeScript } from "./write-script.js";

const MAX_OBSERVED = 40;

export interface Recast {
  /** With a spec, which knows the arguments' forms. */
  problem: Problem;
  context: SearchContext;
  seeds: CallInput[];
  /** The search's tests as a suite holds them. Throws where the reference fails a script that was written. */
  asScripts(tests: Test[]): Promise<Test[]>;
}

/** A call test that expects nothing checks nothing, but it shows what an in-place function takes. */
function scriptOf(test: Test): string[] {
  if ("script" in test) return [test.script];
  return "expected" in test && test.expected === null ? [`candidate(${pythonArguments(test.args, test.kwargs)})`] : [];
}

function observed({ value }: Outcome): Observation | undefined {
  return observationSchema.safeParse(value).data;
}

function adaptedSandbox(sandbox: Sandbox, problem: Problem, form: Form, given: Set<string>): Sandbox {
  const shared = { helpers: form.helpers, setup: [problem.prompt ?? "", form.preamble] };
  const changed = form.changed === undefined ? {} : { changed: form.changed };

  async function record(request: RunRequest, options?: RunOptions): Promise<Outcome[]> {
    const tasks = request.cases.map((one) => ({ ...shared, script: "script" in one ? one.script : "" }));
    const outcomes = await runAdapted(sandbox, { ...request, probe: undefined }, tasks, options);
    return outcomes.map((outcome) => ({
      ...outcome,
      calls: observed(outcome)?.calls.map((call) => inputOfCall(form, call)),
    }));
  }

  /** A method that returns nothing in the given tests may return anything. */
  function answered(outcome: Outcome, input: CallInput): Outcome {
    const { operations } = callOfInput(form, input);
    if (!operations || !Array.isArray(outcome.value)) return outcome;
    const counts = operations.map(([method]) => form.answering?.includes(method));
    if (!counts.includes(true)) return { ...outcome, status: "skipped" };
    return { ...outcome, value: outcome.value.map((result, at): Value => (counts[at] ? result : null)) };
  }

  async function run(request: RunRequest, options?: RunOptions): Promise<Outcome[]> {
    if (request.entryPoint !== problem.entry_point) return sandbox.run(request, options);
    if (request.probe?.calls) return record(request, options);
    const isNew = (one: Case): one is CallInput => "args" in one && !given.has(keyOf(one));
    const [calls, others] = [request.cases.filter(isNew), request.cases.filter((one) => !isNew(one))];
    const tasks = calls.map((input) => ({ ...shared, ...changed, ...callOfInput(form, input) }));
    const adapted = calls.length ? await runAdapted(sandbox, request, tasks, options) : [];
    const direct = others.length ? await sandbox.run({ ...request, cases: others }, options) : [];
    return request.cases.map((one) =>
      isNew(one) ? answered(adapted.shift() as Outcome, one) : (direct.shift() as Outcome),
    );
  }

  return {
    run,
    ready: (language) => sandbox.ready(language),
    stats: () => sandbox.stats(),
    close: () => sandbox.close(),
  };
}

/** Nothing for a problem of plain calls or stdin, or where no reference shows what the tests do. */
export async function recastObjects(problem: Problem, context: SearchContext): Promise<Recast | undefined> {
  const language = problem.language ?? "python";
  const reference = problem.solutions.find((one) => one.label === "correct" && one.language === language);
  const scripts = [...new Set(problem.tests.filter(isOriginal).flatMap(scriptOf))].slice(0, MAX_OBSERVED);
  if (
    isStdio(problem) ||
    !problem.entry_point ||
    problem.checker ||
    !reference ||
    !scripts.length ||
    !hasAdapter(language)
  )
    return undefined;

  const request = {
    program: withPrompt(reference, problem),
    entryPoint: problem.entry_point,
    prompt: problem.prompt,
    limits: limitsOf(problem),
    maxTimeouts: 1,
  };
  const options = { priority: "evolve", signal: context.signal } as const;
  const tasks = scripts.map((script) => ({ helpers: {}, setup: [problem.prompt ?? ""], script }));
  const outcomes = await runAdapted(context.sandbox, request, tasks, options);
  const observations = outcomes.flatMap((outcome) => observed(outcome) ?? []);
  const form = formOf(observations);
  if (!form) return undefined;

  const seeds = observations.flatMap(({ calls }) => calls.map((call) => inputOfCall(form, call)));
  const given = new Set(problem.tests.flatMap((test) => ("args" in test ? [keyOf(test)] : [])));
  function written(test: Test): Test {
    if (!("args" in test) || given.has(keyOf(test))) return test;
    const { cluster, provenance } = test;
    return { script: writeScript(form as Form, language, bareTest(test) as CallTest), cluster, provenance };
  }
  const { isDisabled } = context;
  return {
    problem: {
      ...problem,
      spec: problem.spec ?? (await readSpec(problem, [reference], seeds, { signature: form.parameters })),
    },
    context: {
      ...context,
      sandbox: adaptedSandbox(context.sandbox, problem, form, given),
      isDisabled: isDisabled && ((test) => isDisabled("expected" in test ? written(test as Test) : test)),
    },
    seeds,
    async asScripts(tests) {
      const scripts = tests.map(written);
      const cases = scripts.filter((test, at) => test !== tests[at]).map(caseOf);
      const failed = (await context.sandbox.run({ ...request, cases }, options)).find(({ status }) => status !== "ok");
      if (failed)
        throw new NearmissError(
          "internal",
          `the reference fails a script that evolve wrote: ${failed.error ?? failed.status}`,
        );
      return scripts;
    },
  };
}
