/** Statements speak of "the number of nodes", "Node.val" and "calls". This says the same of the parameters. */
import type { Parameter } from "./signature.js";

const COUNT = String.raw`(?:The )?(?:total )?number of (?:the )?nodes (?:in|of) [\w ]+? (?:is|will be|are)(?: \w+ and)?`;
const NUMBER = String.raw`-?\d[\d^*, ]*?`;

/** Each with what it means, where `@` is a parameter. */
const OF_NODES: [RegExp, string][] = [
  [
    new RegExp(String.raw`^${COUNT} (?:in the range (?:of )?\[(.+?), ?(.+?)\]|between (\S+) and (\S+?))\.?$`, "i"),
    "$1$3 <= @.length <= $2$4",
  ],
  [new RegExp(String.raw`^${COUNT} ([a-z]{1,2})\.?$`, "i"), "$1 == @.length"],
  [new RegExp(String.raw`^${COUNT} (?:at most|less than or equal to) (${NUMBER})\.?$`, "i"), "@.length <= $1"],
  // No tree is deeper than it has nodes.
  [
    new RegExp(
      String.raw`^The (?:depth|height) of the [\w-]*\s?tree [\w ]*(?:exceed|equal to|at most) (${NUMBER})\.?$`,
      "i",
    ),
    "@.length <= $1",
  ],
  [
    /(?:\b(?:the |each |all the )?values? of (?:the |each |all )?nodes?|\bnode(?:\.val\b|'s value| values))(?: in the \w+)?/i,
    "@[i]",
  ],
];
const CALLS =
  /^(?:At most|There will be at most|Up to) (\d[\d^* ]*?) (?:total )?calls\b.*|^The (?:total )?number of calls\b.*(?:exceed|at most) (\d[\d^* ]*?)\.?$/i;

export function aboutParameters(line: string, parameters: Parameter[]): string {
  const text = line.trim();
  if (parameters.some(({ methods }) => methods) && CALLS.test(text))
    return text.replace(CALLS, "1 <= operations.length <= $1$2");
  const holders = parameters.filter(({ nodes }) => nodes && !nodes.many).map(({ name }) => name);
  const [pattern, meaning = ""] = OF_NODES.find(([one]) => one.test(text)) ?? [];
  if (!pattern || !holders.length) return line;
  const named = holders.filter((name) => new RegExp(String.raw`\b${name}\b`).test(text));
  return (named.length ? named : holders)
    .map((name) => text.replace(pattern, meaning.replaceAll("@", name)))
    .join("\n");
}
