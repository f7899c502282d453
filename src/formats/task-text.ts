import { PROFILES } from "../domain/languages/index.js";
import { isStdio, type Problem } from "../domain/problem.js";
import { definedName, indentOf } from "../grade/definitions.js";

// What a policy is told: the statement, and the stub or the signatures that the tests call.

const DESCRIBES = /"""|'''|\/\*|^\s*(?:#|\/\/)/m;
const MAX_EXAMPLE_LENGTH = 2000;
const MAX_HEADER_LINES = 12;

/** Whether a docstring or a comment in a stub may describe its task. LeetCode's comments only define its nodes. */
export function describesTask(stub: string): boolean {
  return DESCRIBES.test(stub.replace(/^# ?(?:Definition for|class | {2,}).*/gm, ""));
}

export function hasStatement({ statement = "", prompt = "" }: Problem): boolean {
  return (statement.trim() !== "" && statement.trim() !== prompt.trim()) || describesTask(prompt);
}

/** The lines that open a definition, up to its body. */
function headerAt(lines: string[], at: number, opener: string): string {
  const text = lines.slice(at, at + MAX_HEADER_LINES).join("\n");
  let depth = 0;
  for (const [end, mark] of text.split("").entries()) {
    if (mark === opener && depth === 0) return text.slice(0, end + 1);
    depth += Number("([".includes(mark)) - Number(")]".includes(mark));
  }
  // An arrow function whose body is an expression.
  return (lines[at] ?? "").replace(/(?<==>).*/, "");
}

/** The signatures in the reference that the tests use, with the public methods of a class. No body is shown. */
function signaturesOf({ solutions, tests, entry_point, language = "python" }: Problem): string {
  const own = solutions.filter((solution) => solution.language === language);
  // Where there is no reference, any attempt that defines the entry point has the parameters that the tests pass.
  const reference =
    own.find(({ label }) => label === "correct") ?? own.find(({ code }) => code.includes(` ${entry_point}(`));
  const lines = (reference?.code ?? "").replaceAll("\r", "").split("\n");
  const used = new Set(
    tests.slice(0, 50).flatMap((test) => ("script" in test ? test.script.split(/[^\p{L}\p{N}_$]+/u) : [])),
  );
  const isUsed = (name = ""): boolean => name === entry_point || used.has(name);
  const opener = PROFILES[language].indented ? ":" : "{";
  const headers: string[] = [];
  let owner: { header?: string; indent?: number } | undefined;
  for (const [at, line] of lines.entries()) {
    const name = definedName(line, language);
    if (!name || /\blambda\b/.test(line.split("(")[0] ?? "")) continue;
    const header = headerAt(lines, at, opener);
    if (indentOf(line) === 0) {
      owner = line.startsWith("class ") ? { header } : undefined;
      if (!isUsed(name)) continue;
      headers.push(header);
      if (owner) owner.header = undefined;
    } else if (owner) {
      owner.indent ??= indentOf(line);
      const isPublic = isUsed(name) || (name === "__init__" && !owner.header);
      if (indentOf(line) !== owner.indent || !isPublic) continue;
      headers.push(...(owner.header ? [owner.header] : []), header);
      owner.header = undefined;
    }
  }
  return headers.join("\n");
}

/** Without a reference, tests that call by keyword still name the parameters. */
function keywordSignature({ tests: [first], entry_point }: Problem): string {
  const names = first && "args" in first && first.args.length === 0 ? Object.keys(first.kwargs ?? {}) : [];
  return names.length > 0 ? `def ${entry_point}(${names.join(", ")}):` : "";
}

/** A prompt may also hold the tests' helpers, which the source's own starter code does not. */
export function stubOf(problem: Problem): string {
  const starter = problem.extra?.starter_code;
  const given = typeof starter === "string" ? starter : problem.prompt;
  if (given?.trim()) return given.replace(/^\s*\n/, "").trimEnd();
  return isStdio(problem) ? "" : signaturesOf(problem) || keywordSignature(problem);
}

function fenced(code: string, language = ""): string {
  return `\`\`\`${language}\n${code.trimEnd()}\n\`\`\``;
}

/** The text, with what it lacks of the stub or the function's name, since the tests call that name. */
export function withStub(text: string, problem: Problem): string {
  const { entry_point, language = "python" } = problem;
  const stub = stubOf(problem);
  const squeezed = (code: string): string => code.replace(/\s+/g, "");
  if (stub && !squeezed(text).includes(squeezed(stub))) return `${text}\n\n${fenced(stub, language)}`;
  const unnamed = entry_point && !text.split(/[^\p{L}\p{N}_$]+/u).includes(entry_point);
  return unnamed ? `${text}\n\nName the function \`${entry_point}\`.` : text;
}

/** A contest package keeps its samples beside the statement, and prints them with it. */
function withSamples(statement: string, { tests }: Problem): string {
  const words = (text: string): string => ` ${text.trim().replace(/\s+/g, " ")} `;
  const samples = tests.flatMap((test) =>
    "input" in test && test.public && test.input.length + test.output.length <= MAX_EXAMPLE_LENGTH ? test : [],
  );
  const shown = samples.length > 0 && /\b(?:examples?|samples?)\b/i.test(statement) ? words(statement) : "";
  if (samples.some(({ input, output }) => shown.includes(words(input)) && shown.includes(words(output))))
    return statement;
  const texts = samples.map(
    ({ input, output }, at) => `Sample input ${at + 1}:\n${fenced(input)}\nSample output ${at + 1}:\n${fenced(output)}`,
  );
  return [statement, ...texts].join("\n\n");
}

/** The whole task as text. It is empty for a problem with no statement. */
export function taskText(problem: Problem): string {
  const { statement = "", prompt = "", language = "python" } = problem;
  if (!hasStatement(problem)) return "";
  if (statement.trim() && statement.trim() !== prompt.trim()) return withStub(withSamples(statement, problem), problem);
  return `Complete this code.\n\n${fenced(prompt.replace(/^\s*\n/, ""), language)}`;
}
