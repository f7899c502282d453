import { pythonLiteral } from "../../domain/python-literal.js";
import type { CallTest, ScriptTest } from "../../domain/test.js";
import type { Value } from "../../domain/value.js";
import { assertAnswer } from "../python-tests.js";
import type { Annotations } from "./signature.js";

// Calls that only a script can make: those with linked lists or trees, and those that work in place.

export type ScriptReading = (test: CallTest) => ScriptTest;

const NODES = [
  { type: "ListNode", sign: /\.next\b/, build: "list_node", same: "is_same_list" },
  { type: "TreeNode", sign: /\.(?:left|right)\b/, build: "tree_node", same: "is_same_tree" },
];

function nodeIn(annotation: string): (typeof NODES)[number] | undefined {
  return NODES.find(({ type }) => annotation.includes(type));
}

function holdsMany(annotation: string): boolean {
  return /\b[Ll]ist\[/.test(annotation);
}

function expression(value: Value, annotation = ""): string {
  const node = nodeIn(annotation);
  if (!node || !Array.isArray(value)) return pythonLiteral(value);
  if (holdsMany(annotation)) return `[${value.map((item) => expression(item, node.type)).join(", ")}]`;
  return `${node.build}(${pythonLiteral(value)})`;
}

function assertOn(result: string, test: CallTest, annotation: string): string {
  const node = nodeIn(annotation);
  if (!node || !Array.isArray(test.expected)) return assertAnswer(result, test);
  const expected = expression(test.expected, annotation);
  if (!holdsMany(annotation)) return `assert ${node.same}(${result}, ${expected})`;
  return `result = ${result}\nassert len(result) == ${test.expected.length} and all(map(${node.same}, result, ${expected}))`;
}

/** A result of `None` means that the answer is what becomes of the first argument. */
export function readingFor({ parameters, result }: Annotations): ScriptReading {
  return (test) => {
    const { args, kwargs = {}, expected: _expected, also: _also, match: _match, ...notes } = test;
    const names = [...args.map(() => ""), ...Object.keys(kwargs).map((name) => `${name}=`)];
    const values = [...args, ...Object.values(kwargs)].map((value, at) => expression(value, parameters[at]));
    const call = (given: string[]): string => `candidate(${given.map((text, at) => names[at] + text).join(", ")})`;
    if (result !== "None") return { script: assertOn(call(values), test, result), ...notes };
    const check = assertOn("changed", test, parameters[0] ?? "");
    return { script: `changed = ${values[0]}\n${call(["changed", ...values.slice(1)])}\n${check}`, ...notes };
  };
}

/** Whether the annotations alone show that plain calls cannot be meant. */
export function needsScripts({ parameters, result }: Annotations, tests: CallTest[]): boolean {
  if (result === "None") return tests.some(({ expected }) => expected !== null);
  return [...parameters, result].some(nodeIn);
}

/** What a reference with no annotations may mean, by the attributes that it uses. */
export function guessedAnnotations(code: string, arity: number): Annotations[] {
  const types = ["", ...NODES.filter(({ sign }) => sign.test(code)).map(({ type }) => type)];
  const guesses = types.flatMap((type) =>
    [...types, "None"].map((result) => ({ parameters: Array<string>(arity).fill(type), result })),
  );
  // The first is the plain call.
  return guesses.slice(1);
}
