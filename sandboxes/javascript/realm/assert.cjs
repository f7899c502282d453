// The parts of `node:assert` that a solution's own examples use. An isolate has none.

class AssertionError extends Error {
  name = "AssertionError";
}

// biome-ignore lint/suspicious/noDoubleEquals: the legacy assertions are loose by definition.
const looselyEqual = (left, right) => left == right || Object.is(left, right);
const isObject = (value) => typeof value === "object" && value !== null;
const tagOf = (value) => Object.prototype.toString.call(value);

function deeplyEqual(left, right, same) {
  if (!isObject(left) || !isObject(right)) return !isObject(left) && !isObject(right) && same(left, right);
  if (left === right) return true;
  if (tagOf(left) !== tagOf(right)) return false;
  if (left instanceof Date) return left.getTime() === right.getTime();
  if (left instanceof RegExp || left instanceof Error) return String(left) === String(right);
  if (left instanceof Set || left instanceof Map) {
    const spare = [...right];
    const paired = (item) => {
      const at = spare.findIndex((other) => deeplyEqual(item, other, same));
      return at >= 0 && spare.splice(at, 1).length > 0;
    };
    return left.size === right.size && [...left].every(paired);
  }
  const keys = Object.keys(left);
  if (keys.length !== Object.keys(right).length || (Array.isArray(left) && left.length !== right.length)) return false;
  return keys.every((key) => Object.hasOwn(right, key) && deeplyEqual(left[key], right[key], same));
}

const isDeepStrictEqual = (left, right) => deeplyEqual(left, right, Object.is);
const isDeepEqual = (left, right) => deeplyEqual(left, right, looselyEqual);

function ok(holds, message = "the assertion does not hold") {
  if (!holds) throw message instanceof Error ? message : new AssertionError(message);
}

function fits(error, expected) {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === "function") {
    if (expected.prototype !== undefined && error instanceof expected) return true;
    return !(expected === Error || expected.prototype instanceof Error) && expected(error) === true;
  }
  if (!isObject(expected)) return true;
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  return keys.every((key) =>
    expected[key] instanceof RegExp ? expected[key].test(error[key]) : isDeepStrictEqual(error[key], expected[key]),
  );
}

function throwsFitting(action, expected) {
  try {
    action();
  } catch (error) {
    return fits(error, expected);
  }
  return false;
}

function assertModule(equal, deepEqual) {
  const tests = { equal, deepEqual, strictEqual: Object.is, deepStrictEqual: isDeepStrictEqual };
  const pairs = Object.entries(tests).flatMap(([name, test]) => [
    [name, (left, right, message = `${name} failed`) => ok(test(left, right), message)],
    [`not${name[0].toUpperCase()}${name.slice(1)}`, (left, right, message) => ok(!test(left, right), message)],
  ]);
  const rejects = (action, expected) =>
    Promise.resolve(typeof action === "function" ? action() : action).then(
      () => ok(false, "missing expected rejection"),
      (error) => ok(fits(error, expected), "rejected with another error"),
    );
  return Object.assign((holds, message) => ok(holds, message), Object.fromEntries(pairs), {
    AssertionError,
    ok,
    rejects,
    fail: (message) => ok(false, message),
    match: (text, pattern, message) => ok(pattern.test(text), message),
    throws: (action, expected) => ok(throwsFitting(action, expected), "missing expected exception"),
    doesNotThrow: (action) => void action(),
  });
}

const assert = assertModule(looselyEqual, isDeepEqual);
assert.strict = assertModule(Object.is, isDeepStrictEqual);
assert.strict.strict = assert.strict;

module.exports = { assert, isDeepStrictEqual };
