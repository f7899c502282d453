import { type Expression, substitute, variable } from "../../../spec/expression.js";
import { type Choice, type Node, word } from "../../../spec/model.js";
import { NAME, splitName } from "../statement/math.js";
import type { Sentence, Statement } from "../statement/sections.js";

/** Where a sentence brings variables in. Words such as "positive" or "distinct" near it speak of them. */
export interface Declaration {
  sentence: Sentence;
  at: number;
  names: string[];
}

/** A reading of the format that has yet to be tried on the samples. */
export interface Draft {
  layout: Node[];
  /** Variables that are text even where they look like numbers. */
  texts: Set<string>;
  /** The lengths that the format itself gives to texts. */
  textLengths: Map<string, Expression>;
  declarations: Declaration[];
}

export function emptyDraft(layout: Node[] = []): Draft {
  return { layout, texts: new Set(), textLengths: new Map(), declarations: [] };
}

/** Turns the names of a count as written (`C_N`, `n_1`) into those of the layout. */
export function resolveCount(count: Expression, known: ReadonlySet<string>): Expression {
  return substitute(count, ({ name, subscript }) =>
    variable(known.has(`${name}_${subscript}`) ? `${name}_${subscript}` : name),
  );
}

const TAG = "type";
const QUERY = new RegExp(
  String.raw`(?:^(?:(?:type|query) \d ?[:.] *)?|")(\d|[+?!-]|[A-Za-z]{1,10}(?=[ "]))((?: ${NAME})*) ?(?:"|$|:|—|\(| - )`,
  "gi",
);

/** The forms that a statement gives to its queries, such as `1 l r` and `2 x`: a tag, then a choice. */
export function queryNodes({ lines }: Statement, samples: readonly string[]): Node[] | undefined {
  const leading = new Set(samples.flatMap((sample) => sample.match(/^\S+/gm) ?? []));
  const options: Choice["options"] = new Map();
  for (const line of [...lines.input, ...lines.legend]) {
    for (const [match, key = "", rest = ""] of line.replace(/^[-*•] +(?=\S+ \S|["\d])/, "").matchAll(QUERY)) {
      const names = rest
        .split(" ")
        .filter(Boolean)
        .map((name) => (/_[ijq]$/.test(name) ? splitName(name).base : name));
      const plausible =
        (/^\d$/.test(key) || leading.has(key)) && names.every((name) => splitName(name).base.length <= 3);
      if (!plausible || (!names.length && match.endsWith("(")) || options.get(key)?.length) continue;
      options.set(
        key,
        names.map((name) => word(name, false)),
      );
    }
  }
  return options.size > 1 ? [word(TAG, true), { kind: "choice", on: TAG, options }] : undefined;
}
