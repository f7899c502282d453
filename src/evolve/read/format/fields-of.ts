/** Writes a stdin layout as a spec's fields. */
import type { Field } from "../../../domain/spec.js";
import type { Format, Node, Part, Variable } from "../../../spec/model.js";
import { safeName, showExpression } from "../../../spec/show-rule.js";

const shown = (nodes: readonly Node[]): Node[] => nodes.filter((node) => node.kind !== "word" || !node.hidden);

export function fieldsOf(format: Format): Field[] {
  function partField(part: Part): Field {
    if ("literal" in part) return { type: "literal", text: part.literal };
    const { kind, places, width } = format.variables.get(part.name) as Variable;
    const name = safeName(part.name);
    if (kind === "text") return { name, type: "text" };
    return places
      ? { name, type: "float", places }
      : { name, type: "int", width: width ?? (part.pattern === "." ? 1 : undefined) };
  }

  function together(nodes: readonly Node[]): Field {
    const fields = shown(nodes).map(fieldOf);
    return fields.length === 1 ? (fields[0] as Field) : { type: "record", fields };
  }

  function fieldOf(node: Node): Field {
    if (node.kind === "choice") {
      const options = Object.fromEntries([...node.options].map(([tag, body]) => [tag, together(body)]));
      return { type: "union", on: safeName(node.on), options };
    }
    const line = node.newLine;
    if (node.kind === "loop") {
      // A list with no count has a hidden one, which names it.
      const name = node.count.kind === "variable" ? /^len\((.*)\)$/.exec(node.count.name)?.[1] : undefined;
      const length = name ? undefined : showExpression(format, node.count);
      return {
        name,
        type: "list",
        length,
        line,
        cases: node.cases || undefined,
        until: node.until,
        of: together(node.body),
      };
    }
    const [only, ...others] = node.parts;
    if (only && !others.length)
      return { ...partField({ ...only, pattern: undefined }), line, spaces: node.spaces || undefined };
    return { type: "record", as: "word", line, fields: node.parts.map(partField) };
  }

  return shown(format.layout).map(fieldOf);
}
