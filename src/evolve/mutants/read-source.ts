import { PROFILES } from "../../domain/languages/index.js";
import type { Suite } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import { descendants, field, type Node, namedChildren, parseTree } from "../../grade/syntax-tree.js";
import type { Dialect } from "./dialects.js";
import { inferKinds, type Kind, valueKind } from "./kinds.js";
import type { Source } from "./operator.js";
import { calleeOf, isCall, isFunction } from "./tree.js";

const READS =
  /^(?:input|raw_input|open|read|readline|readlines|readFileSync|scanf|getchar|getline|gets|readLine|next(?:Int|Long|Double|Line|Token|BigInteger)?)$/;
const PARSES =
  /^(?:int|float|str|map|list|tuple|eval|split|r?strip|trim|decode|toString|Number|BigInt|parse(?:Int|Long|Double)|toCharArray)$/;

/** The name under which a function is defined or stored. */
export function nameOf(definition: Node): string | undefined {
  const { parent } = definition;
  return (field(definition, "name") ?? field(parent, "name") ?? field(parent, "left"))?.text;
}

/** The names of a function's plain parameters, in order, less `self`. */
export function parametersOf(definition: Node): Node[] {
  const list = field(definition, "parameters") ?? field(field(definition, "declarator"), "parameters");
  const parameters = list ? namedChildren(list) : definition.children.filter((child) => child.field === "parameter");
  return parameters
    .map(
      (parameter) => field(parameter, "declarator") ?? field(parameter, "name") ?? parameter.children[0] ?? parameter,
    )
    .filter((name) => name.type === "identifier" && name.text !== "self");
}

/** A class that only reads the input or writes the output, as contest code in Java often brings. */
const STREAM_CLASS = /(?:Reader|Scanner|Input|Writer|Output|IO|io|Stream)$|^Fast/;

function findReading(nodes: Node[]): (node: Node) => boolean {
  const readers = new Set<string>();

  function isReading(node: Node | undefined): boolean {
    if (!node) return false;
    if (/^(?:std::)?cin$|^(?:sys\.)?stdin\b[\w.]*$/.test(node.text)) return true;
    if (node.type === "class_declaration") return STREAM_CLASS.test(nameOf(node) ?? "") && !/\bmain\b/.test(node.text);
    const parts = namedChildren(node);
    if (isCall(node)) {
      const name = calleeOf(node)?.text ?? "";
      if (READS.test(name) || readers.has(name)) return true;
      const inputs = [field(field(node, "function") ?? node, "object"), ...namedChildren(field(node, "arguments"))];
      return PARSES.test(name) && inputs.some(isReading);
    }
    if (node.type === "binary_expression") return node.children[1]?.type === ">>" && isReading(parts[0]);
    if (node.type === "list_comprehension" || node.type === "generator_expression") {
      const parses = parts[0] !== undefined && PARSES.test(calleeOf(parts[0])?.text ?? "");
      return parts.length === 2 && (isReading(parts[0]) || (parses && isReading(field(parts[1], "right"))));
    }
    if (/^assignment(?:_expression)?$/.test(node.type))
      return node.children[1]?.type === "=" && isReading(field(node, "right"));
    return (
      /^(?:block|expression_statement|return_statement|expression_list)$/.test(node.type) &&
      parts.length > 0 &&
      parts.every(isReading)
    );
  }

  for (const node of nodes) {
    if (isFunction(node) && isReading(field(node, "body"))) readers.add(nameOf(node) ?? "input");
  }
  return isReading;
}

function argumentKinds(entry: Node | undefined, suite: Suite | undefined): Map<string, Kind> {
  const kinds = new Map<string, Kind>();
  for (const [at, parameter] of (entry ? parametersOf(entry) : []).entries()) {
    const seen = (suite?.tests ?? []).flatMap((test) => {
      const value = "args" in test ? test.args[at] : undefined;
      return value === undefined ? [] : [valueKind(value)];
    });
    const kind = seen.find((one) => one.startsWith("float")) ?? seen.find((one) => !one.startsWith("?")) ?? seen[0];
    if (kind) kinds.set(parameter.text, kind);
  }
  return kinds;
}

export async function readSource(
  { language, code }: Program,
  dialect: Dialect,
  suite: Suite | undefined,
): Promise<Source> {
  const root = await parseTree(language, code, dialect.mask?.(code));
  const nodes = descendants(root);
  const name = suite?.entry_point;
  const entry = name ? nodes.findLast((node) => isFunction(node) && nameOf(node) === name) : undefined;
  const { compiled: typed, indented = false } = PROFILES[language];
  const kindOf = inferKinds(root, typed, argumentKinds(entry, suite));
  return { language, dialect, typed, indented, code, root, entry, kindOf, isReading: findReading(nodes) };
}
