import type { Suite } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import { withSyntaxTree } from "../../grade/syntax.js";
import type { Sandbox } from "../../sandbox/run.js";
import type { Random } from "../random.js";
import { makeCppMutants } from "./cpp/make-cpp-mutants.js";
import { findSlips } from "./find-slips.js";
import { readSource } from "./read-source.js";
import { spread } from "./spread.js";
import { applyEdits } from "./tree.js";

export interface Mutant {
  /** The mutant as a plain program. */
  code: string;
  operator: string;
  /** A cheaper way to run it: a program shared by many mutants, which picks this one by its arguments. */
  run?: { program: Program; argv: string[] };
}

export interface MutantOptions {
  limit: number;
  random: Random;
  /** Its entry point and call tests tell which code counts and what types the arguments have. */
  suite?: Suite;
  /** With it, the shared C++ program is compiled, and rebuilt without any mutant that breaks the compile. */
  sandbox?: Sandbox;
  signal?: AbortSignal;
}

/** Copies of the program with one slip each, the subtlest first. The same seed gives the same mutants. */
export async function makeMutants(program: Program, options: MutantOptions): Promise<Mutant[]> {
  const source = await readSource(program, options.suite);
  const slips = await findSlips(source);
  if (program.language === "cpp") return makeCppMutants(program, source, slips, options);

  const mutants: Mutant[] = [];
  const seen = new Set<string>();
  for (const slip of spread(slips, options.random)) {
    if (mutants.length >= options.limit) break;
    const code = applyEdits(program.code, [slip]);
    if (seen.has(code)) continue;
    seen.add(code);
    const parses = source.root.broken || (await withSyntaxTree(program.language, code, (root) => !root.hasError));
    if (parses) mutants.push({ code, operator: slip.operator.name });
  }
  return mutants;
}
