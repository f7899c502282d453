// Views return this tree and never a string of HTML, so a user's text can only become a text node or an attribute's
// value. The browser turns the tree into elements; the audit file turns it into escaped text.

export type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

export interface Markup {
  tag: string;
  attributes: Attributes;
  children: Child[];
}

/** In a browser, a live element may stand in the tree. */
export interface LiveNode {
  nodeType: number;
}

export type Child = Markup | LiveNode | string | number | false | null | undefined | Child[];

function isAttributes(value: Attributes | Child): value is Attributes {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !("tag" in value || "nodeType" in value)
  );
}

/** `h("a.button.primary", { href }, "Go")`. The attributes are optional. */
export function h(selector: string, first?: Attributes | Child, ...rest: Child[]): Markup {
  const [tag = "div", ...classes] = selector.split(".");
  const [given, children] = isAttributes(first) ? [first, rest] : [{} as Attributes, [first, ...rest]];
  const names = [...classes, given.class].filter(Boolean).join(" ");
  return { tag, attributes: { ...given, class: names || undefined }, children };
}
