/** Writes a test on plain values as a script that uses the problem's own helpers. */
import { stringifyJson } from "../../domain/json.js";
import type { Language } from "../../domain/program.js";
import { pythonLiteral } from "../../domain/python-literal.js";
import type { Allowance, CallTest } from "../../domain/test.js";
import { contains, type Value, view } from "../../domain/value.js";
import { callOfInput, type Form, kindsIn, nodeIn } from "./form.js";

const TOLERANCE = 1e-5;

interface Syntax {
  literal(value: Value): string;
  declare(name: string, value: string): string;
  construct(args: string): string;
  equal(actual: string, expected: string): string;
  length(list: string): string;
  near(actual: string, expected: number, tolerance: number): string;
  sorted(list: string, inner: boolean): string;
  check(conditions: string[]): string;
}

const SYNTAX: Partial<Record<Language, Syntax>> = {
  python: {
    literal: pythonLiteral,
    declare: (name, value) => `${name} = ${value}`,
    construct: (args) => `candidate(${args})`,
    equal: (actual, expected) => `${actual} ${expected === "None" ? "is" : "=="} ${expected}`,
    length: (list) => `len(${list})`,
    near: (actual, expected, tolerance) => `abs(${actual} - ${expected}) <= ${tolerance}`,
    sorted: (list, inner) => `sorted(${inner ? `map(sorted, ${list})` : list})`,
    check: (conditions) => `assert ${conditions.join(" and ")}`,
  },
  javascript: {
    literal: (value) => stringifyJson(value),
    declare: (name, value) => `const ${name} = ${value};`,
    construct: (args) => `new candidate(${args})`,
    equal: (actual, expected) => `JSON.stringify(${actual} ?? null) === JSON.stringify(${expected})`,
    length: (list) => `${list}.length`,
    near: (actual, expected, tolerance) => `Math.abs(${actual} - ${expected}) <= ${tolerance}`,
    sorted: (list, inner) => `${list}.map((item) => JSON.stringify(${inner ? "[...item].sort()" : "item"})).sort()`,
    check: (conditions) => `require("node:assert").ok(${conditions.join(" && ")});`,
  },
};

export function writeScript(form: Form, language: Language, test: CallTest): string {
  const syntax = SYNTAX[language] as Syntax;
  const { declare, equal, literal } = syntax;

  function made(value: Value): string {
    const node = nodeIn(value);
    if (node) return node.values.length ? `${form.helpers[node.kind]?.build}(${literal(node.values)})` : literal(null);
    return Array.isArray(value) && kindsIn(value).length ? `[${value.map(made).join(", ")}]` : literal(value);
  }

  function conditions(actual: string, expected: Value, allow: Allowance = {}): string[] {
    const [node, seen] = [nodeIn(expected), view(expected)];
    const helper = node && form.helpers[node.kind];
    if (node)
      return [
        helper?.same
          ? `${helper.same}(${actual}, ${made(expected)})`
          : equal(`${helper?.read}(${actual})`, literal(node.values)),
      ];
    if (seen.kind === "float")
      return [syntax.near(actual, seen.value, (allow.tolerance ?? TOLERANCE) * Math.max(1, Math.abs(seen.value)))];
    if (!Array.isArray(expected)) return [equal(actual, literal(expected))];
    if (kindsIn(expected).length || contains(expected, ({ kind }) => kind === "float")) {
      const items = expected.flatMap((item, at) =>
        conditions(`${actual}[${at}]`, item, { tolerance: allow.tolerance }),
      );
      return [equal(syntax.length(actual), String(expected.length)), ...items];
    }
    const ordered = (list: string): string =>
      allow.any_order ? syntax.sorted(list, Boolean(allow.any_inner_order)) : list;
    return [equal(ordered(actual), ordered(literal(expected)))];
  }

  const { args, operations } = callOfInput(form, test);
  const written = args.map(made);
  const lines: string[] = [];
  const checks: string[] = [];
  if (operations) {
    lines.push(declare("subject", syntax.construct(written.join(", "))));
    for (const [at, [method, given]] of operations.entries()) {
      const call = `subject.${method}(${given.map(made).join(", ")})`;
      const answers = form.answering?.includes(method);
      lines.push(answers ? declare(`result${at}`, call) : call);
      if (answers) checks.push(...conditions(`result${at}`, (test.expected as Value[])[at] ?? null));
    }
  } else if (form.changed === undefined) {
    lines.push(declare("result", `candidate(${written.join(", ")})`));
    checks.push(...conditions("result", test.expected, test.allow));
  } else {
    lines.push(
      declare("changed", written[form.changed] ?? ""),
      `candidate(${written.with(form.changed, "changed").join(", ")})`,
    );
    checks.push(...conditions("changed", test.expected, test.allow));
  }
  return `${[form.preamble, ...lines, syntax.check(checks)].filter(Boolean).join("\n")}\n`;
}
