// Records how each part of a script ends. A part is one test: a check on a line, or a call of `test` or `it`.

const { AsyncLocalStorage } = require("node:async_hooks");
const { isPromise } = require("node:util").types;
const { describeError } = require("../realm/globals.cjs");

const { stringify } = JSON;
const then = Function.prototype.call.bind(Promise.prototype.then);

function failureOf(error) {
  const text = describeError(error) || "an empty exception";
  const noMemory = /^RangeError.*(?:allocation failed|maximum size exceeded)/.test(text);
  const status = text.startsWith("AssertionError") ? "failed" : noMemory ? "memory_limit" : "runtime_error";
  return { status, error: text };
}

function createParts({ plan, meter, guard, send, end, realProcess }) {
  const outcomes = new Map();
  // A check may go on in a timer or a promise, and fail long after its statement has ended.
  const owner = new AsyncLocalStorage();
  const open = new Set();
  const deferring = new Set();
  const unsettled = new Set();
  const micros = () => realProcess.cpuUsage().user + realProcess.cpuUsage().system;
  const born = micros();
  let rest;
  let since = born;
  let leavesToGo = plan.stopAfter ?? -1;
  let codeBefore;
  let isDrained = false;

  function record(name, outcome) {
    if (name === undefined) rest ??= outcome;
    else if (!outcomes.get(name)?.error) outcomes.set(name, outcome);
  }

  function measured(outcome) {
    const [start, now] = [since, micros()];
    since = now;
    const taken = meter.take();
    return { ...outcome, ...taken, ...(taken.status && { error: "out of steps" }), micros: now - start };
  }

  function finish() {
    end({ parts: Array.from(outcomes), rest: measured(rest ?? { status: "ok" }) });
  }

  function enter(name, defers) {
    if (plan.leftOut.includes(name)) return false;
    if (defers) deferring.add(name);
    open.add(name);
    codeBefore = realProcess.exitCode;
    owner.enterWith(name);
    send(stringify(["enter", name, Math.round((since - born) / 1000), Math.round(realProcess.uptime() * 1000)]));
    return true;
  }

  function close(name, outcome) {
    if (!open.delete(name)) return;
    guard.check();
    record(name, measured(outcome));
    owner.enterWith(undefined);
    send('["leave"]');
    if (--leavesToGo !== 0) return;
    // What these have put off will never run.
    for (const late of deferring) if (outcomes.get(late)?.status === "ok") outcomes.delete(late);
    finish();
  }

  /** Ends a statement that threw nothing. It fails if it has set the exit code. */
  function pass(name, hasMore) {
    const code = realProcess.exitCode;
    realProcess.exitCode = codeBefore;
    const status = hasMore ? "skipped" : "ok";
    close(name, code && code !== codeBefore ? { status: "failed", error: `exit code ${code}` } : { status });
  }

  const leave = (name, ...thrown) => close(name, thrown.length > 0 ? failureOf(thrown[0]) : { status: "ok" });
  const fail = (error) => record(owner.getStore(), failureOf(error));

  /** Node ends quietly when a promise never settles, and the checks that wait for it would be skipped. */
  function awaited(value) {
    if (!isPromise(value)) return value;
    const waiter = { name: owner.getStore() };
    const settle = () => unsettled.delete(waiter);
    unsettled.add(waiter);
    then(value, settle, settle);
    return value;
  }

  function track(value) {
    const name = owner.getStore();
    if (isPromise(value)) then(awaited(value), undefined, (error) => record(name, failureOf(error)));
    return value;
  }

  /** The body of a test, which reports to its runner as before. `doneAt` is the place of its callback, if any. */
  function recorded(name, body, doneAt) {
    function run(...args) {
      if (!enter(name)) throw new Error("this test ended an earlier run");
      const done = args[doneAt];
      const passOn = (error) => {
        leave(name, error);
        throw error;
      };
      if (body.length > doneAt) {
        args[doneAt] = (error) => {
          leave(name, ...(error ? [error] : []));
          done(error);
        };
      }
      try {
        const result = body.apply(this, args);
        if (isPromise(result)) return then(result, () => leave(name), passOn);
        return body.length > doneAt ? result : leave(name);
      } catch (error) {
        return passOn(error);
      }
    }
    return Object.defineProperty(run, "length", { value: body.length });
  }

  realProcess.on("uncaughtException", fail);
  realProcess.on("unhandledRejection", fail);
  realProcess.on("beforeExit", () => {
    isDrained = true;
  });
  // `node:test` sets the exit code in a listener of its own, so ours has to come after any.
  const { emit } = realProcess;
  realProcess.emit = function (event, ...args) {
    const heard = emit.call(this, event, ...args);
    if (event !== "exit") return heard;
    const code = realProcess.exitCode ?? args[0];
    const never = { status: "runtime_error", error: "a promise never settled" };
    const exited = code ? { status: "failed", error: `exit code ${code}` } : { status: "ok" };
    for (const { name } of isDrained ? unsettled : []) record(name, never);
    for (const name of open) record(name, isDrained ? never : exited);
    if (code) record(undefined, exited);
    return finish();
  };

  function abort(error) {
    record(undefined, failureOf(error));
    finish();
  }

  return { enter, leave, pass, fail, awaited, track, recorded, abort };
}

module.exports = { createParts };
