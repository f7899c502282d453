import { randomUUID } from "node:crypto";
import { NearmissError } from "../../domain/errors.js";
import type { Exit, Jail, LanguageRunner } from "../jail.js";
import { isSpent, outcomeOfEnding } from "../outcomes.js";
import type { AnswerCase, Limits, Outcome, RunRequest, ScriptCase } from "../run.js";
import { partOutcomes, WHOLE } from "./part-outcomes.js";
import { type Progress, type Report, readReports } from "./report.js";

/** What a process is told about one script. */
export interface Plan {
  script: string;
  parts: string[];
  /** Parts that killed an earlier process. */
  leftOut: string[];
  /** End the script once this many parts have ended. */
  stopAfter?: number;
}

/** Runs the first of these scripts, and any more that may share its process. It adds its own start to the limits. */
export type ScriptHost = (
  request: RunRequest,
  task: { plans: Plan[]; secret: string; limits: Limits },
  jail: Jail,
) => Promise<{ exit: Exit; output: Buffer }>;

/** One script on its way to a report. It takes several processes if the solution hangs or crashes in some part. */
interface Attempt {
  plan: Plan;
  /** Where each of the request's cases for this script goes. */
  cases: { index: number; part: string }[];
  /** The parts that killed a process, and how. */
  deaths: Map<string, Outcome>;
  /** What stands for all that `stopAfter` cuts off. */
  cutOff?: Outcome;
  /** How many times the limit for one test the process may take. */
  scale: number;
  cpuMs: number;
}

const MAX_BATCH_CHARACTERS = 1024 * 1024;
const MAX_BATCH_SCRIPTS = 64;
/** The parts before a slow one may take this share of a limit without a second run. */
const SLACK = 0.1;

function attemptsOf(cases: [number, ScriptCase][]): Attempt[] {
  const attempts: Attempt[] = [];
  const shared = new Map<string, Attempt>();
  for (const [index, { script, part = WHOLE, parts = [] }] of cases) {
    let attempt = shared.get(script);
    if (!attempt || attempt.plan.parts.join() !== parts.join()) {
      attempt = { plan: { script, parts, leftOut: [] }, cases: [], deaths: new Map(), scale: 1, cpuMs: 0 };
      attempts.push(attempt);
      shared.set(script, attempt);
    }
    attempt.cases.push({ index, part });
  }
  return attempts;
}

function takeBatch(attempts: Attempt[]): Attempt[] {
  let size = 0;
  const end = attempts.findIndex(({ plan, scale }, at) => {
    size += plan.script.length;
    return at > 0 && (size > MAX_BATCH_CHARACTERS || at >= MAX_BATCH_SCRIPTS || scale > 1);
  });
  return end < 0 ? attempts : attempts.slice(0, end);
}

function scaled(limits: Limits, { scale, plan }: Attempt): Limits {
  const factor = scale + (plan.parts.length > 0 ? SLACK : 0);
  return { ...limits, cpuMs: factor * limits.cpuMs, wallMs: limits.wallMs && factor * limits.wallMs };
}

function throwFault({ fault, error }: Report): void {
  if (fault === "bad_script") throw new NearmissError("invalid_input", `a test script does not compile: ${error}`);
  if (fault !== "no_pytest") return;
  const advice = "install it for NEARMISS_PYTHON, as with `python3 -m pip install pytest`";
  throw new NearmissError("toolchain_missing", `a test script needs pytest 7 or later: ${advice}`);
}

class ScriptRun {
  readonly outcomes = new Map<number, Outcome>();
  readonly #request: RunRequest;
  #timeoutsLeft: number;

  constructor(request: RunRequest, timeoutsLeft: number) {
    this.#request = request;
    this.#timeoutsLeft = timeoutsLeft;
  }

  async run(attempts: Attempt[], host: ScriptHost, jail: Jail): Promise<void> {
    let pending = attempts;
    let { exact } = this.#request;
    const { allowance } = this.#request;
    const mayGoOn = (): boolean => this.#timeoutsLeft > 0 && !(allowance && isSpent(allowance));
    while (pending[0] && (mayGoOn() || pending[0].cutOff)) {
      const [first] = pending;
      const batch = exact || first.deaths.size > 0 || first.cutOff || first.scale > 1 ? [first] : takeBatch(pending);
      const secret = randomUUID();
      const task = { plans: batch.map(({ plan }) => plan), secret, limits: scaled(this.#request.limits, first) };
      const { exit, output } = await host(this.#request, task, jail);
      if (allowance) allowance.cpuMs -= exit.cpuMs;
      const { reports, progress } = readReports(output, secret);
      reports.forEach(throwFault);
      // A limit that was broken overrules the report of the script that ran last.
      if (exit.limit && !reports.at(-1)?.goesOn) reports.pop();
      if (reports.length > 0 && exit.limit && exit.limit !== "time_limit") {
        // One script may have paid for another's garbage or output.
        exact = true;
        continue;
      }
      const stderr = this.#request.stderr ? exit.stderr.toString() : undefined;
      const dying = reports.at(-1)?.goesOn ?? reports.length === 0;
      for (const [at, report] of reports.entries()) {
        const attempt = batch[at] as Attempt;
        attempt.cpuMs = dying ? 0 : exit.cpuMs / reports.length;
        this.#finish(attempt, report, stderr);
      }
      const next = dying ? batch[reports.length] : undefined;
      // The limits were sized for the first script, so a later one with parts starts again.
      const isOver =
        next && (next === first || next.plan.parts.length === 0) && this.#noteDeath(next, exit, progress, stderr);
      pending = pending.slice(reports.length + (isOver ? 1 : 0));
    }
  }

  /** Plans the next run of a script whose process died. Says whether the script is over instead. */
  #noteDeath(attempt: Attempt, exit: Exit, { running, ended }: Progress, stderr?: string): boolean {
    const { plan, deaths } = attempt;
    const { cpuMs: limitMs } = this.#request.limits;
    const ending = outcomeOfEnding(exit);
    const death: Outcome =
      ending.status === "ok"
        ? { status: "runtime_error", cpuMs: exit.cpuMs, error: "exited before the script ended" }
        : ending;
    const timedOut = death.status === "time_limit";
    const slept = timedOut && exit.cpuMs < limitMs;
    const beganLate =
      running && (slept ? running.wallMs > attempt.scale * limitMs : exit.cpuMs - running.cpuMs < limitMs);
    if (timedOut && beganLate && attempt.scale < plan.parts.length) {
      attempt.scale = Math.min(3 * attempt.scale, plan.parts.length);
      return false;
    }
    if (timedOut) this.#timeoutsLeft--;
    const isNew = running && !deaths.has(running.name) && deaths.size <= plan.parts.length;
    if (running && isNew) {
      deaths.set(running.name, death);
      plan.leftOut.push(running.name);
    }
    const goesOn = isNew && this.#timeoutsLeft > 0 && plan.parts.some((name) => !deaths.has(name));
    if (goesOn && !attempt.cutOff) return false;
    const unreached: Outcome = isNew ? { status: "skipped", cpuMs: 0 } : death;
    // The parts that had ended were not signed for, so they are run once more.
    if (ended > 0 && !attempt.cutOff) {
      Object.assign(attempt, { cutOff: unreached, plan: { ...plan, stopAfter: ended } });
      return false;
    }
    attempt.cutOff = unreached;
    attempt.cpuMs += isNew ? 0 : exit.cpuMs;
    this.#finish(attempt, { parts: new Map(), rest: death }, stderr);
    return true;
  }

  #finish({ plan, cases, deaths, cutOff, cpuMs }: Attempt, report: Report, stderr?: string): void {
    const parts = new Map([...report.parts, ...deaths]);
    const rest = cutOff && cutOff.status !== "skipped" ? cutOff : report.rest;
    const outcomes = partOutcomes(plan.parts, { ...report, parts, rest }, this.#request.limits.cpuMs);
    cases.forEach(({ index, part }, at) => {
      const isSkipped = cutOff?.status === "skipped" && !parts.has(part) && !report.tampering;
      const outcome = { ...(isSkipped ? cutOff : (outcomes.get(part) as Outcome)) };
      // Only measured time is reported, so that a solution can neither hide its time nor send word through it.
      if (!deaths.has(part) && !this.#request.probe) outcome.cpuMs = isSkipped ? 0 : cpuMs / outcomes.size;
      if (stderr !== undefined && outcome.status !== "ok") outcome.stderr = stderr;
      if (report.calls && at === 0) outcome.calls = report.calls;
      this.outcomes.set(index, outcome);
    });
  }
}

/** A language's runner, with its script cases given to `host`. */
export function withScripts(runner: LanguageRunner<AnswerCase>, host: ScriptHost): LanguageRunner {
  async function run(request: RunRequest, jail: Jail): Promise<Outcome[]> {
    const scripts = request.cases.flatMap((it, at): [number, ScriptCase][] => ("script" in it ? [[at, it]] : []));
    const cases = request.cases.filter((testCase): testCase is AnswerCase => !("script" in testCase));
    if (scripts.length === 0) return runner.run({ ...request, cases }, jail);
    const others = cases.length > 0 ? await runner.run({ ...request, cases }, jail) : [];
    const [first] = others;
    if (first?.status === "compile_error") return request.cases.map(() => ({ ...first }));
    const timeouts = others.filter(({ status }) => status === "time_limit").length;
    const scriptRun = new ScriptRun(request, (request.maxTimeouts ?? Number.POSITIVE_INFINITY) - timeouts);
    await scriptRun.run(attemptsOf(scripts), host, jail);
    let [taken, hasStopped] = [0, false];
    return request.cases.map((testCase, at) => {
      const found = "script" in testCase ? scriptRun.outcomes.get(at) : others[taken++];
      const outcome: Outcome = found && !hasStopped ? found : { status: "skipped", cpuMs: 0 };
      hasStopped ||= !!request.stopOnFailure && outcome.status !== "ok";
      return outcome;
    });
  }
  return { ...runner, run };
}
