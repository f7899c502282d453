import { field, namedChildren, ofType, parseTree } from "../../grade/syntax-tree.js";

/** A Python function's annotations as text, less `self`. One that is missing is empty. */
export interface Annotations {
  parameters: string[];
  result: string;
}

export async function annotationsOf(code: string, name: string): Promise<Annotations | undefined> {
  const root = await parseTree("python", code.trimEnd().endsWith(":") ? `${code.trimEnd()} pass` : code);
  const definition = ofType(root, "function_definition").find((node) => field(node, "name")?.text === name);
  const parameters = field(definition, "parameters");
  if (!parameters) return undefined;
  return {
    parameters: namedChildren(parameters)
      .filter(({ text }) => text !== "self")
      .map((parameter) => field(parameter, "type")?.text ?? ""),
    result: field(definition, "return_type")?.text ?? "",
  };
}
