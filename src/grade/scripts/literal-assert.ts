import { isPython } from "../../domain/languages/index.js";
import type { Language } from "../../domain/program.js";
import type { CallTest } from "../../domain/test.js";
import type { Value } from "../../domain/value.js";
import { field, type Node, namedChildren } from "../syntax-tree.js";
import { javascriptValue, pythonValue } from "./literals.js";
import { callOf, unwrap } from "./nodes.js";

/** An assert that one call, with literal arguments, equals a literal. */
export interface LiteralAssert {
  callee: string;
  test: CallTest;
}

function pythonSides(statement: Node): Node[] | undefined {
  const method = callOf(statement);
  if (method?.callee === "self.assertEqual") return method.args.slice(0, 2);
  const comparison = statement.type === "assert_statement" ? unwrap(namedChildren(statement)[0]) : undefined;
  const sides = namedChildren(comparison);
  if (comparison?.type !== "comparison_operator" || comparison.children.length !== 3) return undefined;
  const operator = comparison.children[1]?.type;
  // `is True` stays a script, since `1 == True`.
  return operator === "==" || (operator === "is" && sides[1]?.type === "none") ? sides : undefined;
}

function javascriptSides(statement: Node): Node[] | undefined {
  const call = callOf(statement);
  const comparison = call?.callee === "console.assert" || call?.callee === "assert" ? unwrap(call.args[0]) : undefined;
  return field(comparison, "operator")?.type === "===" ? namedChildren(comparison) : undefined;
}

export function literalAssert(statement: Node, language: Language): LiteralAssert | undefined {
  const python = isPython(language);
  const read = python ? pythonValue : javascriptValue;
  const [left, right] = (python ? pythonSides : javascriptSides)(statement) ?? [];
  if (!left || !right) return undefined;
  const reversed = read(right) === undefined;
  const [call, expected] = reversed ? [callOf(right), read(left)] : [callOf(left), read(right)];
  // `===` compares objects by identity, and tells null from undefined.
  if (!call || expected === undefined || (!python && typeof expected === "object")) return undefined;
  const args: Value[] = [];
  const named: [string, Value][] = [];
  for (const argument of call.args) {
    const name = argument.type === "keyword_argument" ? field(argument, "name")?.text : undefined;
    const value = read(name ? (field(argument, "value") as Node) : argument);
    if (value === undefined) return undefined;
    if (name) named.push([name, value]);
    else args.push(value);
  }
  const kwargs = named.length > 0 ? { kwargs: Object.fromEntries(named) } : {};
  return { callee: call.callee, test: { args, ...kwargs, expected, match: "python" } };
}
