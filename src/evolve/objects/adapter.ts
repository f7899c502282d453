/** Runs a solution behind an adapter in the jail, which turns nodes and objects into plain values. */
import { readFileSync } from "node:fs";
import { z } from "zod";
import { packagePath } from "../../domain/package-path.js";
import type { Language } from "../../domain/program.js";
import { valueSchema } from "../../domain/test.js";
import { dict, type Value } from "../../domain/value.js";
import type { Outcome, RunOptions, RunRequest, Sandbox } from "../../sandbox/run.js";

const identifier = z.string().regex(/^[A-Za-z_$][\w$]*$/);

/** The functions with which a problem's tests make nodes, compare them or read them back; and the nodes' fields. */
const helperSchema = z.object({
  build: identifier,
  same: identifier.optional(),
  read: identifier.optional(),
  value: z.string(),
  links: z.array(z.string()),
});
const callSchema = z.object({
  method: identifier.or(z.literal("")),
  parameters: z.array(z.string()),
  before: z.array(valueSchema),
  after: z.array(valueSchema).optional(),
  result: valueSchema.optional(),
});

/** What a script did. It comes from the jail, so its shape is checked. */
export const observationSchema = z.object({
  helpers: z.object({ linked: helperSchema.optional(), tree: helperSchema.optional() }),
  /** The script's own definitions, which a new script needs too. */
  preamble: z.string(),
  calls: z.array(callSchema.extend({ operations: z.array(callSchema).optional() })),
});
export type Observation = z.infer<typeof observationSchema>;
export type NodeKind = keyof Observation["helpers"];

type Request = Omit<RunRequest, "cases">;

let appended: string | undefined;

/** Python's runner has the adapter in it. JavaScript's is appended to the solution, and called in its place. */
const ADAPTED: Partial<Record<Language, (request: Request) => Request>> = {
  python: (request) => ({ ...request, probe: { ...request.probe, objects: true } }),
  javascript({ program, ...request }) {
    appended ??= readFileSync(packagePath("sandboxes", "javascript", "objects.cjs"), "utf8");
    return {
      ...request,
      program: { ...program, code: `${program.code}\n\n${appended}` },
      entryPoint: "nearmiss_adapter",
    };
  },
};

export const hasAdapter = (language: Language): boolean => language in ADAPTED;

/** One outcome for each task. */
export function runAdapted(
  sandbox: Sandbox,
  request: Request,
  tasks: Record<string, unknown>[],
  options?: RunOptions,
): Promise<Outcome[]> {
  const cases = tasks.map((task) => ({
    args: [dict(Object.entries({ ...task, entry: request.entryPoint }) as [string, Value][])],
  }));
  return sandbox.run({ ...(ADAPTED[request.program.language]?.(request) ?? request), cases }, options);
}
