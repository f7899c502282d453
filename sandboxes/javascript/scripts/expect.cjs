// The common matchers of Jest's `expect`, for scripts that were written for it.

const { ok } = require("node:assert");
const { isDeepStrictEqual } = require("node:util");

/** `toEqual` ignores classes, and members that are undefined. */
function plain(value, seen = new Map()) {
  if (seen.has(value)) return seen.get(value);
  if (!Array.isArray(value) && Object.prototype.toString.call(value) !== "[object Object]") return value;
  const copy = Array.isArray(value) ? new Array(value.length) : {};
  seen.set(value, copy);
  for (const [key, item] of Object.entries(value)) if (item !== undefined) copy[key] = plain(item, seen);
  return copy;
}

function throwsFitting(action, expected = "") {
  try {
    action();
  } catch (error) {
    const message = String(error?.message ?? error);
    if (typeof expected === "function") return error instanceof expected;
    return expected instanceof RegExp ? expected.test(message) : message.includes(expected.message ?? expected);
  }
  return false;
}

const MATCHERS = {
  toBe: Object.is,
  toEqual: (actual, expected) => isDeepStrictEqual(plain(actual), plain(expected)),
  toStrictEqual: isDeepStrictEqual,
  toBeCloseTo: (actual, expected, digits = 2) => Math.abs(actual - expected) < 10 ** -digits / 2,
  toBeTruthy: (actual) => Boolean(actual),
  toBeFalsy: (actual) => !actual,
  toBeNull: (actual) => actual === null,
  toBeUndefined: (actual) => actual === undefined,
  toBeDefined: (actual) => actual !== undefined,
  toBeNaN: Number.isNaN,
  toBeGreaterThan: (actual, bound) => actual > bound,
  toBeGreaterThanOrEqual: (actual, bound) => actual >= bound,
  toBeLessThan: (actual, bound) => actual < bound,
  toBeLessThanOrEqual: (actual, bound) => actual <= bound,
  toBeInstanceOf: (actual, type) => actual instanceof type,
  toContain: (actual, item) => (typeof actual === "string" ? actual : [...actual]).includes(item),
  toHaveLength: (actual, length) => actual.length === length,
  toMatch: (actual, pattern) => (typeof pattern === "string" ? actual.includes(pattern) : pattern.test(actual)),
  toContainEqual: (actual, item) => [...actual].some((it) => MATCHERS.toEqual(it, item)),
  toThrow: throwsFitting,
  toThrowError: throwsFitting,
};

/** `settle` gives the actual value to a check, at once or when a promise has it. */
function matchersOf(settle) {
  const matchers = (wanted) =>
    Object.fromEntries(
      Object.entries(MATCHERS).map(([name, test]) => [
        name,
        (...args) => settle((actual) => ok(test(actual, ...args) === wanted, `${name} failed`), test),
      ]),
    );
  return { ...matchers(true), not: matchers(false) };
}

function expect(actual) {
  const thrower = (error) => () => {
    throw error;
  };
  const rejection = (check, test) =>
    actual.then(
      () => ok(false, "the promise was not rejected"),
      (error) => check(test === throwsFitting ? thrower(error) : error),
    );
  return {
    ...matchersOf((check) => check(actual)),
    get resolves() {
      return matchersOf((check) => actual.then(check));
    },
    get rejects() {
      return matchersOf(rejection);
    },
  };
}

module.exports = { expect };
