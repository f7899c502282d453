import type { CallTest } from "../../domain/test.js";
import { sequence, type Value } from "../../domain/value.js";
import { looksWrapped, restoreKeys, unwrapped } from "../input-output.js";

// The ways in which datasets have bent a call's values to fit JSON, and have no flag to say so.

export type Change = (value: Value) => Value;

/** LeetCode strings often kept the quotes that they have on the page. */
function unquote(value: Value): Value {
  if (Array.isArray(value)) return value.map(unquote);
  return typeof value === "string" && /^".*"$/s.test(value) ? value.slice(1, -1) : value;
}

export function allTuples(value: Value): Value {
  return Array.isArray(value) ? sequence("tuple", value.map(allTuples)) : value;
}

export function innerTuples(value: Value): Value {
  return Array.isArray(value) ? value.map(allTuples) : value;
}

export function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function rewrite(tests: CallTest[], argument: Change, answer = argument): CallTest[] {
  return tests.map((test) => ({ ...test, args: test.args.map(argument), expected: answer(test.expected) }));
}

const same: Change = (value) => value;

/** Each way to read a suite's values, as given first. A reading is applied to a sample before it is to all. */
export function valueReadings(all: CallTest[]): ((tests: CallTest[]) => CallTest[])[] {
  type Reading = (tests: CallTest[]) => CallTest[];
  const choices: Reading[][] = [
    [...(looksWrapped(all) ? [unwrapped] : []), (tests) => rewrite(tests, same, (answer) => [answer])],
    [(tests) => rewrite(tests, unquote)],
    [(tests) => rewrite(tests, restoreKeys)],
    [(tests) => rewrite(tests, innerTuples, same), (tests) => rewrite(tests, allTuples, same)],
  ];
  const given = JSON.stringify(all);
  let readings: Reading[] = [(tests) => tests];
  for (const choice of choices) {
    const changes = choice.filter((change) => JSON.stringify(change(all)) !== given);
    readings = readings.concat(changes.flatMap((change) => readings.map((first) => (tests) => change(first(tests)))));
  }
  return readings;
}
