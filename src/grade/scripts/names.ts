import type { Language } from "../../domain/program.js";
import { topLevelName } from "../definitions.js";
import { descendants, field, type Node, namedChildren } from "../syntax-tree.js";
import { definitionOf, nameOf } from "./nodes.js";
import { MODULE_NAME, RUNTIME_NAMES } from "./runtime-names.js";

// Scopes are mostly ignored here. That can only make a test look as if it involved the solution, or keep a script whole.

export interface ScriptContext {
  language: Language;
  entryPoint?: string;
  prompt?: string;
  /** A reference will be run on the pieces, so a mere hint of state need not keep a script whole. */
  isChecked?: boolean;
  /** `no_calls` is for a checker, which would judge a call test but not the assert that it came from. `parts_only` keeps every assert in its script. */
  split?: "no_calls" | "parts_only";
}

const VARIABLE = /^(?:identifier|shorthand_property_identifier(?:_pattern)?)$/;
const MEMBER = /^(?:attribute|subscript|member_expression|subscript_expression)$/;
const BINDS_LEFT = /^(?:assignment|assignment_expression|for_statement|for_in_clause|for_in_statement)$/;
const BINDS_NAME = /_definition$|_declaration$|^(?:variable_declarator|named_expression|function_expression)$/;
const CHECKS = /^(?:assert|raise|throw)_statement$/;
const CHECKING_NAME = /^(?:assert\w*|expect|raises|warns|fail|_?exit|quit|exitCode)$/;
/** Ways to the solution that do not name any of its functions. */
const INDIRECT = /["'`](?:solution\b|\.\.?\/)|\b(?:doctest|__main__(?!["']\s*:)|sys\.modules)\b/;

export function isImport(node: Node): boolean {
  const value = node.type.endsWith("_declaration") ? field(namedChildren(node)[0], "value") : undefined;
  return /import_(?:from_)?statement$/.test(node.type) || /^require\(/.test(value?.text ?? "");
}

export function importsSolution(node: Node): boolean {
  return isImport(node) && /^(?:from|import) +\.?solution\b|["']\.\.?\//.test(node.text);
}

/** Every variable that the code reads or binds, once for each time. */
export function mentionsOf(node: Node): string[] {
  return descendants(node).flatMap((it) => {
    if (it.type === "string" && /^r?f/i.test(it.text))
      return it.text.match(/(?<=\{[^{}"'!:]{0,80})(?<![\w.])[a-z_]\w*/gi) ?? [];
    const isLabel = it.field === "attribute" || (it.field === "name" && it.parent?.type === "keyword_argument");
    return VARIABLE.test(it.type) && !isLabel ? [it.text] : [];
  });
}

function targetsOf(pattern: Node | undefined): string[] {
  if (!pattern) return [];
  const isTarget = (it: Node): boolean =>
    !MEMBER.test(it.type) &&
    (it === pattern ||
      !(
        it.field === "type" ||
        it.field === "right" ||
        (/default/.test(it.parent?.type ?? "") && it.field === "value")
      ));
  return descendants(pattern, isTarget).flatMap((it) => (VARIABLE.test(it.type) ? [it.text] : []));
}

/** The names that one node binds, without those of the nodes inside it. */
export function bindingsOf(node: Node): string[] {
  if (node.type === "import_clause" || node.type === "as_pattern_target") return targetsOf(node);
  if (node.field === "parameters" || node.field === "parameter") return targetsOf(node);
  if (node.field === "name" && /^import_(?:from_)?statement$/.test(node.parent?.type ?? "")) {
    return [(field(node, "alias") ?? node).text.split(".")[0] as string];
  }
  if (BINDS_LEFT.test(node.type)) return targetsOf(field(node, "left"));
  return BINDS_NAME.test(node.type) ? targetsOf(field(node, "name")) : [];
}

/** Whether this is the body of a `try` that catches a failed check and goes on. */
function isSwallowed({ field: role, parent }: Node): boolean {
  const catchesAll = ({ text }: Node): boolean =>
    /^catch\b|^except(?: *:|[^:]*\b(?:AssertionError|(?:Base)?Exception)\b)/.test(text);
  return role === "body" && parent?.type === "try_statement" && parent.children.some(catchesAll);
}

/** What the module's own statements use and never bind, as `add` in `check(add)`, even if a parameter has that name. */
function unboundInModule(root: Node): Set<string> {
  const statements = namedChildren(root).filter((node) => !definitionOf(node));
  const bound = new Set([
    ...statements.flatMap((it) => descendants(it)).flatMap(bindingsOf),
    ...namedChildren(root).map(nameOf),
  ]);
  const globals = new Set(
    descendants(root)
      .filter(({ type }) => /^(?:global_statement|variable_declaration)$/.test(type))
      .flatMap(mentionsOf),
  );
  return new Set(statements.flatMap(mentionsOf).filter((name) => !bound.has(name) && !globals.has(name)));
}

/** The names that the prompt defines above the entry point. One below it may be a second stub. */
function promptHelpers({ prompt = "", language, entryPoint = "" }: ScriptContext): string[] {
  const names = prompt.split("\n").flatMap((line) => topLevelName(line, language) ?? []);
  return names.slice(0, Math.max(names.lastIndexOf(entryPoint), 0)).filter((name) => name !== "Solution");
}

/** Whose each name of a script is. */
export class Names {
  /** What the script binds by importing a library, each with its import. */
  readonly imported = new Map<string, Node>();
  /** What it binds in any other way. */
  readonly bound = new Set<string>();
  /** The solution's names that it mentions. */
  readonly solution = new Set<string>();
  /** How often it mentions each name outside its imports. */
  readonly counts = new Map<string, number>();
  readonly entryPoint?: string;
  readonly #checkers = new Set<string>();
  readonly #functions: Set<string>;
  readonly #tainted: Set<string>;
  readonly #mentions = new Map<Node, string[]>();

  constructor(root: Node, context: ScriptContext) {
    this.entryPoint = context.entryPoint;
    const imports = descendants(root).filter(isImport);
    for (const node of imports) {
      for (const name of descendants(node).flatMap(bindingsOf)) {
        if (importsSolution(node) || name === "solution") this.solution.add(name);
        else this.imported.set(name, node);
      }
    }
    for (const node of descendants(root, (it) => !isImport(it)))
      for (const name of bindingsOf(node)) this.bound.add(name);
    for (const name of this.mentions(root)) this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
    for (const name of imports.flatMap(mentionsOf)) this.counts.set(name, (this.counts.get(name) ?? 0) - 1);
    const given = new Set([...(RUNTIME_NAMES[context.language] ?? []), ...promptHelpers(context)]);
    const called = new Set(descendants(root).map((node) => field(node, "function")?.text));
    const unbound = unboundInModule(root);
    for (const [name, count] of this.counts) {
      const isGiven = given.has(name) || (MODULE_NAME.test(name) && !called.has(name));
      const isOwn = (this.bound.has(name) && !unbound.has(name)) || this.imported.has(name) || isGiven;
      if (count > 0 && (name === context.entryPoint || !isOwn)) this.solution.add(name);
    }
    this.#functions = new Set(namedChildren(root).map(nameOf));
    this.#tainted = new Set([...this.solution, "candidate"]);
    this.#spread(namedChildren(root).filter((it) => !isImport(it)));
  }

  mentions(node: Node): string[] {
    const known = this.#mentions.get(node) ?? mentionsOf(node);
    this.#mentions.set(node, known);
    return known;
  }

  /** Whether the code can fail a test on purpose, by itself or through a function of the script. */
  checks(node: Node): boolean {
    const isCheck = (it: Node): boolean => {
      const names = it.type === "string" ? mentionsOf(it) : it.type.endsWith("identifier") ? [it.text] : [];
      const isLibrary = (name: string): boolean => it.field === "attribute" || !this.#functions.has(name);
      return (
        CHECKS.test(it.type) ||
        names.some((name) => this.#checkers.has(name) || (CHECKING_NAME.test(name) && isLibrary(name)))
      );
    };
    return descendants(node, (it) => !isSwallowed(it)).some(isCheck);
  }

  /** Whether the code reaches the solution, or a variable that has met it. */
  involvesSolution(node: Node): boolean {
    return this.mentions(node).some((name) => this.#tainted.has(name)) || INDIRECT.test(node.text);
  }

  /** Notes that a function's parameter stands for the entry point. */
  passEntryPoint(parameter: string, body: Node[]): void {
    this.#tainted.add(parameter);
    this.#spread(body);
  }

  /** A function may use one that is defined after it, so this goes round more than once. */
  #spread(statements: Node[]): void {
    for (let round = 0; round < 3; round++) {
      const before = this.#tainted.size + this.#checkers.size;
      for (const statement of statements) {
        if (definitionOf(statement) && this.checks(statement)) this.#checkers.add(nameOf(statement));
        if (!this.involvesSolution(statement)) continue;
        const variables = this.mentions(statement).filter((it) => this.bound.has(it) && !this.#functions.has(it));
        for (const name of [...variables, nameOf(statement)]) if (name !== "self") this.#tainted.add(name);
      }
      if (this.#tainted.size + this.#checkers.size === before) return;
    }
  }
}
