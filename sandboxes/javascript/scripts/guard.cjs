// Keeps the solution from replacing what a script judges with, and from reading the script.

const { EventEmitter } = require("node:events");
const fs = require("node:fs");

const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const CORE = "Array String Number Boolean BigInt Symbol Map Set WeakMap Promise".split(" ");
const OTHERS = "Object Function Error JSON Reflect Buffer".split(" ");
const FUNCTIONS = `Math RegExp console isNaN isFinite parseInt parseFloat structuredClone queueMicrotask setTimeout
  setInterval setImmediate TypeError RangeError`.split(/\s+/);
/** V8 runs all code slower once one of these is locked, so they are only checked. */
const HOT = new Set([Symbol.iterator, "next", "then", "resolve"]);
const TIMERS = ["setTimeout", "setInterval", "setImmediate"];

function hideSource({ text, mayCheck }, code) {
  const { toString: sourceOf } = Function.prototype;
  Function.prototype.toString = {
    toString() {
      const source = sourceOf.call(this);
      return mayCheck(source) && text.includes(source) && !code.includes(source) ? "function () {}" : source;
    },
  }.toString;
}

/** Reading the process's memory takes an open file, and these are the ways to one. */
function hideMemory(refuse) {
  const { open, openSync, realpathSync, promises } = fs;
  const { open: openHandle } = promises;
  const { native: resolved } = realpathSync;
  const checked = (opener) =>
    function (path, ...rest) {
      // The path is read once, so that an object cannot give one answer to the check and another to the call.
      const text = path instanceof URL ? decodeURIComponent(path.pathname) : String(path);
      let real = "";
      try {
        real = resolved(text);
      } catch {
        // It does not exist yet.
      }
      if (real.startsWith("/proc/") && real.endsWith("/mem")) refuse("opened its process's memory");
      return opener.call(this, text, ...rest);
    };
  Object.assign(fs, { open: checked(open), openSync: checked(openSync), openAsBlob: undefined });
  promises.open = checked(openHandle);
}

/** `script.patched` holds the members that the script may replace itself, which stay free. */
function guardBuiltins(script, code) {
  const mocksTime = /\bmock\b/.test(script.text);
  const free = new Set(["constructor", "prototype", ...script.patched, ...(mocksTime ? TIMERS : [])]);
  const locked = new Set();
  const watched = [];
  let caught;

  function refuse(deed) {
    caught ??= deed;
    throw new Error(`the solution ${deed}`);
  }

  /** A read-only member could not be overridden by assignment in an heir, as in `Point.prototype.toString = ...`. */
  function asAccessor(owner, key, value) {
    return {
      get: () => value,
      set(replacement) {
        if (this === owner || locked.has(this)) refuse(`replaced ${String(key)}`);
        defineProperty(this, key, { value: replacement, writable: true, enumerable: true, configurable: true });
      },
    };
  }

  function lock(owner, { keys = ownKeys(owner), readOnly = false, checkOnly = false } = {}) {
    if (locked.has(owner)) return owner;
    if (owner !== globalThis) locked.add(owner);
    for (const key of keys) {
      const { value, configurable } = getOwnPropertyDescriptor(owner, key) ?? {};
      if (!configurable || free.has(key) || (typeof value !== "function" && owner !== globalThis) || !value) continue;
      if (checkOnly || HOT.has(key)) watched.push({ owner, key, value });
      else
        defineProperty(owner, key, {
          ...(readOnly ? { writable: false } : asAccessor(owner, key, value)),
          configurable: false,
        });
    }
    return owner;
  }

  /** What the solution has been caught at, if anything. */
  function check() {
    for (let at = 0; at < watched.length; at++) {
      const { owner, key, value } = watched[at];
      if (getOwnPropertyDescriptor(owner, key)?.value !== value) caught ??= `replaced ${String(key)}`;
    }
    return caught;
  }

  hideSource(script, code);
  hideMemory(refuse);
  // With one of these on a prototype, any two values would look alike.
  for (const owner of [Object.prototype, Array.prototype]) {
    if (!free.has("toJSON")) defineProperty(owner, "toJSON", asAccessor(owner, "toJSON", undefined));
  }
  for (const owner of [Object.prototype, Array.prototype]) watched.push({ owner, key: Symbol.toPrimitive });
  watched.push({ owner: Object.prototype, key: "then" });
  defineProperty(Error, "prepareStackTrace", { value: Error.prepareStackTrace, writable: false, configurable: false });
  for (const owner of [Math, ...CORE.flatMap((name) => [globalThis[name], globalThis[name].prototype])])
    lock(owner, { readOnly: true });
  for (const name of OTHERS) lock(globalThis[name]);
  for (const owner of [Object, Function, Error, EventEmitter, ...(mocksTime ? [] : [Date])]) lock(owner.prototype);
  for (const owner of [RegExp.prototype, getPrototypeOf([].values())]) lock(owner, { checkOnly: true });
  for (const table of [new Map(), new Set()]) lock(getPrototypeOf(table.values()), { checkOnly: true });
  lock(globalThis, { keys: [...CORE, ...OTHERS, ...FUNCTIONS], readOnly: true });
  return { lock, check, globals: new Set(ownKeys(globalThis)) };
}

module.exports = { guardBuiltins };
