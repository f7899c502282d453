import type { Program } from "../domain/program.js";

const INCLUDE = /^\s*#\s*include\s*["<]testlib\.h[">]/m;

export function lacksTestlib({ code, files }: Program): boolean {
  return INCLUDE.test(code) && !files?.["testlib.h"];
}

/** The program with the user's `testlib.h`, if it includes one and has none. */
export function withTestlib(program: Program | undefined, testlib: string | undefined): Program | undefined {
  if (!program || !testlib || !lacksTestlib(program)) return program;
  return { ...program, files: { ...program.files, "testlib.h": testlib } };
}
