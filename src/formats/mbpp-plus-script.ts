import { pythonArguments, pythonLiteral } from "../domain/python-literal.js";
import type { Test } from "../domain/test.js";
import { readLiteral } from "./python-source.js";

const LOOP =
  /^def assertion\(out, exp, atol\):\n((?:[ \t].*\n|\n)+)inputs = (.*)\nresults = (.*)\nfor .*zip\(inputs, results\)+:\n +assertion\((\w+)\(\*inp\), exp, ([\d.e-]+)\)\s*$/m;
/** An `assertion` with no other words compares by `==`, with a tolerance for floats, or as sets. */
const PLAIN_WORDS = new Set(
  "out exp atol if else and not assert is_floats np allclose rtol e f exact_match set isinstance list tuple".split(" "),
);

export interface LoopedTests {
  tests: Test[];
  tolerance?: number;
}

/**
 * MBPP+ in MBPP's columns checks a hundred inputs in one loop, which needs numpy and gives no partial credit.
 * Where its comparison is a known one, each input becomes a test. `known` has the inputs that are tests already.
 */
export async function loopedTests(
  script: string,
  entryPoint: string | undefined,
  known: string[],
): Promise<LoopedTests> {
  const [, body = "", inputsText = "", resultsText = "", name, atol] = LOOP.exec(script) ?? [];
  const words: string[] = body.match(/[a-z_]+/gi) ?? [];
  const isPlain = name !== undefined && name === entryPoint && words.every((word) => PLAIN_WORDS.has(word));
  const [inputs, results] = isPlain ? await Promise.all([inputsText, resultsText].map(readLiteral)) : [];
  if (!Array.isArray(inputs) || !Array.isArray(results) || !inputs.every((args) => Array.isArray(args))) {
    return { tests: [{ script }] };
  }
  const asserts = known.join("\n").replace(/\s/g, "");
  const tests = inputs.slice(0, results.length).flatMap((args, at): Test[] => {
    const call = `${name}(${pythonArguments(args)})`;
    const expected = results[at] ?? null;
    if (asserts.includes(call.replace(/\s/g, ""))) return [];
    if (words.includes("set")) return [{ script: `assert set(${call}) == set(${pythonLiteral(expected)})` }];
    return [{ args, expected, match: "typed" }];
  });
  return { tests, tolerance: Number(atol) || undefined };
}
