import { posix } from "node:path";
import { languageOfFile } from "../../domain/languages/index.js";
import type { Program, Solution } from "../../domain/program.js";
import type { StdioTest } from "../../domain/test.js";
import { runValidator } from "../../grade/helper-programs.js";
import type { ReadContext } from "../format.js";
import { isPython2 } from "../python-solutions.js";
import type { PackageFiles } from "./package-files.js";

const INPUTS_TRIED = 3;

/** The files of each program under a folder, where a program is one file or one folder. */
export function programsUnder(files: PackageFiles, folder: RegExp): string[][] {
  const programs = new Map<string, string[]>();
  for (const path of files.list(folder)) {
    const name = new RegExp(`${folder.source}[^/]+`).exec(path)?.[0] ?? path;
    programs.set(name, [...(programs.get(name) ?? []), path]);
  }
  return [...programs.values()];
}

/** A program of one source file, with the headers or modules among `beside`. Undefined if it cannot be run. */
export async function programOf(
  files: PackageFiles,
  paths: string[],
  beside: string[] = [],
): Promise<Program | undefined> {
  const sources = paths.filter(languageOfFile);
  const main = sources.length === 1 ? sources[0] : sources.find((path) => /\/(?:__)?main(?:__)?\.py$/.test(path));
  const language = main && languageOfFile(main);
  if (!language) return undefined;
  const code = await files.text(main, { isCode: true });
  const included: Record<string, string> = {};
  for (const path of [...beside, ...paths]) {
    const { base, name } = posix.parse(path);
    const isUsed = paths.includes(path) ? /\.(?:h|hpp|py)$/.test(path) : code.includes(name);
    if (path !== main && isUsed && /^\w[\w.-]*$/.test(base)) included[base] = await files.text(path, { isCode: true });
  }
  return { language, code, ...(Object.keys(included).length > 0 && { files: included }) };
}

/** A jury's solution as a list of one, or of none where it cannot be run. */
export async function submissionOf(
  files: PackageFiles,
  paths: string[],
  label: Solution["label"],
  context: ReadContext,
): Promise<Solution[]> {
  const program = await programOf(files, paths);
  const usable = program && !program.files && !(await isPython2(program));
  if (usable) return [{ language: program.language, code: program.code, ...(label && { label }) }];
  const extension = posix.extname(paths[0] ?? "");
  if (paths.length > 1) context.leaveOut("solutions of several files");
  else context.leaveOut(program ? "solutions in Python 2" : `solutions in ${extension || "unnamed"} files`);
  return [];
}

function rulings(context: ReadContext, validator: Program, inputs: string[]): Promise<boolean[]> {
  if (!context.sandbox) return Promise.resolve(inputs.map(() => true));
  const cases = inputs.map((input) => ({ input }));
  return runValidator(context.sandbox, validator, cases, { priority: "evolve" }).catch((error: unknown) => {
    if ((error as { code?: string }).code !== "invalid_input") throw error;
    return inputs.map(() => false);
  });
}

/**
 * The one validator that a problem can have. It must take the package's own inputs. Where a package has several, each
 * may check only a part, so one stands for all only if it also refuses a broken format and an absurd number.
 */
export async function chooseValidator(
  validators: (Program | undefined)[],
  tests: StdioTest[],
  context: ReadContext,
): Promise<Program | undefined> {
  const legal = tests.slice(0, INPUTS_TRIED).map(({ input }) => input);
  const first = legal[0] ?? "";
  const broken = [`${first}surplus\n`, first.replace(/\d+(?=\D*$)/, "9".repeat(400))].filter(
    (input) => input !== first,
  );
  const inputs = validators.length > 1 ? [...legal, ...broken] : legal;
  for (const validator of validators) {
    if (!validator || !(await rulings(context, validator, inputs)).every((is, at) => is === at < legal.length))
      continue;
    context.leaveOut("input validators beyond a package's first", validators.length - 1);
    return validator;
  }
  context.leaveOut("input validators that cannot be run, or do not judge the tests rightly", validators.length);
  return undefined;
}
