/** How a problem's tests hand objects to the solution, learnt from what they did. */
import { isDeepStrictEqual } from "node:util";
import type { CallInput } from "../../domain/test.js";
import { contains, type Value } from "../../domain/value.js";
import type { Parameter } from "../read/calls/signature.js";
import type { NodeKind, Observation } from "./adapter.js";

type Call = Observation["calls"][number];

export interface Form extends Pick<Observation, "helpers" | "preamble"> {
  /** A class has one more, which lists its operations. */
  parameters: Parameter[];
  /** For a function that works in place, the argument that holds its answer. */
  changed?: number;
  /** For a class, the methods that return something. */
  answering?: string[];
}

const NODE_KINDS: NodeKind[] = ["linked", "tree"];

/** The kind and the values of what the adapter wrote for a node. */
export function nodeIn(value: Value | undefined): { kind: NodeKind; values: Value[] } | undefined {
  const entries = value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : [];
  const kind = NODE_KINDS.find((one) => one === entries[0]?.[0]);
  const values = entries[0]?.[1];
  return kind && entries.length === 1 && Array.isArray(values) ? { kind, values } : undefined;
}

export function kindsIn(value: Value | undefined): NodeKind[] {
  const node = nodeIn(value);
  return node ? [node.kind] : Array.isArray(value) ? value.flatMap(kindsIn) : [];
}

function parametersOf(calls: Omit<Call, "operations">[]): Parameter[] {
  const longest = calls.reduce((a, b) => (b.before.length > a.before.length ? b : a));
  return longest.before.map((_, at) => {
    const values = calls.map(({ before }) => before[at]);
    const [kind] = values.flatMap(kindsIn);
    const many = values.some(Array.isArray);
    return { name: longest.parameters[at] ?? "", ...(kind && { nodes: { kind, many } }) };
  });
}

/** Nothing where the calls are on plain values, or hold something that a new test could not make. */
export function formOf(observations: Observation[]): Form | undefined {
  const calls = observations.flatMap((one) => one.calls);
  const richest = observations.toSorted(
    (a, b) => JSON.stringify(b.helpers).length - JSON.stringify(a.helpers).length,
  )[0];
  if (!calls.length || !richest || contains(calls as Value, ({ kind }) => kind === "object")) return undefined;
  const helpers = Object.assign({}, ...observations.map((one) => one.helpers), richest.helpers);
  const form: Form = { helpers, preamble: richest.preamble, parameters: parametersOf(calls) };
  const operations = calls.flatMap((call) => call.operations ?? []);
  if (operations.length) {
    if (operations.some(({ before }) => kindsIn(before).length)) return undefined;
    const named = (method: string): typeof operations => operations.filter((one) => one.method === method);
    const methods = [...new Set(operations.map(({ method }) => method))];
    const listed = Object.fromEntries(methods.map((method) => [method, parametersOf(named(method))]));
    form.parameters.push({ name: "operations", methods: listed });
    form.answering = methods.filter((method) => named(method).some(({ result }) => result !== null));
  } else if (calls.every(({ result }) => result === null)) {
    const changed = form.parameters.findIndex((_, at) =>
      calls.some(({ before, after }) => !isDeepStrictEqual(before[at], after?.[at])),
    );
    if (changed < 0) return undefined;
    form.changed = changed;
  }
  const answers = [...calls, ...operations].map(({ result, after }) =>
    form.changed === undefined ? result : after?.[form.changed],
  );
  const compared = answers.flatMap(kindsIn);
  if (compared.some((kind) => !form.helpers[kind]?.same && !form.helpers[kind]?.read)) return undefined;
  const special =
    form.answering || form.changed !== undefined || compared.length || form.parameters.some(({ nodes }) => nodes);
  return special ? form : undefined;
}

/** A call as the spec sees it: a node is the list of its values, and a class's operations are one more argument. */
export function inputOfCall({ parameters }: Form, { before, operations }: Call): CallInput {
  const values = (value: Value): Value => nodeIn(value)?.values ?? [];
  const args = before.map((value, at) => {
    const nodes = parameters[at]?.nodes;
    return !nodes ? value : nodes.many && Array.isArray(value) ? value.map(values) : values(value);
  });
  return { args: operations ? [...args, operations.map((one) => [one.method, one.before])] : args };
}

/** The other way: the arguments with their nodes marked, and the operations apart. */
export function callOfInput(
  { parameters, answering }: Form,
  input: CallInput,
): { args: Value[]; operations?: [string, Value[]][] } {
  const args = input.args.map((value, at): Value => {
    const nodes = parameters[at]?.nodes;
    if (!nodes) return value;
    return nodes.many && Array.isArray(value) ? value.map((item) => ({ [nodes.kind]: item })) : { [nodes.kind]: value };
  });
  return answering ? { args: args.slice(0, -1), operations: args.at(-1) as [string, Value[]][] } : { args };
}
