import { ancestors, field, type Node } from "../../../grade/syntax-tree.js";
import type { Slip } from "../find-slips.js";
import { isLoopMacro, loopMacroBounds } from "../loop-macros.js";
import { calleeOf } from "../tree.js";

/** The smallest piece of code around a slip that can be switched at run time without changing any type. */
export interface Host {
  node: Node;
  /** Absent for a statement. For an expression, the type to which each version is cast. */
  type?: string;
}

const STATEMENT = /^(?:expression|return|break|continue|while)_statement$/;

function initializerHost(value: Node, declarator: Node): Host | undefined {
  const name = field(declarator, "declarator");
  const specifiers = declarator.parent?.children.filter((child) => child.field !== "declarator") ?? [];
  const isLocal = ancestors(declarator).some((above) => above.type === "compound_statement");
  // A constant may size an array or a template, and `auto` has no type to cast to.
  const refused = isLocal && !/^[\d\s+*<e-]+$/.test(value.text) ? /^(?:constexpr|auto)$/ : /^(?:const|constexpr|auto)$/;
  if (name?.type !== "identifier" || specifiers.some((child) => refused.test(child.text))) return undefined;
  // After a macro, as in `REGISTER int x`, the parser takes the type for the name.
  if (declarator.broken || declarator.parent?.broken) return undefined;
  return /_list$/.test(value.type) ? undefined : { node: value, type: `decltype(${name.text})` };
}

/** Braces around a macro that declares a variable would hide the variable from the code after it. */
function declaresByMacro(statement: Node): boolean {
  const name = /^\w+/.exec(statement.text)?.[0];
  const macro = ancestors(statement)
    .at(-1)
    ?.children.find((child) => child.type.startsWith("preproc_") && field(child, "name")?.text === name);
  return /^[\s\\]*[\w:]+(?:<.*>\s*|\s+)\w/.test(field(macro, "value")?.text ?? "");
}

function hostAround(slip: Slip): Host | undefined {
  for (const node of [slip.node, ...ancestors(slip.node)]) {
    const { parent } = node;
    if (!parent || (parent.type === "case_statement" && node.field === "value")) return undefined;
    if (STATEMENT.test(node.type) && (node === slip.node || node.type !== "while_statement")) {
      return declaresByMacro(node) ? undefined : { node };
    }
    if (parent.type === "init_declarator" && node.field === "value") return initializerHost(node, parent);
    if (parent.type === "condition_clause" && parent.parent) {
      if (isLoopMacro(parent.parent)) {
        const bound = loopMacroBounds(parent.parent).find(
          ({ start, end }) => start <= slip.node.start && slip.node.end <= end,
        );
        return bound && { node: bound, type: `decltype(+(${bound.text}))` };
      }
      return parent.parent.type === "switch_statement" || node.type === "declaration"
        ? undefined
        : { node, type: "bool" };
    }
    if (parent.type === "for_statement" && /^(?:initializer|condition|update)$/.test(node.field ?? "")) {
      return node.type === "declaration" ? undefined : { node, type: node.field === "condition" ? "bool" : "void" };
    }
    if (/statement$|declaration$|definition$|^for_range_loop$/.test(node.type)) return undefined;
  }
  return undefined;
}

/** Undefined where a slip could not be switched, or would likely not compile. */
export function hostOf(slip: Slip): Host | undefined {
  const around = ancestors(slip.node);
  const isConstant = (node: Node): boolean =>
    node.type === "function_definition" && node.children.some((child) => /^const(?:expr|eval)$/.test(child.text));
  const needsOneType = (node: Node): boolean =>
    node.type === "initializer_list" ||
    /^(?:ch)?(?:min|max)$|^(?:__)?gcd$|^swap$|^clamp$/.test(calleeOf(node)?.text ?? "");
  if (around.some(isConstant) || (slip.operator.retypes && around.some(needsOneType))) return undefined;
  const host = hostAround(slip);
  return host?.node.broken || host?.node.text.includes("#") ? undefined : host;
}
