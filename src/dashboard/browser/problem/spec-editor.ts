import type { Claim, Spec } from "../../../domain/spec.js";
import { describeField } from "../../../spec/describe-spec.js";
import { type Child, h } from "../../views/markup.js";
import { badge, codeBlock, hint } from "../../views/parts.js";
import { build, redraw } from "../dom.js";
import { button, field } from "../forms.js";
import { tabLink } from "../tabs.js";

const EXAMPLES = ["1 <= k <= len(nums)", "distinct(nums)", "a[i-1] <= a[i]", "sum(a[i]) <= 10^5", "n % 2 == 0"];

export interface SpecEditor {
  controls: Child;
  /** The spec as it now stands. Throws where its fields are not JSON. */
  read(): Spec;
}

function sourceBadge({ by = "curator", doubt = 1, quote }: Claim): Child {
  if (doubt < 1)
    return badge(`guess: ${by}`, "warn", "Evolve may break it now and then. Edit it to make it your rule.");
  return badge(by, by === "curator" ? "info" : "plain", quote);
}

/** A row for each rule. A rule that is edited becomes the curator's own, and beyond doubt. */
function ruleList(first: Claim[], onChange: () => void): { element: HTMLElement; read(): Claim[] } {
  const claims = [...first];
  const element = build(h("div.rules"));
  const isWritten = ({ rule }: Claim): boolean => rule.trim() !== "";

  /** An error names a rule by its place among those that are sent, which leaves the blank ones out. */
  function nameRows(): void {
    let sent = 0;
    for (const [at, input] of [...element.querySelectorAll("input")].entries()) {
      input.name = isWritten(claims[at] as Claim) ? `claims[${sent++}].rule` : "";
    }
  }

  function row(claim: Claim, at: number): Child {
    const source = build(h("span", sourceBadge(claim)));
    const oninput = (event: Event): void => {
      const edited = { rule: (event.target as HTMLInputElement).value };
      claims[at] = edited;
      redraw(source, sourceBadge(edited));
      nameRows();
      onChange();
    };
    const remove = (): void => {
      claims.splice(at, 1);
      draw();
      onChange();
    };
    const label = `Rule ${at + 1}`;
    return [
      h("span.hint", at + 1),
      h("input", { value: claim.rule, "aria-label": label, spellcheck: "false", autocomplete: "off", oninput }),
      source,
      button("×", remove, { "aria-label": `Remove rule ${at + 1}`, "data-key": `remove ${at}` }),
    ];
  }

  function add(): void {
    claims.push({ rule: "" });
    draw();
    [...element.querySelectorAll("input")].at(-1)?.focus();
  }

  function draw(): void {
    redraw(element, claims.map(row), h("div.actions", button("Add a rule", add)));
    nameRows();
  }

  draw();
  return { element, read: () => claims.filter(isWritten) };
}

export function specEditor(spec: Spec, onChange: () => void): SpecEditor {
  const rules = ruleList(spec.claims, onChange);
  const settled = spec.unread.map(() => build<HTMLInputElement>(h("input", { type: "checkbox", onchange: onChange })));
  const params = build<HTMLTextAreaElement>(
    h(
      "textarea",
      { name: "params", rows: 14, spellcheck: "false", oninput: onChange },
      JSON.stringify(spec.params, null, 2),
    ),
  );

  function readParams(): Spec["params"] {
    try {
      return JSON.parse(params.value);
    } catch (error) {
      throw new Error(`params: ${(error as Error).message}`);
    }
  }

  const unread = spec.unread.map(({ quote, keeps }, at) =>
    h(
      "div.notice.warn.stack",
      h("div", h("mark", quote)),
      keeps.length > 0 && hint(`Until it is settled, new inputs keep a given test's ${keeps.join(", ")}.`),
      h("label.check", settled[at], "The rules below say this, or it says nothing about the input"),
    ),
  );
  const controls = [
    unread.length > 0 && [
      h("h3", "Not understood"),
      unread,
      hint("Where no rule can say it, ", tabLink("checker", "write a validator"), "."),
    ],
    h("h3", "Fields"),
    codeBlock(spec.params.map(describeField).join("\n")),
    h("details", h("summary", "Edit the fields"), field("Fields, as JSON", params)),
    h("h3", "Rules"),
    rules.element,
    hint(
      "Such as ",
      EXAMPLES.map((example, at) => [at > 0 && ", ", h("code", example)]),
      ". docs/spec.md has them all.",
    ),
  ];
  return {
    controls,
    read: () => ({
      ...spec,
      params: readParams(),
      claims: rules.read(),
      unread: spec.unread.filter((_, at) => !settled[at]?.checked),
    }),
  };
}
