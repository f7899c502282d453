const { readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { prepareSolution } = require("./prepare.cjs");

const WATCH_MS = 10;
const MAX_ERROR_CHARACTERS = 2000;
const FAILURES = ["time_limit", "memory_limit"];

/** The modules under realm/ as one script, whose value is their `require`. */
function bundleRealm() {
  const folder = join(__dirname, "realm");
  const modules = readdirSync(folder).map(
    (name) => `"./${name}": (module, require) => {${readFileSync(join(folder, name), "utf8")}\n}`,
  );
  return `"use strict"; (${linkModules})({${modules.join(",")}})`;
}

function linkModules(sources) {
  const loaded = {};
  return function load(name) {
    if (!loaded[name]) {
      loaded[name] = { exports: {} };
      sources[name](loaded[name], load);
    }
    return loaded[name].exports;
  };
}

const REALM = bundleRealm();

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function digest(algorithm, bytes, encoding) {
  const { createHash } = require("node:crypto");
  return createHash(algorithm)
    .update(typeof bytes === "string" ? bytes : Buffer.from(bytes))
    .digest(encoding);
}

/** A line from the solution's side, which may be forged: it can claim a failure or a value, and nothing else. */
function readOutcome(line) {
  const { status, value, error, steps, coverage } = JSON.parse(line);
  // Whatever nests too deeply to be written again must throw here, where it counts against the solution.
  JSON.stringify([[[value, error, steps, coverage]]]);
  if (status !== "ok") return { status: FAILURES.includes(status) ? status : "runtime_error", error, steps, coverage };
  return { status, value, steps, coverage };
}

/** An isolate that is made again after it has been stopped. */
class Realm {
  constructor(ivm, memoryLimit) {
    Object.assign(this, { ivm, memoryLimit, held: [] });
  }

  /** Runs the realm on a program, in a new context. Gives a reference to its dispatcher. */
  open(source, filename, settings) {
    if (!this.isolate || this.isolate.isDisposed) {
      this.isolate = new this.ivm.Isolate({ memoryLimit: Math.max(8, Math.ceil(this.memoryLimit)) });
      this.realm = this.isolate.compileScriptSync(REALM, { filename: "runtime" });
      this.source = undefined;
    }
    if (this.source !== source) this.program = this.isolate.compileScriptSync(source, { filename });
    this.source = source;
    const context = this.isolate.createContextSync();
    const load = this.realm.runSync(context, { reference: true });
    // The program is one function expression, so nothing of it runs here.
    const program = this.program.runSync(context, { reference: true });
    const start = load.applySync(undefined, ["./solution.cjs"], { result: { reference: true } });
    const parts = [program.derefInto(), JSON.stringify(settings), new this.ivm.Callback(digest)];
    const dispatcher = start.applySync(undefined, parts, { result: { reference: true } });
    this.held.push(context, load, program, start, dispatcher);
    return dispatcher;
  }

  release() {
    for (const handle of this.held.splice(0)) handle.release();
  }

  stop() {
    if (this.isolate && !this.isolate.isDisposed) this.isolate.dispose();
  }
}

/** One solution's cases. */
class Session {
  constructor({ ivm, acorn }, request) {
    Object.assign(this, { acorn, request });
    this.solution = new Realm(ivm, request.memoryMb);
    try {
      this.prepared = prepareSolution(acorn, request.code, request.probe);
      this.sharing = request.probe?.reuse && this.prepared.stateless;
    } catch (error) {
      this.syntaxError = String(error);
    }
  }

  /** The outcomes of one or more cases, starting at `first`. */
  async runFrom(first) {
    const rest = this.request.cases.slice(first, this.sharing || this.syntaxError ? undefined : first + 1);
    if (this.syntaxError) return rest.map(() => ({ status: "compile_error", cpuMs: 0, error: this.syntaxError }));
    const outcomes = await this.watched(() => this.runCalls(rest));
    if (Array.isArray(outcomes) || rest.length === 1) return [outcomes].flat();
    // Something stopped the whole batch, so only single cases can show which one it was.
    this.sharing = false;
    return this.runFrom(first);
  }

  openSolution() {
    const { entryPoint, seed, probe, maxTimeouts, stopOnFailure } = this.request;
    const settings = {
      entryPoint,
      seed,
      probe,

      haltOnFailure: stopOnFailure,
      haltOnTimeout: !!maxTimeouts,
    };
    return this.solution.open(this.prepared.source, "solution.js", settings);
  }

  async runCalls(calls) {
    const solution = this.openSolution();
    this.started = cpuMs();
    const outcomes = [];
    for (let reply = await solution.apply(undefined, ["calls", JSON.stringify(calls)]); ; ) {
      const [state, ...lines] = reply.split("\n");
      outcomes.push(...lines.map(readOutcome));
      if (state !== "waiting") break;
      // Promises move on only between entries into the isolate.
      reply = await solution.apply(undefined, ["resume"]);
    }
    if (outcomes.length === 0 || outcomes.length > calls.length) throw new Error("the solution broke its runtime");
    return outcomes;
  }

  /** Runs under the CPU limit. Gives the list of outcomes, or one outcome for whatever stopped the run. */
  async watched(run) {
    this.started = cpuMs();
    const limit = this.request.cpuMs;
    const watch = setInterval(() => cpuMs() - this.started > limit && this.close(), WATCH_MS);
    let outcomes;
    let error = "";
    try {
      outcomes = await run();
    } catch (thrown) {
      error = String(thrown).slice(0, MAX_ERROR_CHARACTERS);
    }
    clearInterval(watch);
    this.solution.release();
    const used = cpuMs() - this.started;
    if (used > limit) return { status: "time_limit", cpuMs: used };
    if (this.solution.isolate?.isDisposed) return { status: "memory_limit", cpuMs: used };
    if (!outcomes) return { status: "runtime_error", cpuMs: used, error };
    return outcomes.map((outcome) => ({ ...outcome, cpuMs: used / outcomes.length }));
  }

  close() {
    this.solution.stop();
  }
}

module.exports = { Session };
