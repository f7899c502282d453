export type Rewrite = readonly [RegExp, string | ((match: string, ...groups: string[]) => string)];

/** A LaTeX argument, which may hold braces of its own. */
export const BRACED = String.raw`\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}`;

export function rewrite(text: string, rewrites: readonly Rewrite[]): string {
  return rewrites.reduce((current, [pattern, replacement]) => current.replace(pattern, replacement as string), text);
}
