import { parseXml, type XmlElement } from "@rgrove/parse-xml";
import { messageOf } from "../../domain/errors.js";
import { invalid } from "../containers/row.js";

export type { XmlElement };

export function parseProblemXml(text: string): XmlElement {
  try {
    return parseXml(text).root as XmlElement;
  } catch (error) {
    throw invalid(`problem.xml: ${messageOf(error).split("\n")[0]}`);
  }
}

/** The elements at a path such as `assets/solutions/solution`. */
export function select(root: XmlElement | undefined, path: string): XmlElement[] {
  let found = root ? [root] : [];
  for (const name of path.split("/")) {
    found = found.flatMap(({ children }) =>
      children.filter((it): it is XmlElement => "name" in it && it.name === name),
    );
  }
  return found;
}

export function textAt(root: XmlElement | undefined, path: string): string | undefined {
  return select(root, path)[0]?.text.trim();
}

/** The path of the source file of a solution, checker, validator or generator. */
export function sourceOf(element: XmlElement | undefined): string {
  return select(element, "source")[0]?.attributes.path ?? "";
}
