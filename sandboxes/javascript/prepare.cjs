// Turns a solution into one function expression.

const { applyEdits, instrument, isStateless } = require("./instrument.cjs");

const OPTIONS = {
  ecmaVersion: "latest",
  allowReturnOutsideFunction: true,
  allowImportExportEverywhere: true,
  checkPrivateFields: false,
};

function parse(acorn, code, options) {
  return acorn.parse(code, { ...OPTIONS, ...options });
}

function namesOf(node) {
  if (!node) return [];
  if (node.type === "Identifier") return [node.name];
  if (node.type.endsWith("Statement")) return [];
  const inside = node.declarations ?? node.properties ?? node.elements;
  return (inside ?? [node.declaration ?? node.id ?? node.left ?? node.argument ?? node.value]).flatMap((part) =>
    part?.type ? namesOf(part) : [],
  );
}

function importText({ source, specifiers }) {
  const from = `require(${source.raw})`;
  const lines = specifiers.map(({ type, local, imported }) =>
    type === "ImportSpecifier" ? `var ${local.name} = ${from}.${imported.name};` : `var ${local.name} = ${from};`,
  );
  return lines.join(" ");
}

/** Edits that turn `import` and `export` into their CommonJS forms. */
function moduleEdits(tree, code) {
  const shebang = code.startsWith("#!") ? [{ at: 0, end: 2, text: "//" }] : [];
  const edits = tree.body.flatMap((node) => {
    const { type, start: at, end, declaration } = node;
    if (type === "ImportDeclaration") return [{ at, end, text: importText(node) }];
    if (!type.startsWith("Export")) return [];
    if (!declaration) return [{ at, end, text: ";" }];
    const anonymous = type === "ExportDefaultDeclaration" && !declaration.id;
    const keyword = /^export\s+(?:default\b)?/.exec(code.slice(at, declaration.start))?.[0] ?? "export";
    return [{ at, end: at + keyword.length, text: anonymous ? "module.exports =" : "" }];
  });
  return [...shebang, ...edits];
}

/** The function gives an object with an accessor for each top-level name. Throws on a syntax error. */
function prepareSolution(acorn, code, probe = {}) {
  const tree = parse(acorn, code);
  const measured = probe.fuel !== undefined || probe.coverage;
  const body = applyEdits(code, [...moduleEdits(tree, code), ...(measured ? instrument(tree) : [])]);
  const getters = [...new Set(tree.body.flatMap(namesOf))].map(
    (name) => `get ${name}() { return ${name} }, set ${name}($value) { ${name} = $value }`,
  );
  return {
    source: `(function ($step, $branch) { return function () { ${body}\n;return { ${getters} } } })`,
    stateless: isStateless(tree),
  };
}

module.exports = { moduleEdits, namesOf, parse, prepareSolution };
