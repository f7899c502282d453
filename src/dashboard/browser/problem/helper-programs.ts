import { type Child, h } from "../../views/markup.js";
import { badge, card, hint } from "../../views/parts.js";
import { button, field, form, select, type Values } from "../forms.js";
import { besideStatement } from "./definition.js";
import { LANGUAGES } from "./paste-box.js";
import { confirmSettling, type Settlement, saving } from "./settle.js";

const ROLES = {
  checker: {
    title: "Checker",
    purpose:
      "It decides whether an output is right, where more than one is. It must accept each test's expected output.",
    start: "def check(input, output, expected):\n    return output == expected\n",
  },
  validator: {
    title: "Validator",
    purpose: "It decides whether an input is legal, where the input spec cannot say.",
    start: "def validate(input):\n    return True\n",
  },
  generator: {
    title: "Generator",
    purpose: "It makes one input for each seed, where evolve cannot build its own.",
    start: "def generate(seed):\n    ...\n",
  },
};

function editor(settlement: Settlement, role: keyof typeof ROLES): Child {
  const { title, purpose, start } = ROLES[role];
  const program = settlement.problem[role];
  const effect = h("p", "Only one that a curator attached can be taken off.");
  const remove = button("Take it off…", () =>
    confirmSettling(settlement, `Take the ${role} off?`, effect, { [role]: false }),
  );
  const { actions, save } = saving(settlement, program && remove);
  // Its files, flags and convention stay, unless it is now in another language.
  const submit = ({ code, language }: Values): Promise<void> =>
    save({ [role]: { ...(language === program?.language && program), written_by: undefined, language, code } });
  const code = h("textarea", { name: "code", rows: 12, required: true, spellcheck: "false" }, program?.code ?? start);
  const state = program
    ? badge(program.written_by ? `written by ${program.written_by}` : "in use", "info")
    : badge("none yet");
  const language = select({ name: "language" }, Object.entries(LANGUAGES), program?.language);
  const work = form(submit, field(`The ${role}'s code`, code), h("div.toolbar", field("Language", language)), actions);
  const inUse = role !== "generator" || program !== undefined;
  return card([title, state], hint(purpose), inUse ? work : h("details", h("summary", "Write one"), work));
}

export function helperPanel(settlement: Settlement): Child {
  const form = settlement.problem.tests.some(({ kind }) => kind === "stdio")
    ? "An input and an output are texts."
    : "An input is the list of a call's arguments, and an output is the value returned.";
  const editors = (["checker", "validator", "generator"] as const).map((role) => editor(settlement, role));
  return besideStatement(
    settlement.problem,
    hint(`${form} A program is tried on the imported tests before it is saved.`),
    editors,
  );
}
