import { apply, constant, type Expression, type Operator, variable } from "../../../spec/expression.js";

export const SUBSCRIPT = String.raw`_(?:\{[^{}]*\}|\d+|[A-Za-z])`;
/** A name with its subscript, if it has one. */
export const NAME = `[A-Za-z]+'?(?:${SUBSCRIPT})?`;

const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
export const NUMBER_WORD = `(?:${NUMBER_WORDS.join("|")})`;

export interface Parsed {
  expression: Expression;
  end: number;
}

/** Says whether a word of several letters is a variable. Single letters always are. */
export type IsName = (name: string) => boolean;

export function splitName(name: string): { base: string; subscript?: string } {
  const cut = name.indexOf("_");
  return cut < 0 ? { base: name } : { base: name.slice(0, cut), subscript: name.slice(cut + 1).replace(/[{}]/g, "") };
}

function named(name: string): Expression {
  const { base, subscript } = splitName(name);
  return subscript === undefined ? variable(base) : { ...variable(base), subscript };
}

const TOKEN = {
  series: new RegExp(String.raw` *([A-Za-z]+)_[01] *\+ *(?:\1_\d *\+ *)*\.\.\. *\+ *\1${SUBSCRIPT}`, "y"),
  sum: new RegExp(String.raw` *∑(?:${SUBSCRIPT})?(?:\^(?:\{[^{}]*\}|\w))?`, "y"),
  number: / *(\d+)(?:\.(\d+))?/y,
  numberWord: new RegExp(String.raw` *(${NUMBER_WORD})\b`, "y"),
  call: / *(min|max|gcd|abs|len|sum) *[({]/y,
  name: new RegExp(String.raw` *(${NAME})(?!-th\b)`, "y"),
  open: / *[({]/y,
  close: / *[)}]/y,
  bar: / *\|/y,
  comma: / *,/y,
  minus: / *-/y,
  caret: /\^/y,
  times: / *([*/%]|mod\b)/y,
  adjacent: /(?=[A-Za-z(])/y,
  plus: / *([+-])/y,
};

/** Reads the longest arithmetic expression that starts at `start`. Names keep their subscripts as written. */
export function parseExpression(text: string, start: number, isName: IsName): Parsed | undefined {
  let at = start;

  function take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = at;
    const match = pattern.exec(text) ?? undefined;
    if (match) at = pattern.lastIndex;
    return match;
  }

  function attempt(read: () => Expression | undefined): Expression | undefined {
    const before = at;
    const expression = read();
    if (!expression) at = before;
    return expression;
  }

  function name(): Expression | undefined {
    const written = take(TOKEN.name)?.[1];
    if (!written) return undefined;
    const { base, subscript } = splitName(written);
    if (base.replace("'", "").length === 1 || isName(base) || subscript) return named(written);
    const isProduct = base.length <= 3 && [...base].every(isName) && !/^(?:an|as|at|and|am|be|by)$/.test(base);
    return isProduct ? [...base].map(named).reduce((a, b) => apply("*", a, b)) : undefined;
  }

  function call(operator: Operator): Expression | undefined {
    const operands: (Expression | undefined)[] = [];
    do operands.push(sum());
    while (take(TOKEN.comma));
    return operands.every((one) => one !== undefined) && take(TOKEN.close) ? apply(operator, ...operands) : undefined;
  }

  function atom(): Expression | undefined {
    const series = take(TOKEN.series);
    if (series) return apply("sum", named(`${series[1]}_i`));
    if (take(TOKEN.sum)) {
      const term = product();
      return term && apply("sum", term);
    }
    const [, whole, fraction] = take(TOKEN.number) ?? [];
    if (whole)
      return fraction
        ? { kind: "number", value: BigInt(whole + fraction), places: fraction.length }
        : constant(BigInt(whole));
    const spelled = take(TOKEN.numberWord)?.[1];
    if (spelled) return constant(NUMBER_WORDS.indexOf(spelled));
    const operator = take(TOKEN.call)?.[1];
    if (operator) return call(operator as Operator);
    const closer = take(TOKEN.open) ? TOKEN.close : take(TOKEN.bar) && TOKEN.bar;
    if (!closer) return name();
    const inner = sum();
    if (!inner || !take(closer)) return undefined;
    return closer === TOKEN.bar ? apply("abs", inner) : inner;
  }

  function factor(): Expression | undefined {
    if (take(TOKEN.minus)) {
      const operand = factor();
      if (operand?.kind === "number") return { ...operand, value: -operand.value };
      return operand && apply("-", constant(0), operand);
    }
    const base = atom();
    const exponent = base && attempt(() => take(TOKEN.caret) && factor());
    return base && exponent ? apply("^", base, exponent) : base;
  }

  function leftToRight(
    operand: () => Expression | undefined,
    operator: () => string | undefined,
  ): Expression | undefined {
    let left = operand();
    while (left) {
      const held: Expression = left;
      const longer = attempt(() => {
        const sign = operator();
        const right = sign && operand();
        return right ? apply(sign === "mod" ? "%" : (sign as Operator), held, right) : undefined;
      });
      if (!longer) break;
      left = longer;
    }
    return left;
  }

  const product = (): Expression | undefined =>
    leftToRight(factor, () => take(TOKEN.times)?.[1] ?? (take(TOKEN.adjacent) && "*"));
  const sum = (): Expression | undefined => leftToRight(product, () => take(TOKEN.plus)?.[1]);

  const expression = sum();
  return expression && { expression, end: at };
}

/** The expression that a whole text is, if it is one. */
export function wholeExpression(text: string, isName: IsName): Expression | undefined {
  const parsed = parseExpression(text, 0, isName);
  return parsed && !text.slice(parsed.end).trim() ? parsed.expression : undefined;
}
