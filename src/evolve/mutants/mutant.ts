import type { Suite } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import type { Random } from "../../domain/random.js";
import type { Sandbox } from "../../sandbox/run.js";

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
