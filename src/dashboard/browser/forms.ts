import { inFormWords } from "../views/form-words.js";
import { type Attributes, type Child, h, type Markup } from "../views/markup.js";
import { build, errorNotice, redraw } from "./dom.js";

/** What a form holds. Fields that are empty or unticked are absent. */
export type Values = Record<string, string | undefined>;

export function field(label: string, control: Child, help?: string): Markup {
  return h("div.field", h("label", h("span", label), control), help && h("small", help));
}

export function checkbox(name: string, label: Child, checked = false): Markup {
  return h("label.check", h("input", { type: "checkbox", name, value: "true", checked }), h("span", label));
}

/** `choices` are values with their labels. */
export function select(attributes: Attributes, choices: (readonly [string, string])[], chosen?: string): Markup {
  const options = choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", attributes, options);
}

export function button(label: Child, onclick: () => unknown, attributes: Attributes = {}): Markup {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

export function submitButton(label: string): Markup {
  return h("button.primary", { type: "submit" }, label);
}

export function valuesOf(element: HTMLFormElement): Values {
  const filled = [...new FormData(element)].filter(([, value]) => typeof value === "string" && value !== "");
  return Object.fromEntries(filled) as Values;
}

/** An error about one of a form's fields, under the field's label. The field is marked too. */
export function errorInForm(element: HTMLFormElement, error: unknown): Markup {
  const labelOf = (name: string): string | undefined => {
    const control = element.elements.namedItem(name);
    if (!(control instanceof Element)) return undefined;
    control.setAttribute("aria-invalid", "true");
    return (
      control.ariaLabel ?? control.closest("label")?.querySelector("span")?.textContent?.replace(" (optional)", "")
    );
  };
  return errorNotice(error instanceof Error ? inFormWords(error.message, labelOf) : error);
}

export function unmarkErrors(element: HTMLFormElement): void {
  for (const control of element.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

/** A form that shows its own errors, and is not sent twice at once. */
export function form(submit: (values: Values) => unknown, ...body: Child[]): HTMLFormElement {
  const trouble = build(h("div.trouble"));
  const element = build<HTMLFormElement>(h("form.stack", { onsubmit }, body, trouble));
  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    redraw(trouble);
    unmarkErrors(element);
    try {
      await submit(valuesOf(element));
    } catch (error) {
      redraw(trouble, errorInForm(element, error));
    }
    element.removeAttribute("aria-busy");
  }
  return element;
}

export interface Question {
  title: string;
  action: string;
  body: Child;
  /** The dialog closes when this resolves, unless it gives something to show. */
  submit(values: Values): Promise<Child> | Promise<void>;
}

export function openDialog({ title, action, body, submit }: Question): void {
  const result = build(h("div.trouble", { role: "status" }));
  const buttons = h(
    "div.actions",
    submitButton(action),
    button("Close", () => dialog.close()),
  );
  async function onSubmit(values: Values): Promise<void> {
    redraw(result);
    const shown = await submit(values);
    if (shown) redraw(result, shown);
    else dialog.close();
  }
  const content = form(onSubmit, h("h2", title), body, buttons, result);
  const dialog: HTMLDialogElement = build(
    h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, content),
  );
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
}
