import { partsOf, withSyntaxTree } from "../../grade/syntax.js";

/** A Python function's annotations as text, less `self`. One that is missing is empty. */
export interface Annotations {
  parameters: string[];
  result: string;
}

export async function annotationsOf(code: string, name: string): Promise<Annotations | undefined> {
  return withSyntaxTree("python", code.trimEnd().endsWith(":") ? `${code.trimEnd()} pass` : code, (root) => {
    const definition = root
      .descendantsOfType("function_definition")
      .find((node) => node.childForFieldName("name")?.text === name);
    const parameters = definition?.childForFieldName("parameters");
    if (!parameters) return undefined;
    return {
      parameters: partsOf(parameters)
        .filter(({ text }) => text !== "self")
        .map((parameter) => parameter.childForFieldName("type")?.text ?? ""),
      result: definition?.childForFieldName("return_type")?.text ?? "",
    };
  });
}
