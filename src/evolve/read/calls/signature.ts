import type { Program } from "../../../domain/program.js";
import type { Kind } from "../../../domain/value.js";
import { field, type Node, namedChildren, ofType, parseTree } from "../../../grade/syntax-tree.js";

/** A type hint. `any` has no kinds. */
export interface Hint {
  kinds: Kind[];
  item?: Hint;
  /** It is a tuple with a fixed number of fields. */
  record?: boolean;
}

export interface Parameter {
  name: string;
  hint?: Hint;
  /** It takes a linked list or a binary tree, or with `many` a list of them. */
  nodes?: { kind: "linked" | "tree"; many: boolean };
  /** It lists the operations on an object, each as a method's name and arguments. */
  methods?: Record<string, Parameter[]>;
}

const KINDS: Record<string, Kind[]> = {
  any: [],
  object: [],
  int: ["int"],
  float: ["float", "int"],
  str: ["str"],
  bool: ["bool"],
  none: ["none"],
  bytes: ["bytes"],
  list: ["list"],
  sequence: ["list"],
  iterable: ["list"],
  tuple: ["tuple"],
  set: ["set"],
  dict: ["dict"],
  mapping: ["dict"],
};

function splitOutside(text: string, mark: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === "[") - Number(character === "]");
    if (character === mark && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts;
}

function unionOf(texts: string[]): Hint | undefined {
  const hints = texts.map(readHint);
  if (!hints.every((hint) => hint !== undefined)) return undefined;
  return { kinds: hints.flatMap(({ kinds }) => kinds), item: hints.find(({ item }) => item)?.item };
}

function readHint(text: string): Hint | undefined {
  const choices = splitOutside(text, "|");
  if (choices.length > 1) return unionOf(choices);
  const [, written = "", inner] = /^(?:typing\.)?(\w+)(?:\[(.*)\])?$/s.exec(text.replace(/[\s"']/g, "")) ?? [];
  const [name, parts] = [written.toLowerCase(), inner ? splitOutside(inner, ",").filter((part) => part !== "...") : []];
  if (name === "optional") return unionOf([...parts, "None"]);
  if (name === "union") return unionOf(parts);
  const kinds = Object.hasOwn(KINDS, name) ? KINDS[name] : undefined;
  const items = kinds?.includes("dict") ? parts.slice(1) : parts;
  return (
    kinds && { kinds, item: items.length ? unionOf(items) : undefined, record: name === "tuple" && parts.length > 1 }
  );
}

function parameterOf(node: Node): Parameter {
  const name = node.type === "identifier" ? node : (field(node, "name") ?? namedChildren(node)[0]);
  const type = field(node, "type");
  return { name: name?.text ?? "", hint: type ? readHint(type.text) : undefined };
}

const DEFINITIONS = ["function_definition", "function_declaration", "method_definition", "variable_declarator"];

/** The entry point's parameters, from the first program that defines it. */
export async function readParameters(programs: Program[], entryPoint: string): Promise<Parameter[]> {
  for (const { language, code } of programs) {
    const root = await parseTree(language, code);
    const named = ofType(root, ...DEFINITIONS).find((node) => field(node, "name")?.text === entryPoint);
    const definition = field(named, "value") ?? named;
    const [list, only] = [field(definition, "parameters"), field(definition, "parameter")];
    const parameters = list ? namedChildren(list).map(parameterOf) : only && [parameterOf(only)];
    if (parameters) return parameters.filter(({ name }) => name !== "self");
  }
  return [];
}
