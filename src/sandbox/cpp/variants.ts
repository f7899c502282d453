import { packagePath } from "../../domain/package-path.js";
import type { Outcome, RunRequest, StdioCase, Variant } from "../run.js";

export const CPP_SOURCES = packagePath("sandboxes", "cpp");
const COVERAGE_FILE = "nearmiss.coverage";

/** AddressSanitizer is left out, because it maps more memory than the jail allows. */
export const VARIANT_FLAGS: Record<Variant, string[]> = {
  sanitize: ["-O1", "-fsanitize=undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"],
  coverage: ["-O1", "-fsanitize-coverage=trace-pc", `${CPP_SOURCES}/coverage.cpp`],
};

/** Runs a coverage build, and turns the file that each case leaves into its `coverage`. */
export async function withCoverage(
  request: RunRequest<StdioCase>,
  run: (request: RunRequest<StdioCase>) => Promise<Outcome[]>,
): Promise<Outcome[]> {
  const cases = request.cases.map((testCase) => ({ ...testCase, fetch: [...(testCase.fetch ?? []), COVERAGE_FILE] }));
  return (await run({ ...request, cases })).map((outcome) => {
    const { [COVERAGE_FILE]: written, ...files } = outcome.files ?? {};
    if (written === undefined) return outcome;
    const numbers =
      Buffer.from(written, "base64")
        .toString()
        .match(/\d{1,9}/g) ?? [];
    return { ...outcome, files, coverage: numbers.map(Number) };
  });
}
