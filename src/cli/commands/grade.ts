import { type Command, InvalidArgumentError, Option } from "commander";
import { decimalNumber, defineClientCommand, suiteVersion, wholeNumber } from "../define-command.js";
import type { GradeCommandOptions } from "../grade-file.js";
import { withClient } from "../with-client.js";

/** `name=number,name=number`; the names are checked with the other grade options. */
function namedNumbers(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const pairs = text.split(",").map((pair) => {
    const [name, amount] = pair.split("=");
    if (!name || amount === undefined) throw new InvalidArgumentError("Write NAME=NUMBER, with commas between.");
    return [name, decimalNumber()(amount)];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

export function registerGradeCommand(program: Command): void {
  defineClientCommand(program, "grade <dataset>", {
    summary: "grade a file of solutions",
    examples: [
      "nearmiss grade he --solutions samples.jsonl --out graded.jsonl",
      "nearmiss grade he --solutions samples.jsonl --out graded.jsonl --suite original --reward stepwise",
    ],
  })
    .requiredOption("--solutions <file>", "JSONL: problem_id, and code or completion")
    .requiredOption("--out <file>", "gets one grade reply a line, in the order of the input")
    .option("--suite <version>", "original, latest or a version number", suiteVersion, "latest")
    .addOption(
      new Option("--reward <name>", "default: pass_rate").choices([
        "pass_rate",
        "binary",
        "stepwise",
        "cluster",
        "corrected",
      ]),
    )
    .option("--error-rates <rates>", "for corrected, as in false_positive=0.1,false_negative=0.02", namedNumbers)
    .option("--stepwise <constants>", "as in all=1.1,none=-0.1,scale=0.1", namedNumbers)
    .option("--penalties <amounts>", "by verdict or signal, as in compile_error=0.5,time_limit=0.2", namedNumbers)
    .option("--speed-bonus <amount>", "the most that an accepted solution gains for speed", decimalNumber(0))
    .option("--max-timeouts <n>", "skip a solution's other tests after this many time-outs; default: 3", wholeNumber(1))
    .option("--stop-at-first-failure", "skip the tests after the first that fails")
    .option("--details", "give each failed test's input, output and error")
    .option("--no-cache", "run identical solutions again")
    .action(async (dataset: string, options: GradeCommandOptions, command: Command) => {
      const { gradeFile, requestOptionsOf } = await import("../grade-file.js");
      const requestOptions = requestOptionsOf(options, command);
      await withClient(options, (client) => gradeFile(client, dataset, options, requestOptions), {
        onInterrupt: () => `${options.out} was not written; run the same command to start again`,
      });
    });
}
