import type { Outcome } from "../run.js";
import type { Report } from "./report.js";

/** The part that stands for a script that has only one. */
export const WHOLE = "";

function hasFailed(outcome: Outcome): boolean {
  return outcome.status !== "ok" && outcome.status !== "skipped";
}

/**
 * An outcome for each listed part, such that all pass exactly when the script does.
 *
 * A part that was skipped, or never reached, passes only if all else does, so it earns nothing by itself. A failure
 * that belongs to no listed part goes to the last one, unless some part has failed already.
 */
export function partOutcomes(listed: string[], report: Report, limitMs: number): Map<string, Outcome> {
  const names = listed.length > 0 ? listed : [WHOLE];
  if (report.tampering) {
    const caught: Outcome = { status: "failed", cpuMs: 0, error: `the solution ${report.tampering}`, tampered: true };
    return new Map(names.map((name) => [name, { ...caught }]));
  }
  // The kill from outside comes late on purpose.
  const timed = (outcome: Outcome): Outcome =>
    outcome.status === "ok" && outcome.cpuMs > limitMs ? { ...outcome, status: "time_limit" } : outcome;
  const ended = new Map([...report.parts].map(([name, outcome]) => [name, timed(outcome)]));
  const rest = timed(report.rest);
  const isListed = new Set(listed);
  const unlisted = [...ended].filter(([name]) => !isListed.has(name)).map(([, outcome]) => outcome);
  const inside = listed.flatMap((name) => ended.get(name) ?? []).find(hasFailed);
  const noneRan = listed.length > 0 && ended.size === 0;
  const outside =
    [...unlisted, rest].find(hasFailed) ??
    (noneRan ? ({ status: "runtime_error", cpuMs: 0, error: "the script ran none of its tests" } as const) : undefined);

  const outcomes = new Map<string, Outcome>();
  for (const name of names) {
    const own = ended.get(name);
    const borrowed = outside ?? inside ?? { ...mergedMeasures([...unlisted, rest]), status: "ok", cpuMs: 0 };
    const takesRest = outside && !inside && name === names.at(-1);
    outcomes.set(name, { ...(own && own.status !== "skipped" && !takesRest ? own : borrowed) });
  }
  return outcomes;
}

/** What a probe found in several stretches of one run. */
function mergedMeasures(outcomes: Outcome[]): Pick<Outcome, "steps" | "coverage"> {
  const steps = outcomes.flatMap((outcome) => outcome.steps ?? []);
  const coverage = outcomes.flatMap((outcome) => outcome.coverage ?? []);
  return {
    ...(steps.length > 0 && { steps: Math.max(...steps) }),
    ...(outcomes.some((outcome) => outcome.coverage) && { coverage: [...new Set(coverage)] }),
  };
}
