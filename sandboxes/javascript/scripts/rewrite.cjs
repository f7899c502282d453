// Puts the runner's hooks into a script's text, without moving any line.

const { applyEdits, descendantsOf } = require("../instrument.cjs");
const { moduleEdits, namesOf, parse, prepareSolution } = require("../prepare.cjs");

const mayCheck = (text) => /\b(?:assert|expect|throw|exit|exitCode)\b|[=!]==/.test(text);
/** A constant with any other name is taken for a setting, and not for the answers. */
const SETTING = /^(?!.*(?:EXP|RES|ANS|OUT|CASE|TEST|WANT|TRUTH|REF|CORRECT|SECRET|TARGET|SOL|GOLD|KEY))[A-Z][A-Z\d_]+$/;
const READS_CALLERS = /\b(?:caller|callee)\b/;

/** The prompt's declarations above the entry point. A prompt often stops inside that function. */
function promptHelpers(acorn, prompt, entryPoint) {
  for (const ending of ["", "\n}", "\n}}"]) {
    try {
      const { body } = parse(acorn, prompt + ending);
      const stub = body.findIndex((node) => namesOf(node).some((name) => name === entryPoint || name === "Solution"));
      const helpers = body
        .slice(0, Math.max(stub, 0))
        .filter((node) => /^(?:Var|Fun|Cla)\w+Declaration$/.test(node.type));
      return prepareSolution(acorn, helpers.map(({ start, end }) => `${prompt.slice(start, end)};`).join("\n")).source;
    } catch {
      // Try it with one more brace closed.
    }
  }
  return undefined;
}

const lineOf = (node) => node.loc.start.line;
const isFunction = (node) => /Function/.test(node?.type ?? "");
const around = (node, before, after) => [
  { at: node.start, text: before },
  { at: node.end, text: after, closes: node.start },
];

/** The listed statements of the module, and of the functions and `if`s right inside it. */
function listedChecks(body, names, tests, depth = 0) {
  return body.flatMap((node) => {
    const isListed = names.has(lineOf(node)) && !node.type.endsWith("Declaration") && !node.directive;
    if (isListed) return tests.some((test) => node.start <= test.start && test.end <= node.end) ? [] : [node];
    const block = (node.declarations?.[0].init ?? node).body ?? node.consequent;
    return depth < 2 && block?.type === "BlockStatement" ? listedChecks(block.body, names, tests, depth + 1) : [];
  });
}

function partEdits(tree, nodes, names) {
  const tests = nodes.filter(
    ({ callee, arguments: args }) => /^(?:test|it)$/.test(callee?.name ?? "") && isFunction(args.at(-1)),
  );
  const checks = listedChecks(tree.body, names, tests).flatMap((node) => {
    const [name, defers] = [JSON.stringify(names.get(lineOf(node))), descendantsOf(node).some(isFunction)];
    // A part of several lines has not passed until the last of them has.
    const hasMore = !name.endsWith(` ${lineOf(node)}"`);
    const after = `; $parts.pass(${name}, ${hasMore}) } catch ($error) { $parts.leave(${name}, $error) };`;
    return around(node, `;if ($parts.enter(${name}, ${defers})) try { `, after);
  });
  const isImported = nodes.some(({ value }) => value === "node:test");
  const bodies = tests
    .filter(
      (node) =>
        names.has(lineOf(node)) && !node.arguments.some((it) => it.properties?.some(({ key }) => key?.name === "todo")),
    )
    .flatMap((node) =>
      around(node.arguments.at(-1), `$parts.recorded("${names.get(lineOf(node))}", `, `, ${Number(isImported)})`),
    );
  return [...checks, ...bodies];
}

function promiseEdits(tree, nodes, text) {
  const statements = tree.body.filter(
    (node) => node.expression?.type === "CallExpression" && mayCheck(text.slice(node.start, node.end)),
  );
  const awaits = nodes.filter((node) => node.type === "AwaitExpression");
  return [
    ...statements.flatMap(({ expression }) => around(expression, ";$parts.track(", ")")),
    ...awaits.flatMap(({ argument }) => around(argument, " $parts.awaited((", "))")),
  ];
}

/** What the script declares for the solution to use: its classes, and anything that it never uses itself. */
function sharingEdit(tree, nodes, text, code) {
  const counts = new Map();
  for (const { type, name } of nodes) if (type === "Identifier") counts.set(name, (counts.get(name) ?? 0) + 1);
  const wanted = new Set(code.match(/[\w$]+/g));
  const names = tree.body.flatMap((node) => {
    const isLibrary = node.type === "ImportDeclaration" || node.declarations?.[0].init?.callee?.name === "require";
    const isClass = /^(?:Class|Function)Declaration$/.test(node.type) && /^[A-Z]/.test(node.id.name);
    const isFree = (name) =>
      isClass ||
      isLibrary ||
      SETTING.test(name) ||
      (counts.get(name) === 1 && !/\bassert\b/.test(text.slice(node.start, node.end)));
    return namesOf(node).filter((name) => wanted.has(name) && isFree(name));
  });
  const members = names.map((name) => `get ${name}() { return ${name} }, set ${name}($value) { ${name} = $value }`);
  const at = tree.body.find((node) => !node.directive)?.start;
  return names.length > 0 ? [{ at, text: `;$share({ ${members} });` }] : [];
}

/** A callee can read a sloppy function's arguments, so a checking function is made strict where that changes nothing. */
function strictEdits(nodes, text) {
  const dependsOnMode = ({ type, operator, left }) =>
    /^(?:Assignment|This)Expression$|^With/.test(type) ||
    operator === "delete" ||
    (/^For/.test(type) && left?.type === "Identifier");
  return nodes
    .filter(
      (node) =>
        /^Function/.test(node.type) && node.params.length > 0 && node.params.every(({ type }) => type === "Identifier"),
    )
    .filter((node) => mayCheck(text.slice(node.start, node.end)) && !descendantsOf(node).some(dependsOnMode))
    .map((node) => ({ at: node.body.start + 1, text: '"use strict";' }));
}

/** The functions that the script calls by name without first asking whether they exist. */
function calledNames(nodes) {
  const asked = new Set(nodes.map((node) => node.operator === "typeof" && node.argument.name));
  return new Set(nodes.flatMap((node) => node.callee?.name ?? []).filter((name) => !asked.has(name)));
}

function patchedNames(nodes) {
  const targets = nodes.flatMap((node) =>
    node.type === "AssignmentExpression" ? [node.left.property ?? node.left] : [],
  );
  const texts = nodes.flatMap(({ callee, arguments: args }) =>
    /^(?:method|getter|spyOn|defineProperty)$/.test(callee?.property?.name ?? "") ? args.slice(1, 2) : [],
  );
  return [...targets, ...texts].map((node) => node.name ?? node.value);
}

/** `source` is a function of a scope and the parts, which gives the script as an async function. */
function prepareScript(acorn, { script: text, parts }, { code, prompt, entryPoint }) {
  const tree = parse(acorn, text, { allowAwaitOutsideFunction: true, locations: true });
  const nodes = descendantsOf(tree);
  const edits = [
    ...strictEdits(nodes, text),
    ...sharingEdit(tree, nodes, text, code),
    ...partEdits(tree, nodes, new Map(parts.flatMap((name) => name.match(/\d+/g).map((line) => [Number(line), name])))),
    ...promiseEdits(tree, nodes, text),
  ];
  // Where several meet, what closes comes first, innermost first.
  const closing = edits
    .filter((edit) => "closes" in edit)
    .reverse()
    .sort((a, b) => b.closes - a.closes);
  const body = applyEdits(text, [
    ...closing,
    ...edits.filter((edit) => !("closes" in edit)),
    ...moduleEdits(tree, text),
  ]);
  // A strict function is never shown to its callee as `caller`.
  const mode = READS_CALLERS.test(code) ? '"use strict";' : "";
  return {
    text,
    mayCheck,
    patched: patchedNames(nodes),
    called: calledNames(nodes),
    helpers: prompt && promptHelpers(acorn, prompt, entryPoint),
    source: `(function ($scope, $parts) { with ($scope) return async function () { ${mode}${body}\n} })`,
  };
}

module.exports = { prepareScript };
