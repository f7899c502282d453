import type { Language } from "../../domain/program.js";
import type { CallTest } from "../../domain/test.js";
import type { Value } from "../../domain/value.js";
import { javascriptValue, pythonValue } from "./literals.js";
import { callOf, fieldOf, type Syntax, unwrap } from "./tree.js";

/** An assert that one call, with literal arguments, equals a literal. */
export interface LiteralAssert {
  callee: string;
  test: CallTest;
}

function pythonSides(statement: Syntax): Syntax[] | undefined {
  const method = callOf(statement);
  if (method?.callee === "self.assertEqual") return method.args.slice(0, 2);
  const comparison = statement.type === "assert_statement" ? unwrap(statement.parts[0]) : undefined;
  if (comparison?.type !== "comparison_operator" || comparison.parts.length !== 2) return undefined;
  const operator = comparison.tokens.map((token) => token.type).join(" ");
  // `is True` stays a script, since `1 == True`.
  return operator === "==" || (operator === "is" && comparison.parts[1]?.type === "none")
    ? comparison.parts
    : undefined;
}

function javascriptSides(statement: Syntax): Syntax[] | undefined {
  const call = callOf(statement);
  const comparison = call?.callee === "console.assert" || call?.callee === "assert" ? unwrap(call.args[0]) : undefined;
  return comparison?.tokens[0]?.type === "===" ? comparison.parts : undefined;
}

export function literalAssert(statement: Syntax, language: Language): LiteralAssert | undefined {
  const python = language === "python";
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
    const name = argument.type === "keyword_argument" ? fieldOf(argument, "name")?.text : undefined;
    const value = read(name ? (fieldOf(argument, "value") as Syntax) : argument);
    if (value === undefined) return undefined;
    if (name) named.push([name, value]);
    else args.push(value);
  }
  const kwargs = named.length > 0 ? { kwargs: Object.fromEntries(named) } : {};
  return { callee: call.callee, test: { args, ...kwargs, expected, match: "python" } };
}
