// Runs calls in an isolate. It shares a context with the solution, so the host believes only the data that it returns.

const { describeError, installGlobals, seededRandom } = require("./globals.cjs");
const { createMeter, loadSolution } = require("./load.cjs");
const { decode, encode } = require("./values.cjs");

/** A batch of calls ends after this long, so that together they never near one call's limit. */
const BATCH_MS = 20;
const { parse, stringify } = JSON;
const { now } = Date;

module.exports = (program, settingsText, digest) => {
  const { entryPoint, seed = 0, probe, haltOnFailure, haltOnTimeout } = parse(settingsText);
  const { tick, module } = installGlobals(digest);
  const meter = createMeter(probe);
  let solution;
  let waiting;

  const load = () => {
    Math.random = seededRandom(seed);
    solution ??= loadSolution(program, meter, module);
    return solution;
  };
  const failure = (error) => {
    const noMemory = error instanceof RangeError && /allocation failed|maximum size exceeded/.test(error.message);
    return { status: noMemory ? "memory_limit" : "runtime_error", error: describeError(error) };
  };
  const success = (value) => ({ status: "ok", value: encode(value) });
  const call = ({ args, kwargs }) => {
    try {
      const entry = load().entry(entryPoint);
      meter.take();
      const result = entry(...args.map(decode), ...(kwargs ? [decode(kwargs)] : []));
      if (!(result instanceof Promise)) return success(result);
      waiting = {};
      result
        .then(success)
        .catch(failure)
        .then((outcome) => Object.assign(waiting, outcome));
      return undefined;
    } catch (error) {
      return failure(error);
    }
  };

  const commands = {
    calls(text) {
      const started = now();
      let lines = "";
      for (const input of parse(text)) {
        const returned = call(input);
        if (!returned) return `waiting${lines}`;
        const outcome = { ...returned, ...meter.take() };
        lines += `\n${stringify(outcome)}`;
        const halts = outcome.status === "time_limit" ? haltOnTimeout || haltOnFailure : haltOnFailure;
        if ((halts && outcome.status !== "ok") || now() - started > BATCH_MS) break;
      }
      return `done${lines}`;
    },
    resume() {
      if (!waiting.status && tick()) return "waiting";
      const outcome = waiting.status ? waiting : { status: "runtime_error", error: "the promise never settled" };
      return `done\n${stringify({ ...outcome, ...meter.take() })}`;
    },
  };
  return (command, argument) => commands[command](argument);
};
