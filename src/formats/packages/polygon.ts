import type { Compare } from "../../domain/problem.js";
import type { Program, Solution } from "../../domain/program.js";
import { invalid } from "../containers/row.js";
import type { Draft, ReadContext } from "../format.js";
import { limitsWithin } from "../source-limits.js";
import { lacksTestlib, withTestlib } from "../testlib.js";
import type { PackageFiles, PackageFormat } from "./package-files.js";
import { type Polygon, polygonTests } from "./polygon-tests.js";
import { parseProblemXml, select, sourceOf, textAt, type XmlElement } from "./polygon-xml.js";
import { chooseValidator, programOf, submissionOf } from "./programs.js";

/** The standard checkers that are a plain comparison. Such a problem needs no compiler, and any format can hold it. */
const STANDARD_CHECKERS: Record<string, Compare> = {
  wcmp: {},
  ncmp: {},
  icmp: {},
  hcmp: {},
  lcmp: {},
  fcmp: { mode: "lines" },
  yesno: { ignore_case: true },
  nyesno: { ignore_case: true },
  rcmp4: { float_tolerance: 1e-4 },
  rcmp6: { float_tolerance: 1e-6 },
  rcmp9: { float_tolerance: 1e-9 },
};
const SECTIONS = { legend: "", input: "Input", output: "Output", notes: "Note" };

/** English where there is a choice. */
async function statementOf(files: PackageFiles): Promise<string | undefined> {
  const inEnglish = (paths: string[]): string | undefined =>
    paths.find((path) => path.includes("/english/")) ?? paths[0];
  const legend = inEnglish(files.list(/^statement-sections\/[^/]+\/legend\.tex$/));
  if (!legend) return files.firstText(inEnglish(files.list(/^statements\/[^/]+\/problem\.tex$/)) ?? "");
  const parts: string[] = [];
  for (const [name, title] of Object.entries(SECTIONS)) {
    const text = (await files.firstText(legend.replace(/legend\.tex$/, `${name}.tex`)))?.trim();
    if (text) parts.push(title ? `\\section*{${title}}\n${text}` : text);
  }
  return parts.join("\n\n").replaceAll("\r\n", "\n");
}

async function solutionsOf({ files, root }: Polygon, context: ReadContext): Promise<Solution[]> {
  const isMain = ({ attributes }: XmlElement): number => Number(attributes.tag === "main");
  const solutions: Solution[] = [];
  for (const solution of select(root, "assets/solutions/solution").sort((a, b) => isMain(b) - isMain(a))) {
    const tag = solution.attributes.tag ?? "";
    const label = /^(?:main|accepted)$/.test(tag)
      ? "correct"
      : /accepted|do-not-run|^$/.test(tag)
        ? undefined
        : "wrong";
    solutions.push(...(await submissionOf(files, [sourceOf(solution)], label, context)));
  }
  return solutions;
}

async function judgingOf({ root, program }: Polygon): Promise<Pick<Draft, "checker" | "compare">> {
  const [element] = select(root, "assets/checker");
  const standard = /^std::(\w+)\.cpp$/.exec(element?.attributes.name ?? "")?.[1] ?? "";
  if (!element || Object.hasOwn(STANDARD_CHECKERS, standard)) {
    const compare = STANDARD_CHECKERS[standard] ?? {};
    return Object.keys(compare).length > 0 ? { compare } : {};
  }
  const checker = await program(element);
  if (!checker) throw invalid(`${sourceOf(element)}: the checker is in a language that cannot be run`);
  if (lacksTestlib(checker)) throw invalid(`${sourceOf(element)}: it needs testlib.h (give it with --testlib)`);
  return { checker };
}

/** A package of Codeforces' Polygon, unpacked. */
export const polygon: PackageFormat = {
  name: "polygon",
  async read(files, context) {
    const root = parseProblemXml(await files.text("problem.xml"));
    if (select(root, "assets/interactor").length > 0) throw invalid("problem.xml: interactive problems cannot be run");
    const testsets = select(root, "judging/testset");
    const testset = testsets.find(({ attributes }) => attributes.name === "tests") ?? testsets[0];
    context.leaveOut("sets of tests beyond the main one", testsets.length - 1);
    const judging = select(root, "judging")[0]?.attributes ?? {};
    if (judging["input-file"] || judging["output-file"])
      context.adjust("problems whose named files became stdin and stdout");
    async function program(element: XmlElement | undefined): Promise<Program | undefined> {
      const found = await programOf(files, [sourceOf(element)], files.list(/^files\/[^/]+\.h(?:pp)?$/));
      return withTestlib(found && { ...found, convention: "testlib" }, context.testlib);
    }
    const parts = { files, root, testset, program };
    const tests = await polygonTests(parts, context);
    const validators = await Promise.all(select(root, "assets/validators/validator").map(program));
    const [name] = select(root, "names/name").map(({ attributes }) => attributes.value ?? "");
    const tags = select(root, "tags/tag").map(({ attributes }) => attributes.value ?? "");
    return {
      id: files.id || root.attributes["short-name"],
      statement: await statementOf(files),
      tests,
      solutions: await solutionsOf(parts, context),
      ...(await judgingOf(parts)),
      validator: await chooseValidator(validators, tests, context),
      ...limitsWithin(
        Number(textAt(testset, "time-limit") ?? 0),
        Number(textAt(testset, "memory-limit") ?? 0) / 2 ** 20,
        context,
      ),
      extra: { ...(name && { name }), tags },
    };
  },
};
