import { PROFILES } from "../domain/languages/index.js";
import type { Language } from "../domain/program.js";

const LINE_LIMIT = 500;

function firstCapture(candidates: RegExp[], line: string): string | undefined {
  const head = line.slice(0, LINE_LIMIT);
  for (const pattern of candidates) {
    const name = pattern.exec(head)?.[1];
    if (name) return name;
  }
  return undefined;
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The function, class or method that a line defines, at any depth. */
export function definedName(line: string, language: Language): string | undefined {
  return firstCapture(PROFILES[language].lines.defines, line.trim());
}

/** The name that a line defines or binds at the top level. */
export function topLevelName(line: string, language: Language): string | undefined {
  return indentOf(line) > 0
    ? undefined
    : (definedName(line, language) ?? firstCapture(PROFILES[language].lines.binds ?? [], line));
}
