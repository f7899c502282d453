import type { Node } from "../../../grade/syntax-tree.js";
import type { Slip } from "../find-slips.js";
import type { Source } from "../operator.js";
import { applyEdits, type Edit } from "../tree.js";
import type { Host } from "./hosts.js";

/** A slip in the shared program. Its number is the argument that turns it on. */
export interface Switched {
  id: number;
  slip: Slip;
  host: Host;
}

/** With this argument the program ends before any of its own code runs. */
export const COMPILE_ONLY = "-1";

// A constructor runs before the initialisers of globals, which can be mutants too, and leaves `main` as it is.
// `signed` is used because contest code often defines `int` as something else.
const SELECTOR = `static long nearmiss_mutant;
__attribute__((constructor(101))) static void nearmiss_pick(signed nearmiss_argc, char** nearmiss_argv) {
  if (nearmiss_argc < 2) return;
  if (*nearmiss_argv[1] == '-') __builtin_exit(0);
  for (char* nearmiss_at = nearmiss_argv[1]; *nearmiss_at; nearmiss_at++)
    nearmiss_mutant = nearmiss_mutant * 10 + *nearmiss_at - '0';
}
`;

/** The compiler names these files in its errors, which tells the mutant at fault. */
function labelled({ id, slip, host }: Switched): string {
  return `\n#line 1 "mutant-${id}"\n${applyEdits(host.node.text, [slip], host.node.start)}\n#line 1 "reference"\n`;
}

export function blamedMutants(compilerError: string): Set<number> {
  const blames = compilerError.matchAll(/\bmutant-(\d+):\d+(?::\d+)?:\s+(?:error|required from|note: in expansion)/g);
  return new Set([...blames].map((found) => Number(found[1])));
}

function switchOver(versions: Switched[], original: string): string {
  const type = versions[0]?.host.type;
  const picked = (version: Switched): string => `nearmiss_mutant == ${version.id}`;
  if (!type) {
    return `{ ${versions.map((version) => `if (${picked(version)}) {${labelled(version)}} else `).join("")}{ ${original} } }`;
  }
  const cast = (text: string): string => `static_cast<${type}>(${text})`;
  return `(${versions.map((version) => `${picked(version)} ? ${cast(labelled(version))} : `).join("")}${cast(original)})`;
}

/** One program that is any of the mutants, by its first argument, and the reference when it has none. */
export function sharedProgram({ root, code }: Source, mutants: readonly Switched[]): string {
  const byHost = new Map<Node, Switched[]>();
  for (const mutant of mutants) byHost.set(mutant.host.node, [...(byHost.get(mutant.host.node) ?? []), mutant]);

  function editsIn(node: Node): Edit[] {
    const inner = node.children.flatMap(editsIn);
    const versions = byHost.get(node);
    return versions ? [{ node, text: switchOver(versions, applyEdits(node.text, inner, node.start)) }] : inner;
  }

  // After the leading directives, since a precompiled header must come first.
  const first = root.children.find((child) => !child.type.startsWith("preproc_")) ?? root;
  const switched = applyEdits(code, editsIn(root));
  return switched.slice(0, first.start) + SELECTOR + switched.slice(first.start);
}
