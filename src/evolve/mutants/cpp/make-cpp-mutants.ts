import { DEFAULT_MEMORY_MB, DEFAULT_TIME_MS } from "../../../domain/limits.js";
import type { Program } from "../../../domain/program.js";
import type { Slip } from "../find-slips.js";
import type { Mutant, MutantOptions } from "../mutant.js";
import type { Source } from "../operator.js";
import { spread } from "../spread.js";
import { applyEdits } from "../tree.js";
import { hostOf } from "./hosts.js";
import { blamedMutants, COMPILE_ONLY, type Switched, sharedProgram } from "./shared-program.js";

const MAX_COMPILES = 4;

async function compileError(program: Program, { sandbox, signal }: MutantOptions): Promise<string | undefined> {
  const limits = { cpuMs: DEFAULT_TIME_MS, memoryMb: DEFAULT_MEMORY_MB, outputBytes: 1024 };
  const request = { program, cases: [{ input: "", argv: [COMPILE_ONLY] }], limits };
  const [outcome] = (await sandbox?.run(request, { priority: "evolve", signal })) ?? [];
  return outcome?.status === "compile_error" ? (outcome.error ?? "") : undefined;
}

/** Errors come cut to size, so a blamed mutant takes the others of its operator with it after the first try. */
function withoutBlamed(mutants: Switched[], error: string, tries: number): Switched[] {
  const blamed = blamedMutants(error);
  const culprits = mutants.filter(({ id }) => blamed.has(id));
  if (!culprits.length) return mutants.filter(({ host }) => host.type === "bool" && tries === 1);
  return mutants.filter(({ slip, host }) =>
    culprits.every(
      (culprit) => culprit.slip.operator !== slip.operator || (tries === 1 && culprit.host.node !== host.node),
    ),
  );
}

export async function makeCppMutants(
  reference: Program,
  source: Source,
  slips: Slip[],
  options: MutantOptions,
): Promise<Mutant[]> {
  const hosts = new Map(slips.map((slip) => [slip, hostOf(slip)]));
  const seen = new Set<string>();
  let switched: Switched[] = [];
  for (const slip of spread(
    slips.filter((each) => hosts.get(each)),
    options.random,
  )) {
    if (switched.length >= options.limit) break;
    const host = hosts.get(slip);
    const code = applyEdits(source.code, [slip]);
    if (host && !seen.has(code)) switched.push({ id: switched.length + 1, slip, host });
    seen.add(code);
  }

  for (let tries = 1; tries <= MAX_COMPILES && switched.length; tries++) {
    const program = { ...reference, code: sharedProgram(source, switched) };
    const error = await compileError(program, options);
    if (error !== undefined) {
      switched = withoutBlamed(switched, error, tries);
      continue;
    }
    return switched.map(({ id, slip }) => ({
      code: applyEdits(source.code, [slip]),
      operator: slip.operator.name,
      run: { program, argv: [String(id)] },
    }));
  }
  return [];
}
