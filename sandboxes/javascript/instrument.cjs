// What evolve's probes need from a solution's syntax tree.

const LOOP = /^(?:For|ForIn|ForOf|While|DoWhile)Statement$/;
const FUNCTION = /^(?:FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/;

/** Each edit puts `text` at `at`, in place of the code up to `end` if it has one. Equal places keep their order. */
function applyEdits(code, edits) {
  let [result, from] = ["", 0];
  for (const { at, end = at, text } of edits.toSorted((left, right) => left.at - right.at)) {
    result += code.slice(from, at) + text;
    from = Math.max(from, end);
  }
  return result + code.slice(from);
}

function childrenOf(node) {
  const children = Object.values(node).flatMap((value) => (Array.isArray(value) ? value : [value]));
  return children.filter((child) => typeof child?.type === "string");
}

function markerOf(child, parent) {
  if (child === parent.body && (LOOP.test(parent.type) || FUNCTION.test(parent.type))) return "$step";
  if (parent.type === "LogicalExpression") return child === parent.right ? "$branch" : undefined;
  if (parent.type === "CatchClause") return child === parent.body ? "$branch" : undefined;
  const branches = child === parent.consequent || child === parent.alternate || child === parent.consequent?.[0];
  return branches && !child.type.endsWith("Declaration") ? "$branch" : undefined;
}

/** Edits that call `$step` on each loop turn and function call, and `$branch` on each other branch. */
function instrument(tree) {
  const edits = [];
  let sites = 0;
  const visit = (node, marker) => {
    const mark = marker && `${marker}(${sites++})`;
    const [open, close] = node.type.endsWith("Statement") ? [`{${mark};`, "}"] : [`(${mark},`, ")"];
    if (mark && node.type === "BlockStatement") {
      const directive = node.body.findLast((statement) => statement.directive);
      edits.push({ at: directive?.end ?? node.start + 1, text: `;${mark};` });
    } else if (mark) edits.push({ at: node.start, text: open });
    for (const child of childrenOf(node)) visit(child, markerOf(child, node));
    if (mark && node.type !== "BlockStatement") edits.push({ at: node.end, text: close });
  };
  visit(tree);
  return edits;
}

function descendantsOf(tree) {
  const nodes = [tree];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

function rootOf(node) {
  return node.type === "MemberExpression" ? rootOf(node.object) : node;
}

function isConstant(node) {
  if (node.type === "Literal") return !node.regex;
  if (node.type === "BinaryExpression" || node.type === "UnaryExpression") return childrenOf(node).every(isConstant);
  return FUNCTION.test(node.type) || node.callee?.name === "require";
}

function holdsNoState(node) {
  if (node.type === "VariableDeclaration") return node.declarations.every(({ init }) => init && isConstant(init));
  if (node.type === "ClassDeclaration") return node.body.body.every((member) => member.type === "MethodDefinition");
  return node.declaration ? holdsNoState(node.declaration) : true;
}

/** Whether a solution shows no sign of keeping anything from one call to the next. */
function isStateless(tree) {
  if (!tree.body.every(holdsNoState)) return false;
  return descendantsOf(tree)
    .filter((node) => FUNCTION.test(node.type))
    .every((definition, at, all) => {
      if (all.slice(0, at).some((outer) => outer.start <= definition.start && definition.end <= outer.end)) return true;
      const inside = descendantsOf(definition);
      const patterns = inside.flatMap((node) => node.params ?? (node.type === "VariableDeclarator" ? [node.id] : []));
      const locals = new Set(patterns.flatMap(descendantsOf).map((node) => node.name));
      const targets = inside.flatMap((node) => {
        if (node.type === "UpdateExpression") return [node.argument];
        return node.type === "AssignmentExpression" ? [node.left] : [];
      });
      return targets.map(rootOf).every((root) => root.type !== "Identifier" || locals.has(root.name));
    });
}

module.exports = { applyEdits, descendantsOf, instrument, isStateless };
