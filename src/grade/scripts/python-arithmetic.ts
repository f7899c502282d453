import { contains, float, int, sequence, type Value, type View, view } from "../../domain/value.js";

// Each function gives undefined unless it is sure of Python's own result, to the last bit.

const MAX_BITS = 4096;
/** A longer result is cheaper to store and send as the expression that makes it. */
const MAX_REPEATED_CHARACTERS = 4096;

function integers(operator: string, left: bigint, right: bigint): bigint | undefined {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "//" || operator === "%") {
    if (right === 0n) return undefined;
    const rest = ((left % right) + right) % right;
    return operator === "%" ? rest : (left - rest) / right;
  }
  const bits = left.toString(2).length;
  if (operator === "*") return bits < MAX_BITS ? left * right : undefined;
  if (operator === "<<") return right >= 0 && bits + Number(right) < MAX_BITS ? left << right : undefined;
  return operator === "**" && right >= 0 && bits * Number(right) < MAX_BITS ? left ** right : undefined;
}

function exactDouble(seen: View): number | undefined {
  if (seen.kind === "float") return seen.value;
  return seen.kind === "int" && Number.isSafeInteger(Number(seen.value)) ? Number(seen.value) : undefined;
}

/** Not `**`, whose rounding differs between libraries. */
function floats(operator: string, left?: number, right?: number): Value | undefined {
  if (left === undefined || right === undefined) return undefined;
  const result = { "+": left + right, "-": left - right, "*": left * right, "/": left / right }[operator];
  return result !== undefined && Number.isFinite(result) ? float(result) : undefined;
}

function repeated(value: Value, times: bigint): Value | undefined {
  const [seen, count] = [view(value), Math.max(Number(times), 0)];
  if (count * JSON.stringify(value).length > MAX_REPEATED_CHARACTERS) return undefined;
  if (seen.kind === "str") return seen.value.repeat(count);
  if (seen.kind !== "list" && seen.kind !== "tuple") return undefined;
  // The rows of `[[0]] * 2` are one object.
  const shares = seen.items.some((item) => contains(item, ({ kind }) => ["list", "set", "dict"].includes(kind)));
  return shares ? undefined : sequence(seen.kind, Array.from({ length: count }, () => seen.items).flat(1));
}

function joined(left: View, right: View): Value | undefined {
  if (left.kind === "str" && right.kind === "str") return left.value + right.value;
  if ((left.kind !== "list" && left.kind !== "tuple") || right.kind !== left.kind) return undefined;
  return sequence(left.kind, [...left.items, ...right.items]);
}

function signed(operator: string, seen: View): Value | undefined {
  if (operator !== "-" && operator !== "+") return undefined;
  if (seen.kind === "int") return int(operator === "-" ? -seen.value : seen.value);
  return seen.kind === "float" ? float(operator === "-" ? -seen.value : seen.value) : undefined;
}

/** The value of a Python operator on one or two constants. */
export function pythonArithmetic(operator = "", [first, second]: Value[] = []): Value | undefined {
  if (first === undefined) return undefined;
  if (second === undefined) return signed(operator, view(first));
  const [left, right] = [view(first), view(second)];
  if (left.kind === "int" && right.kind === "int" && operator !== "/") {
    const result = integers(operator, left.value, right.value);
    return result === undefined ? undefined : int(result);
  }
  const number = floats(operator, exactDouble(left), exactDouble(right));
  if (number !== undefined) return number;
  if (operator === "+") return joined(left, right);
  if (operator !== "*") return undefined;
  if (right.kind === "int") return repeated(first, right.value);
  return left.kind === "int" ? repeated(second, left.value) : undefined;
}
