import { type Value, view } from "../../domain/value.js";
import { descendants, field, isText, type Node, namedChildren } from "../../grade/syntax-tree.js";
import { calleeOf, isCall, isNumber } from "./tree.js";

/** A rough type: `int`, `float`, `text`, `other` or `?` for unknown, and a `[]` for each list around it. */
export type Kind = string;

const RESULTS: [RegExp, Kind][] = [
  [
    /^(?:int|len|ord|count|index|find|indexOf|parseInt|floor|ceil|size|length|gcd|__gcd|lcm|parseLong|next(?:Int|Long))$/,
    "int",
  ],
  [/^(?:float|parseFloat|parseDouble|nextDouble|sqrt)$/, "float"],
  [/^(?:str|chr|input|readline|join|[lr]?strip|trim|lower|upper|replace|bin|String|toString|to\w+Case)$/, "text"],
  [/^split$/, "text[]"],
  [/^range$/, "int[]"],
  [/^(?:set|dict|Counter|defaultdict|deque|any|all|isinstance|enumerate|zip)$/, "other"],
];

/** Also names arithmetic whose other side is unknown, since what matters most is that it is no string or list. */
function arithmeticKind(operator: string, left: Kind, right: Kind, typed: boolean): Kind {
  if (/^(?:[=!]==?|[<>]=?|&&|\|\|)$/.test(operator)) return "other";
  const other = [left, right].find((kind) => !/^(?:int|float|\?)$/.test(kind));
  if (other) return other;
  if (typed && (left === "?" || right === "?")) return "?";
  if (left === "float" || right === "float" || (operator === "/" && !typed)) return "float";
  return left === "?" && right === "?" && /^[+*]$/.test(operator) ? "?" : "int";
}

function itemKind(kind: Kind): Kind {
  if (kind.endsWith("[]")) return kind.slice(0, -2);
  return kind === "text" ? "text" : "?";
}

export function valueKind(value: Value): Kind {
  const seen = view(value);
  if (seen.kind === "int" || seen.kind === "float") return seen.kind;
  if (seen.kind === "list") return `${seen.items[0] === undefined ? "?" : valueKind(seen.items[0])}[]`;
  return seen.kind === "str" ? "text" : "other";
}

/** Reads a Python annotation, or a C++ or Java type. */
function typeKind(text: string, aliases: Map<string, string>): Kind {
  const inner = /^(?:[Ll]ist\[(.*)\]|(?:std::)?vector\s*<(.*)>|(.*)\[\s*\])$/.exec(text.trim());
  if (inner) return `${typeKind(inner[1] ?? inner[2] ?? inner[3] ?? "", aliases)}[]`;
  const type = aliases.get(text.trim()) ?? text.trim();
  if (type !== text.trim()) return typeKind(type, new Map([...aliases].filter(([name]) => name !== text.trim())));
  if (/^(?:(?:unsigned|signed|long|short|int|size_t|u?int\d+_t|__int128)\s*)+$/.test(type)) return "int";
  if (/^(?:float|(?:long )?double)$/.test(type)) return "float";
  if (/^[Ll]ist$/.test(type)) return "?[]";
  if (/^(?:Any|auto|var)$/.test(type)) return "?";
  return /^(?:str|String|(?:std::)?string)$/.test(type) ? "text" : "other";
}

function aliasesOf(nodes: Node[]): Map<string, string> {
  const aliases = new Map<string, string>();
  for (const node of nodes) {
    if (!/^(?:type_definition|alias_declaration|preproc_def)$/.test(node.type)) continue;
    const name = field(node, "name") ?? field(node, "declarator");
    const meaning = field(node, "type") ?? field(node, "value");
    if (name && meaning) aliases.set(name.text, meaning.text.trim());
  }
  return aliases;
}

/** Guesses kinds from literals, declarations and assignments. Names are not told apart by scope. */
export function inferKinds(root: Node, typed: boolean, given: Map<string, Kind>): (node: Node) => Kind {
  const names = new Map(given);
  const nodes = descendants(root);
  const aliases = aliasesOf(nodes);

  function callKind(call: Node): Kind {
    const name = calleeOf(call)?.text ?? "";
    const [first, second] = namedChildren(field(call, "arguments"));
    if (name === "map" && second) return first?.text === "int" ? "int[]" : "?[]";
    if (/^(?:list|sorted)$/.test(name)) return `${first ? itemKind(kindOf(first)) : "?"}[]`;
    if (/^(?:abs|llabs|min|max)$/.test(name) && first && (second || name.endsWith("abs"))) return kindOf(first);
    return RESULTS.find(([pattern]) => pattern.test(name))?.[1] ?? names.get(`${name}()`) ?? "?";
  }

  function kindOf(node: Node | undefined): Kind {
    if (!node) return "?";
    if (isNumber(node)) return /^(?!0x).*[.e]/i.test(node.text) ? "float" : "int";
    if (isText(node) || node.type === "template_string") return typed ? "other" : "text";
    if (isCall(node)) return callKind(node);
    const [first, second] = namedChildren(node);
    if (node.type === "identifier") return names.get(node.text) ?? "?";
    if (/^(?:parenthesized_expression|unary_operator|unary_expression|update_expression)$/.test(node.type))
      return kindOf(first);
    if (/^(?:list|array|list_comprehension)$/.test(node.type)) return `${kindOf(first)}[]`;
    if (node.type === "cast_expression") return typeKind(first?.text ?? "", aliases);
    if (/^(?:member_expression|field_access)$/.test(node.type) && second?.text === "length") return "int";
    if (/^(?:subscript(?:_expression)?|array_access)$/.test(node.type)) {
      if (second?.type === "slice") return kindOf(first);
      return typed && kindOf(first) === "text" ? "other" : itemKind(kindOf(first));
    }
    if (/^binary_/.test(node.type)) {
      return arithmeticKind(node.children[1]?.type ?? "", kindOf(first), kindOf(second), typed);
    }
    return /^(?:true|false|dictionary|set|tuple|object|(?:comparison|not)_operator)$/.test(node.type) ? "other" : "?";
  }

  function learn(name: string, kind: Kind): void {
    const known = names.get(name);
    if (typed) names.set(name, known === undefined || known === kind ? kind : "other");
    else if (known === undefined || known.startsWith("?")) names.set(name, kind === "?" ? (known ?? kind) : kind);
  }

  function bind(target: Node | undefined, kind: Kind): void {
    if (target?.type === "identifier") learn(target.text, kind);
    else if (target && /pattern/.test(target.type))
      for (const part of namedChildren(target)) bind(part, itemKind(kind));
  }

  function declare(declarator: Node | undefined, kind: Kind): void {
    if (!declarator) return;
    const inner = field(declarator, "declarator") ?? namedChildren(declarator)[0];
    if (declarator.type === "identifier") learn(declarator.text, kind);
    else if (declarator.type === "function_declarator") {
      // `vector<int> a(n)` parses as a function too.
      learn(declarator.parent?.type === "function_definition" ? `${inner?.text}()` : (inner?.text ?? ""), kind);
    } else if (declarator.type === "pointer_declarator") declare(inner, "other");
    else declare(inner, declarator.type === "array_declarator" || field(declarator, "dimensions") ? `${kind}[]` : kind);
  }

  function declareAll(node: Node, kind: Kind): void {
    if (node.type === "method_declaration") learn(`${field(node, "name")?.text}()`, kind);
    else if (/^(?:formal_parameter|enhanced_for_statement)$/.test(node.type)) {
      declare(field(node, "name"), field(node, "dimensions") ? `${kind}[]` : kind);
    } else for (const child of node.children) if (child.field === "declarator") declare(child, kind);
  }

  for (const [name, meaning] of aliases) if (/^\d+$/.test(meaning)) learn(name, "int");
  for (const node of nodes) {
    const type = field(node, "type")?.text;
    if (typed) {
      if (type) declareAll(node, typeKind(type, aliases));
    } else if (/^typed_/.test(node.type)) bind(node.children[0], typeKind(type ?? "", aliases));
    else if (node.type === "assignment") bind(field(node, "left"), kindOf(field(node, "right")));
    else if (node.type === "variable_declarator") bind(field(node, "name"), kindOf(field(node, "value")));
    else if (/^for_/.test(node.type)) bind(field(node, "left"), itemKind(kindOf(field(node, "right"))));
  }
  return kindOf;
}
