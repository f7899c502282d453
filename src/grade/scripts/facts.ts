import { fieldOf, type Syntax } from "./tree.js";

/** What a Python or JavaScript statement does to the names around it. It errs towards more. */
export interface Facts {
  reads: Set<string>;
  binds: Set<string>;
  /** Names whose objects it may change, by calling their methods or passing them on. */
  passes: Set<string>;
  /** Names that it assigns into, or assigns from an inner scope. */
  writes: Set<string>;
  /** Names that it calls with no arguments. */
  polls: Set<string>;
  /** Every name, attribute and keyword that leaves a function, at any depth. */
  words: Set<string>;
  /** It can fail a test on purpose. */
  checks: boolean;
  /** It may make a mutable object. */
  builds: boolean;
}

interface Walk {
  facts: Facts;
  /** Bound on every path so far, so a read does not see the outer value. */
  known: Set<string>;
  branches: number;
}

const set = (words: string): Set<string> => new Set(words.split(" "));

const NAMES = set("identifier shorthand_property_identifier shorthand_property_identifier_pattern");
const MEMBERS = set("attribute subscript member_expression subscript_expression");
const CALLS = set("call call_expression new_expression");
const BUILDERS = set("list dictionary set array object regex");
const BRANCHES = set("if_statement try_statement while_statement match_statement switch_statement");
const CHECKS = set("assert_statement raise_statement throw_statement");
const CHECKING_CALL = /^(?:assert|expect$|raises$|warns$|fail$|exit$)/;
const PURE_CALL =
  /^(?:len|abs|str|repr|type|isinstance|round|print|(?:math|Math|JSON|console|pytest)\.\w+|Array\.isArray|(?:self\.)?assert[\w.]*)$/;
const DECLARATIONS = set(
  "function_definition class_definition function_declaration generator_function_declaration class_declaration",
);
const SCOPES = set(
  "lambda list_comprehension set_comprehension dictionary_comprehension generator_expression arrow_function " +
    "function_expression generator_function method_definition class statement_block catch_clause",
);

export function noFacts(): Facts {
  const names = { reads: new Set<string>(), binds: new Set<string>(), passes: new Set<string>() };
  return { ...names, writes: new Set(), polls: new Set(), words: new Set(), checks: false, builds: false };
}

function rootName(node: Syntax | undefined): string | undefined {
  if (!node || NAMES.has(node.type)) return node?.text;
  return MEMBERS.has(node.type) || CALLS.has(node.type) ? rootName(node.parts[0]) : undefined;
}

function namesIn(node: Syntax): string[] {
  if (NAMES.has(node.type)) return [node.text];
  return CALLS.has(node.type) && PURE_CALL.test(node.parts[0]?.text ?? "") ? [] : node.parts.flatMap(namesIn);
}

function bind(node: Syntax | undefined, walk: Walk): void {
  if (!node) return;
  if (NAMES.has(node.type)) {
    walk.facts.binds.add(node.text);
    if (walk.branches === 0) walk.known.add(node.text);
  } else if (MEMBERS.has(node.type)) write(node, walk);
  else {
    const isDefault = (part: Syntax): boolean =>
      part.field === "right" || part.field === "type" || (part.field === "value" && node.type !== "pair_pattern");
    for (const part of node.parts) (isDefault(part) ? visit : bind)(part, walk);
  }
}

function write(node: Syntax | undefined, walk: Walk): void {
  if (!node) return;
  visit(node, walk);
  const root = rootName(node);
  for (const name of root ? [root] : namesIn(node)) walk.facts.writes.add(name);
}

function visitCall(node: Syntax, walk: Walk): void {
  const { facts } = walk;
  const [callee, list] = [node.parts[0] as Syntax, fieldOf(node, "arguments")];
  facts.builds = true;
  const last = MEMBERS.has(callee.type) ? (callee.parts.at(-1) as Syntax) : callee;
  if (CHECKING_CALL.test(last.text) || callee.text.startsWith("assert.")) facts.checks = true;
  if (NAMES.has(callee.type) && list?.parts.length === 0) facts.polls.add(callee.text);
  if (!PURE_CALL.test(callee.text)) {
    for (const name of [rootName(callee) ?? "", ...(list ? namesIn(list) : [])]) facts.passes.add(name);
  }
  for (const part of node.parts) visit(part, walk);
}

function visitScope(node: Syntax, outer: Walk): void {
  const walk: Walk = { facts: noFacts(), known: new Set(), branches: 0 };
  const inner = walk.facts;
  for (const part of node.parts) {
    if (part.field === "parameters" || part.field === "parameter") bind(part, walk);
    else if (part.field !== "name") visit(part, walk);
  }
  const { facts } = outer;
  // `global`, `var` and a class body's names reach across, so there the inner bindings hide nothing.
  const leaks = inner.words.has("global") || inner.words.has("nonlocal");
  const hides = (name: string): boolean => inner.binds.has(name) && !(leaks && inner.writes.has(name));
  for (const name of inner.reads) {
    const ownMethod = node.type === "class_definition" && inner.binds.has(name);
    if ((ownMethod || !hides(name)) && !outer.known.has(name)) facts.reads.add(name);
  }
  // What changes a local may change whatever it was taken from.
  const changesLocal = [...inner.passes, ...inner.writes].some(hides);
  for (const name of changesLocal ? inner.reads : inner.passes) if (!hides(name)) facts.passes.add(name);
  for (const name of inner.writes) if (!hides(name)) facts.writes.add(name);
  for (const name of inner.polls) if (!hides(name)) facts.polls.add(name);
  for (const word of inner.words) facts.words.add(word);
  if (node.type === "statement_block" && inner.words.has("var")) for (const name of inner.binds) facts.binds.add(name);
  facts.checks ||= inner.checks;
  facts.builds = true;
  if (DECLARATIONS.has(node.type)) bind(fieldOf(node, "name"), outer);
}

function visitImport(node: Syntax, walk: Walk): void {
  for (const word of node.text.split(/\W+/)) walk.facts.words.add(word);
  for (const part of node.parts) {
    if (part.type === "import_clause") bind(part, walk);
    else if (part.field === "name") bind(fieldOf(part, "alias") ?? part.parts[0], walk);
  }
}

function visit(node: Syntax, walk: Walk): void {
  const { facts } = walk;
  const { type, parts } = node;
  if (NAMES.has(type) || type === "property_identifier" || node.field === "attribute") {
    facts.words.add(node.text);
    const isVariable = NAMES.has(type) && node.field !== "attribute";
    if (isVariable && !walk.known.has(node.text)) facts.reads.add(node.text);
    return;
  }
  if (CHECKS.has(type)) facts.checks = true;
  if (BUILDERS.has(type)) facts.builds = true;
  const keyword = node.tokens[0]?.type;
  if (keyword && /^(?:return|yield|global|nonlocal|var|class)$/.test(keyword)) facts.words.add(keyword);
  const [target, source] = [fieldOf(node, "left"), fieldOf(node, "right")];
  if (CALLS.has(type)) visitCall(node, walk);
  else if (SCOPES.has(type) || DECLARATIONS.has(type)) visitScope(node, walk);
  else if (type.startsWith("import_") || type === "future_import_statement") visitImport(node, walk);
  else if (type === "as_pattern_target") bind(node, walk);
  else if (/^(?:variable_declarator|named_expression|keyword_argument)$/.test(type)) {
    for (const part of parts) if (part.field === "value") visit(part, walk);
    if (type !== "keyword_argument") bind(fieldOf(node, "name"), walk);
  } else if (source && /^(?:assignment|for_statement|for_in_clause|for_in_statement)$/.test(type)) {
    visit(source, walk);
    bind(target, walk);
    for (const part of parts) if (part !== source && part !== target) visit(part, walk);
  } else if (/^(?:augmented_)?assignment_expression$|^augmented_assignment$/.test(type)) {
    if (source) visit(source, walk);
    write(target, walk);
  } else if (/^(?:update_expression|delete_statement|global_statement|nonlocal_statement)$/.test(type)) {
    for (const part of parts) write(part, walk);
  } else {
    const branches = BRANCHES.has(type) ? 1 : 0;
    walk.branches += branches;
    for (const part of parts) visit(part, walk);
    walk.branches -= branches;
  }
}

/** The facts of some statements, taken together. */
export function factsOf(...nodes: Syntax[]): Facts {
  const walk: Walk = { facts: noFacts(), known: new Set(), branches: 0 };
  for (const node of nodes) visit(node, walk);
  return walk.facts;
}

/** The names of a function's parameters. */
export function parametersOf(definition: Syntax): string[] {
  const walk: Walk = { facts: noFacts(), known: new Set(), branches: 0 };
  bind(fieldOf(definition, "parameters") ?? fieldOf(definition, "parameter"), walk);
  return [...walk.facts.binds];
}
