import { type Child, h, type Markup } from "../views/markup.js";
import { notice } from "../views/parts.js";

const SVG_TAGS = new Set(["svg", "rect", "line", "text"]);

function toNodes(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(toNodes);
  if (typeof child === "string" || typeof child === "number") return [String(child)];
  if (!child) return [];
  return ["tag" in child ? build(child) : (child as Node)];
}

export function build<Built extends Element = HTMLElement>({ tag, attributes, children }: Markup): Built {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const node of toNodes(children)) element.append(node);
  return element as Element as Built;
}

/** Replaces an element's content. A control with a `data-key` keeps the keyboard's focus across it. */
export function redraw(element: Element, ...content: Child[]): void {
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...toNodes(content));
  if (key) element.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

export function errorNotice(error: unknown): Markup {
  const message = error instanceof Error ? error.message : String(error);
  return h("div", { role: "alert" }, notice("bad", "That did not work:", message));
}

export interface Region {
  element: HTMLElement;
  /** The old content stays until the new is ready, and a slow answer never replaces a later one. */
  load(content: () => Child | Promise<Child>): Promise<void>;
}

/** A part of a page that loads by itself. */
export function region(first?: () => Child | Promise<Child>): Region {
  const element = build(h("div.region"));
  let latest = 0;
  async function load(content: () => Child | Promise<Child>): Promise<void> {
    const turn = ++latest;
    element.setAttribute("aria-busy", "true");
    const shown = await Promise.resolve().then(content).catch(errorNotice);
    if (turn !== latest) return;
    element.removeAttribute("aria-busy");
    redraw(element, shown);
  }
  if (first) void load(first);
  return { element, load };
}

/** A disclosure whose content is made when it first opens. */
export function disclosure(summary: Child, content: () => Child | Promise<Child>, open = false): Markup {
  const body = region();
  const ontoggle = (): unknown => body.element.hasChildNodes() || body.load(content);
  return h("details.item", { open, ontoggle }, h("summary", summary), body.element);
}
