import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Command } from "commander";
import { parse as parseYaml } from "yaml";
import { checkShape } from "../../domain/check-shape.js";
import { messageOf, NearmissError } from "../../domain/errors.js";
import { languageOfFile, PROFILES } from "../../domain/languages/index.js";
import { formatProblemRef, type ProblemRef, parseProblemRef } from "../../domain/problem-ref.js";
import type { Program } from "../../domain/program.js";
import { type Spec, specSchema } from "../../domain/spec.js";
import type { VersionDiff } from "../../service/diff-versions.js";
import type { LiveReport } from "../../service/live-report.js";
import type { SpecView } from "../../service/problem-spec.js";
import type { ProblemView, ReportView } from "../../service/show-problem.js";
import { type Client, path } from "../client.js";
import { type ClientOptions, defineClientCommand, suiteVersion } from "../define-command.js";
import { collect } from "../repeatable.js";
import { print, printJson } from "../terminal.js";
import { printDiff, printProblem } from "../views/problem-views.js";
import { printSpec } from "../views/spec-view.js";
import { withClient } from "../with-client.js";

const ROLES = ["validator", "generator", "checker"] as const;
type AttachOptions = ClientOptions & { [Role in (typeof ROLES)[number]]?: string | false } & {
  include?: string[];
  command?: string[];
  spec?: string | false;
};

function pathOf({ dataset, id }: ProblemRef): string {
  return path`/datasets/${dataset}/problems/${id}`;
}

/** A test is named by its id, or by its position in the version that the reference means. */
async function testPath(client: Client, ref: ProblemRef, test: string): Promise<string> {
  if (!/^\d{1,6}$/.test(test)) return pathOf(ref) + path`/tests/${test}`;
  const { tests } = await client.get<ProblemView>(pathOf(ref), { suite: ref.version });
  const id = tests[Number(test)]?.id;
  if (!id) throw new NearmissError("not_found", `${formatProblemRef(ref)} has tests 0 to ${tests.length - 1}`);
  return `${pathOf(ref)}/tests/${id}`;
}

export async function showProblem(
  client: Client,
  name: string,
  { json, test, solution, spec }: ClientOptions & { test?: string; solution?: string; spec?: boolean },
): Promise<void> {
  const ref = parseProblemRef(name);
  if (spec) return printSpec(await client.get<SpecView>(`${pathOf(ref)}/spec`));
  if (test !== undefined) return printJson(await client.get(await testPath(client, ref, test), { suite: ref.version }));
  const problem = await client.get<ProblemView>(pathOf(ref), { suite: ref.version });
  const { report } = await client.get<ReportView | { report: null }>(`${pathOf(ref)}/report`, {
    suite: problem.version,
  });
  const live = await client.get<LiveReport>(`${pathOf(ref)}/live`);
  if (solution === undefined)
    return json ? printJson({ ...problem, report, live }) : printProblem(problem, report, live);
  const found = [...(report?.faults ?? []), ...problem.solutions, ...live.rollouts].find(({ id }) => id === solution);
  if (!found) throw new NearmissError("not_found", `${name} has no solution ${JSON.stringify(solution)}`);
  return json ? printJson(found) : print(found.code.replaceAll("\r\n", "\n").trimEnd());
}

async function readText(file: string): Promise<string> {
  const text = await readFile(file, "utf8").catch(({ code }: NodeJS.ErrnoException) => {
    throw new NearmissError(
      "invalid_input",
      `${file}: ${code === "ENOENT" ? "no such file" : `cannot be read (${code})`}`,
    );
  });
  return text.replace(/^\uFEFF/, "");
}

async function readProgram(file: string, includes: string[] = []): Promise<Program> {
  const language = languageOfFile(file);
  if (!language) {
    const endings = Object.values(PROFILES).map(({ extension }) => `.${extension}`);
    throw new NearmissError("invalid_input", `${file}: the name must end in one of ${endings.join(", ")}`);
  }
  const files = await Promise.all(includes.map(async (name) => [basename(name), await readText(name)]));
  return { language, code: await readText(file), ...(files.length > 0 && { files: Object.fromEntries(files) }) };
}

async function readSpecFile(file: string): Promise<Spec> {
  const text = await readText(file);
  try {
    return checkShape(specSchema, parseYaml(text));
  } catch (error) {
    throw new NearmissError("invalid_input", `${file}: ${messageOf(error)}`);
  }
}

/** Posts a change to a problem's latest version, and says which version is the latest after it. */
async function change(
  client: Client,
  ref: ProblemRef,
  route: string,
  body: unknown,
  { json }: ClientOptions,
  done: string,
): Promise<void> {
  const { version } = await client.post<{ version: number }>(route, body);
  const problem = formatProblemRef({ ...ref, version });
  return json ? printJson({ problem, version }) : print(`${done}. The latest suite is ${problem}.`);
}

export function registerProblemCommands(program: Command): void {
  defineClientCommand(program, "diff <problem>", {
    summary: "compare two versions of a problem's suite",
    examples: ["nearmiss diff he:HumanEval/0", "nearmiss diff he:HumanEval/0 --from 1 --to 2"],
  })
    .option(
      "--from <version>",
      "the older version (default: the one last imported, or else the one before --to)",
      suiteVersion,
    )
    .option("--to <version>", "the newer version (default: the latest)", suiteVersion)
    .action((name: string, options: ClientOptions & { from?: string; to?: string }) =>
      withClient(options, async (client) => {
        const ref = parseProblemRef(name);
        const diff = await client.get<VersionDiff>(`${pathOf(ref)}/diff`, {
          from: options.from,
          to: options.to ?? ref.version,
        });
        return options.json ? printJson(diff) : printDiff(diff);
      }),
    );

  defineClientCommand(program, "attach <problem>", {
    summary: "give a problem a spec, validator, generator or checker, for grading and the next evolve",
    examples: [
      "nearmiss attach he:HumanEval/0 --spec spec.json",
      "nearmiss attach he:HumanEval/0 --validator validate.py",
      "nearmiss attach cc:1A --checker check.cpp --include testlib.h",
    ],
  })
    .option("--spec <file>", "says which inputs are legal, in JSON or YAML; start from show --spec")
    .option("--validator <file>", "defines validate(input), which says whether an input is legal")
    .option("--generator <file>", "defines generate(seed), which returns one input")
    .option("--checker <file>", "defines check(input, output, expected); makes a new suite version")
    .option("--include <file>", "a file that the programs include; may be repeated", collect)
    .option("--command <options>", "for a generator that takes options, as in '-n 10'; may be repeated", collect)
    .option("--no-spec", "take the attached spec off")
    .option("--no-validator", "take the attached validator off")
    .option("--no-generator", "take the attached generator off")
    .option("--no-checker", "take the checker off")
    .action(async (name: string, options: AttachOptions, command: Command) => {
      const body: Record<string, Program | Spec | null> = {};
      if (options.spec !== undefined) body.spec = options.spec === false ? null : await readSpecFile(options.spec);
      for (const role of ROLES) {
        const file = options[role];
        if (file !== undefined) body[role] = file === false ? null : await readProgram(file, options.include);
      }
      if (body.generator && options.command) body.generator = { ...body.generator, commands: options.command };
      if (Object.keys(body).length === 0) command.error("give --spec, --validator, --generator or --checker");
      const ref = parseProblemRef(name);
      const done = `Changed the ${Object.keys(body).join(" and the ")}`;
      await withClient(options, (client) => change(client, ref, `${pathOf(ref)}/programs`, body, options, done));
    });

  defineClientCommand(program, "disable <problem> <test>", {
    summary: "make a suite version without a test, named by its id or position; it will not come back",
    examples: ['nearmiss disable he:HumanEval/0 3f9c2a71b0de --reason "the list may not be empty"'],
  })
    .option("--reason <text>", "why, for the problem's history")
    .action((name: string, test: string, options: ClientOptions & { reason?: string }) =>
      withClient(options, async (client) => {
        const ref = parseProblemRef(name);
        const route = `${await testPath(client, ref, test)}/disable`;
        await change(client, ref, route, { reason: options.reason }, options, `Disabled test ${test}`);
      }),
    );

  defineClientCommand(program, "enable <problem> <test>", {
    summary: "make a suite version with a disabled test, named by its id, back in it",
    examples: ["nearmiss enable he:HumanEval/0 3f9c2a71b0de"],
  }).action((name: string, test: string, options: ClientOptions) =>
    withClient(options, async (client) => {
      const ref = parseProblemRef(name);
      await change(client, ref, pathOf(ref) + path`/tests/${test}/enable`, {}, options, `Enabled test ${test}`);
    }),
  );
}
