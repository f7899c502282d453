import { definedName, topLevelName } from "../grade/definitions.js";

// Patterns, not a parser, since a trainer's request may need this for every sample.

export const STRING_OR_COMMENT =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.){0,9999}"|'(?:[^'\\\n]|\\.){0,9999}'|#.*/g;
const CALL = /(?:\bSolution\(\)\.|(?<![\p{L}\p{N}_.]))([\p{L}_][\p{L}\p{N}_]*) *\(/gu;
const IMPORT = /^[ \t]*from +(?!solution\b)[\w.]+ +import +(.+)/gm;
const SCRIPT_SAMPLE = 20_000;

const KEYWORDS = "and assert elif else except for if in is lambda not or raise return while with yield import def";
/** What asserts wrap around a call, or build its arguments with. */
const COMMON_NAMES = `abs all any ascii bin bool bytearray bytes callable chr complex dict divmod enumerate filter float
  format frozenset getattr hasattr hash hex id int isinstance issubclass iter len list map max min next object oct open ord
  pow print range repr reversed round set slice sorted str sum tuple type zip isclose Counter OrderedDict defaultdict deque
  Decimal Fraction date datetime timedelta Solution`;

const [NEVER, UNLIKELY] = [KEYWORDS, COMMON_NAMES].map((words) => new Set(words.split(/\s+/))) as [
  Set<string>,
  Set<string>,
];

/** The Python functions, classes and methods that code defines. */
export function definedNames(code: string): Set<string> {
  return new Set(code.split(/\r\n?|\n/).flatMap((line) => definedName(line, "python") ?? []));
}

/** The names that a script calls and does not define or import itself, outermost first. */
function foreignCalls(script: string): string[] {
  const code = script.slice(0, SCRIPT_SAMPLE).replace(STRING_OR_COMMENT, '""');
  const own = new Set([
    ...definedNames(code),
    ...code.split("\n").flatMap((line) => topLevelName(line, "python") ?? []),
    ...[...code.matchAll(IMPORT)].flatMap((match) => match[1]?.split(/\W+/) ?? []),
  ]);
  const calls = (line: string): string[] => [...line.matchAll(CALL)].map((match) => match[1] as string);
  const lines = code.split("\n");
  const asserts = lines.filter((line) => /^\s*assert\b/.test(line));
  const foreign = (name: string): boolean => !own.has(name) && !NEVER.has(name);
  // One vote for each assert, so that a helper which builds two arguments does not outvote the function.
  const voted = asserts.flatMap((line) => [...new Set(calls(line))]).filter(foreign);
  return voted.some((name) => !UNLIKELY.has(name)) ? voted : [...voted, ...lines.flatMap(calls).filter(foreign)];
}

/**
 * The function that Python asserts test, for formats that do not name it: the one they call most, among those that
 * `definitions` (a reference or a stub) defines, or else among those that are not built in.
 */
export function entryPointOf(scripts: string[], definitions = ""): string | undefined {
  const votes = new Map<string, number>();
  for (const name of scripts.slice(0, 50).flatMap(foreignCalls)) votes.set(name, (votes.get(name) ?? 0) + 1);
  const ranked = [...votes].sort(([, a], [, b]) => b - a).map(([name]) => name);
  const defined = definedNames(definitions);
  return (
    ranked.find((name) => defined.has(name) && name !== "Solution") ??
    ranked.find((name) => !UNLIKELY.has(name) && !/(?:Error|Exception)$/.test(name) && name !== "candidate")
  );
}
