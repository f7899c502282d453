import { parseJson } from "../domain/json.js";
import type { CallTest } from "../domain/test.js";
import { type Value, view } from "../domain/value.js";
import { callTests, looksWrapped, type Pair, restoreKeys } from "./input-output.js";

// A trainer's row has no reference to say how its calls are to be read. So a result passes on any reading that the
// graders made for these rows allow.

/** What `str` prints, where JSON has other words. */
const PYTHON_WORDS = new Map<Value, Value>([
  ["True", true],
  ["False", false],
  ["None", null],
]);

function asJson(text: Value): Value[] {
  try {
    return [typeof text === "string" ? parseJson(text, { tags: false }) : text];
  } catch {
    return [];
  }
}

/** verl's SandboxFusion scorer compares printed text, so its rows hold strings without their quotes. */
function hasBareAnswers(pairs: Pair[]): boolean {
  return pairs.some(
    ({ input, output }) =>
      typeof input === "string" && typeof output === "string" && !/^\s*[[{]./.test(output) && !asJson(output).length,
  );
}

function bareReadings(output: Value): Value[] {
  const word = PYTHON_WORDS.get(output);
  return word === undefined ? [output, ...asJson(output)] : [word, output];
}

function withReadings(test: CallTest, readings: Value[]): CallTest {
  const byText = new Map([...readings, ...readings.map(restoreKeys)].map((value) => [JSON.stringify(value), value]));
  const [expected = null, ...also] = byText.values();
  return also.length > 0 ? { ...test, expected, also } : { ...test, expected };
}

/** A row's call tests. With `integerKeys`, an argument that is a dictionary with keys of digits gets integers. */
export function rowCalls(pairs: Pair[], integerKeys: boolean): CallTest[] {
  const bare = hasBareAnswers(pairs);
  const tests = callTests(bare ? pairs.map(({ input }) => ({ input, output: null })) : pairs, "tests");
  // APPS wraps some problems' answers in a list. Calls that are written as text are never wrapped.
  const mayBeWrapped = looksWrapped(tests) && pairs.every(({ output }) => typeof output !== "string");
  return tests.map((test, at) => {
    const args = test.args.map((arg) => (integerKeys && view(arg).kind === "dict" ? restoreKeys(arg) : arg));
    const unwrapped = mayBeWrapped ? (test.expected as Value[]) : [];
    const readings = bare ? bareReadings((pairs[at] as Pair).output) : [...unwrapped, test.expected];
    return withReadings({ ...test, args }, readings);
  });
}
