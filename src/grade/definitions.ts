import type { Language } from "../domain/program.js";

// Line patterns, not a parser: this runs on every grade, and on text that may not be code at all.

const NAME = "([\\p{L}_$][\\p{L}\\p{N}_$]{0,199})";
const LINE_LIMIT = 500;

function patterns(...sources: string[]): RegExp[] {
  return sources.map((source) => new RegExp(`^${source}`, "u"));
}

/** What a line looks like, once trimmed, when it defines a function, a class or a method. */
const DEFINITIONS: Record<Language, RegExp[]> = {
  python: patterns(`(?:async )?def +${NAME}`, `class +${NAME} *[:(\\[]`, `${NAME} *= *lambda\\b`),
  javascript: patterns(
    `(?:export )?(?:default )?(?:async )?(?:function[ *]+|class +)${NAME}`,
    `(?:export )?(?:(?:const|let|var) +|[\\w.]+\\.)?${NAME} *[=:] *(?:async\\b|function\\b|class\\b|\\(.*=>|\\($|\\w+ *=>)`,
    `(?:static )?(?:async )?(?!(?:if|for|while|switch|catch|function)\\b)${NAME} *\\([^()]*\\) *\\{`,
  ),
  cpp: patterns(`(?:[\\w:<>*&]+ +){0,4}(main) *\\(`),
};

/** The same for a name given any other value at the top level. */
const BINDINGS: Record<Language, RegExp[]> = {
  python: patterns(`${NAME} *(?::[^=]+)?=(?!=)`),
  javascript: patterns(`(?:export )?(?:const|let|var) +${NAME}`),
  cpp: [],
};

function firstCapture(candidates: RegExp[], line: string): string | undefined {
  const head = line.slice(0, LINE_LIMIT);
  for (const pattern of candidates) {
    const name = pattern.exec(head)?.[1];
    if (name) return name;
  }
  return undefined;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The function, class or method that a line defines, at any depth. */
export function definedName(line: string, language: Language): string | undefined {
  return firstCapture(DEFINITIONS[language], line.trim());
}

/** The name that a line defines or binds at the top level. */
export function topLevelName(line: string, language: Language): string | undefined {
  return indentOf(line) > 0 ? undefined : (definedName(line, language) ?? firstCapture(BINDINGS[language], line));
}
