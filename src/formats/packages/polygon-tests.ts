import { posix } from "node:path";
import { LIMITS } from "../../domain/limits.js";
import type { Program } from "../../domain/program.js";
import type { StdioTest } from "../../domain/test.js";
import { limitsOf } from "../../grade/judge.js";
import type { StdioCase } from "../../sandbox/run.js";
import { invalid } from "../containers/row.js";
import type { ReadContext } from "../format.js";
import type { PackageFiles } from "./package-files.js";
import { select, sourceOf, textAt, type XmlElement } from "./polygon-xml.js";

// Polygon's standard package holds only the inputs that were typed in. The rest are made as Polygon makes them.

export interface Polygon {
  files: PackageFiles;
  root: XmlElement;
  testset: XmlElement | undefined;
  program(element: XmlElement | undefined): Promise<Program | undefined>;
}

async function printed(
  program: Program | undefined,
  what: string,
  given: StdioCase,
  context: ReadContext,
): Promise<string> {
  const limits = limitsOf({ time_limit_ms: LIMITS.timeMs, memory_limit_mb: 2048 });
  const [outcome] =
    (program && (await context.sandbox?.run({ program, cases: [given], limits }, { priority: "evolve" }))) ?? [];
  if (outcome?.status === "ok") return outcome.stdout ?? "";
  const why = outcome?.error?.split("\n")[0] ?? outcome?.status ?? "its program cannot be run";
  throw invalid(`${what} is not in the package, and could not be made (${why}): use Polygon's full package`);
}

function numbered(pattern: string, number: number): string {
  return pattern.replace(/%(\d*)d/, (_, width: string) => String(number).padStart(Number(width), "0"));
}

export async function polygonTests(
  { files, root, testset, program }: Polygon,
  context: ReadContext,
): Promise<StdioTest[]> {
  const listed = select(testset, "tests/test");
  const count = Math.min(Number(textAt(testset, "test-count") ?? listed.length), LIMITS.testsPerSuite + 1);
  const main = select(root, "assets/solutions/solution").find(({ attributes }) => attributes.tag === "main");
  const executables = select(root, "files/executables/executable");
  const tests: StdioTest[] = [];
  for (let number = 1; number <= count; number++) {
    const { cmd = "", sample, "from-file": fromFile } = listed[number - 1]?.attributes ?? {};
    const inputPath = numbered(textAt(testset, "input-path-pattern") ?? "tests/%02d", number);
    const answerPath = numbered(textAt(testset, "answer-path-pattern") ?? "tests/%02d.a", number);
    const [name, ...argv] = cmd.trim().split(/\s+/);
    const generator = fromFile ? undefined : executables.find((it) => posix.parse(sourceOf(it)).name === name);
    const given =
      (await files.firstText(inputPath)) ??
      (await printed(await program(generator), inputPath, { input: "", argv }, context));
    // A package for Windows has its line ends, which a testlib validator refuses here.
    const input = given.replaceAll("\r\n", "\n");
    const answer =
      (await files.firstText(answerPath)) ?? (await printed(await program(main), answerPath, { input }, context));
    if (!files.has(inputPath) || !files.has(answerPath)) context.adjust("tests made by the package's own programs");
    tests.push({ input, output: answer.replaceAll("\r\n", "\n"), ...(sample === "true" && { public: true }) });
  }
  return tests;
}
