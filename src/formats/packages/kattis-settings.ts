import { parse as parseYaml } from "yaml";
import { z } from "zod";
import { checkShape } from "../../domain/check-shape.js";
import { messageOf } from "../../domain/errors.js";
import type { Compare } from "../../domain/problem.js";
import { invalid } from "../containers/row.js";
import type { ReadContext } from "../format.js";
import type { PackageFiles } from "./package-files.js";

/** Words, which the legacy format writes as one string and later ones as a list. */
const words = z
  .union([z.string(), z.array(z.coerce.string())])
  .nullish()
  .transform((given) => [given ?? []].flat().join(" ").split(/\s+/).filter(Boolean));

const problemSchema = z.looseObject({
  problem_format_version: z.coerce.string().default("legacy"),
  type: words,
  validation: words,
  validator_flags: words,
  limits: z
    .object({
      time_limit: z.number().optional(),
      time_multiplier: z.number().optional(),
      time_multipliers: z.object({ ac_to_time_limit: z.number().optional() }).optional(),
      memory: z.number().optional(),
    })
    .nullish(),
});
export type KattisSettings = z.output<typeof problemSchema>;

const groupSchema = z.object({ output_validator_flags: words, output_validator_args: words });

async function readYaml<Shape>(files: PackageFiles, path: string, schema: z.ZodType<Shape>): Promise<Shape> {
  const text = (await files.firstText(path)) ?? "";
  try {
    return checkShape(schema, parseYaml(text, { uniqueKeys: false, logLevel: "error" }) ?? {});
  } catch (error) {
    throw invalid(`${path}: ${messageOf(error).split("\n")[0]}`);
  }
}

export function readSettings(files: PackageFiles): Promise<KattisSettings> {
  return readYaml(files, "problem.yaml", problemSchema);
}

/** The output validator's flags. A suite has one set of them, so groups of tests must agree. */
export async function validatorFlags(files: PackageFiles, settings: KattisSettings): Promise<string[]> {
  const given = new Set<string>();
  for (const path of files.list(/^data\/(?:(?:sample|secret)\/(?:.*\/)?)?(?:testdata|test_group)\.yaml$/)) {
    const group = await readYaml(files, path, groupSchema);
    const flags = [...group.output_validator_flags, ...group.output_validator_args].join(" ");
    if (flags) given.add(flags);
  }
  if (given.size > 1) throw invalid("data: groups of tests with different output validator flags cannot be one suite");
  return [...settings.validator_flags, ...[...given].flatMap((flags) => flags.split(" "))];
}

/** The default output validator, which ignores case unless it is told not to. */
export function compareOf(flags: string[], context: ReadContext): Compare {
  const after = (flag: string): number[] => (flags.includes(flag) ? [Number(flags[flags.indexOf(flag) + 1])] : []);
  const [both, absolute, relative] = ["float", "float_absolute", "float_relative"].map((it) =>
    after(`${it}_tolerance`),
  );
  const tolerances = [both, absolute, relative].flatMap((found) => found ?? []);
  if (tolerances.some(Number.isNaN)) throw invalid("problem.yaml: a tolerance is not a number");
  const isRelative = Boolean(both?.length || relative?.length);
  if (isRelative && !both?.length && absolute?.[0] !== relative?.[0]) {
    context.adjust("tolerances that now hold as both absolute and relative");
  }
  return {
    ...(flags.includes("space_change_sensitive") && { mode: "exact" }),
    ...(tolerances.length > 0 && { float_tolerance: Math.max(...tolerances), absolute: !isRelative }),
    ignore_case: !flags.includes("case_sensitive"),
  };
}

/** In seconds, from wherever one of the judges keeps it. */
export async function givenTimeLimit(files: PackageFiles, settings: KattisSettings): Promise<number | undefined> {
  const domjudge = /^timelimit *= *['"]?([\d.]+)/m.exec((await files.firstText("domjudge-problem.ini")) ?? "")?.[1];
  return settings.limits?.time_limit ?? (Number((await files.firstText(".timelimit")) ?? domjudge) || undefined);
}
