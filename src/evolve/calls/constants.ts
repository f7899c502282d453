import type { Program } from "../../domain/program.js";
import { withSyntaxTree } from "../../grade/syntax.js";

/** Numbers and words that the statement and the solutions mention. Inputs at and beside them find boundaries. */
export interface Constants {
  numbers: bigint[];
  words: string[];
}

const MAX_EACH = 60;
const MAX_WORD = 26;

function commonest(texts: string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_EACH)
    .map(([text]) => text);
}

export async function readConstants(prose: string, programs: Program[]): Promise<Constants> {
  const numbers = [...new Set(prose.match(/\b\d{1,18}\b/g))];
  const words = [
    ...new Set([...prose.matchAll(/(?<!\w)(['"`])([^'"`\n]{1,20})\1(?!\w)/g)].map((found) => found[2] as string)),
  ];
  for (const { language, code } of programs) {
    await withSyntaxTree(language, code, (root) => {
      const texts = (types: string[]): string[] => [...new Set(root.descendantsOfType(types).map((node) => node.text))];
      numbers.push(...texts(["integer", "number"]).filter((text) => /^\d{1,18}$/.test(text)));
      words.push(
        ...texts(["string_content", "string_fragment"]).filter(
          (text) => text.length <= MAX_WORD && !/[\\\n]|__/.test(text),
        ),
      );
    });
  }
  return { numbers: commonest(numbers).map(BigInt), words: commonest(words) };
}
