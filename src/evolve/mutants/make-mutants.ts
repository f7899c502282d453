import type { Program } from "../../domain/program.js";
import { parses } from "../../grade/syntax-tree.js";
import { makeCppMutants } from "./cpp/make-cpp-mutants.js";
import { declarationMutants } from "./declarations.js";
import { DIALECTS } from "./dialects.js";
import { findSlips } from "./find-slips.js";
import type { Mutant, MutantOptions } from "./mutant.js";
import { readSource } from "./read-source.js";
import { spread } from "./spread.js";
import { applyEdits } from "./tree.js";

/** Copies of the program with one slip each, the subtlest first. The same seed gives the same mutants. */
export async function makeMutants(program: Program, options: MutantOptions): Promise<Mutant[]> {
  const dialect = DIALECTS[program.language];
  if (!dialect) return [];
  const source = await readSource(program, dialect, options.suite);
  const slips = await findSlips(source);
  const declared = declarationMutants(source).slice(0, Math.floor(options.limit / 4));
  const rest = { ...options, limit: options.limit - declared.length };
  if (dialect.sharesBuild) return [...(await makeCppMutants(program, source, slips, rest)), ...declared];

  const mutants: Mutant[] = [];
  const seen = new Set<string>();
  for (const slip of spread(slips, options.random)) {
    if (mutants.length >= rest.limit) break;
    const code = applyEdits(program.code, [slip]);
    if (seen.has(code)) continue;
    seen.add(code);
    if (source.root.broken || (await parses(program.language, code)))
      mutants.push({ code, operator: slip.operator.name });
  }
  return [...mutants, ...declared];
}
