import type { ProblemRef } from "../../../domain/problem-ref.js";
import type { Program } from "../../../domain/program.js";
import type { Misjudged } from "../../../service/audit/audit-problem.js";
import type { ProblemView } from "../../../service/show-problem.js";
import { type Child, h } from "../../views/markup.js";
import { badge, card, codeBlock, hint } from "../../views/parts.js";
import { problemPath } from "../address.js";
import { get } from "../api.js";
import { disclosure, region } from "../dom.js";
import { button, field, form, select, type Values } from "../forms.js";
import { paged } from "../paging.js";
import { gradeView } from "./grade-view.js";
import { LANGUAGES } from "./paste-box.js";
import { confirmSettling, type Settlement, saving } from "./settle.js";

type Listed = ProblemView["solutions"][number];

const TONES = { correct: "good", wrong: "bad", unlabelled: "plain" } as const;

async function readMisjudged({ dataset, id }: ProblemRef): Promise<Misjudged[]> {
  return (await get<{ solutions: Misjudged[] }>(`${problemPath(dataset, id)}/misjudged`)).solutions;
}

/** A solution's code, beside its verdicts and the tests that it fails. */
function gradedCode(ref: Required<ProblemRef>, program: Program, actions?: Child): Child {
  return h("div.pair", h("div.stack", codeBlock(program.code), actions), region(() => gradeView(ref, program)).element);
}

/** One solution of an audit's table, whose verdict went against its label. */
export function misjudgedItem(ref: Required<ProblemRef>, id: string): Child {
  return disclosure(h("code", id), async () => {
    const solution = (await readMisjudged(ref)).find((one) => one.id === id);
    if (solution) return gradedCode(ref, solution);
    return hint(id === "no_code" ? "It holds no code." : "The audit kept the code of only the first few.");
  });
}

function solutionItem(settlement: Settlement, solution: Listed, buttons: Child, open = false): Child {
  const { id, label = "unlabelled", language } = solution;
  const summary = [badge(label, TONES[label]), h("code.grow", id), h("span.hint", language)];
  return disclosure(summary, () => gradedCode(settlement.problem, solution, h("div.actions", buttons)), open);
}

function labelButtons(settlement: Settlement, { id, label, code }: Listed): Child {
  return (["correct", "wrong"] as const)
    .filter((other) => other !== label)
    .map((other) =>
      button(`Label it ${other}…`, () =>
        confirmSettling(settlement, `Is this solution ${other}?`, codeBlock(code), { labels: { [id]: other } }),
      ),
    );
}

function auditCard(settlement: Settlement, misjudged: Misjudged[]): Child {
  const isOwn = ({ id }: Misjudged): boolean => settlement.problem.solutions.some((own) => own.id === id);
  const effect = h("p", "Evolve will then see it, so later audits count it as in-sample.");
  const add = ({ language, code, label }: Misjudged): Child =>
    button("Add it to the problem…", () =>
      confirmSettling(settlement, `Add it, labelled ${label}?`, effect, { solutions: [{ language, code, label }] }),
    );
  const items = misjudged.map((one, at) =>
    solutionItem(settlement, one, isOwn(one) ? labelButtons(settlement, one) : add(one), at === 0),
  );
  const advice = "A right solution is rejected by an illegal test, a wrong reference or a wrong label.";
  return items.length > 0 && card("Judged against their labels in the last audit", hint(advice), h("div", items));
}

function addForm(settlement: Settlement): Child {
  const { actions, save } = saving(settlement);
  const labels = ["correct", "wrong"].map((label) => [label, label] as const);
  return form(
    ({ code, language, label }: Values) => save({ solutions: [{ code, language, label }] }),
    field("The solution's code", h("textarea", { name: "code", rows: 8, required: true, spellcheck: "false" })),
    h(
      "div.toolbar",
      field("Language", select({ name: "language" }, Object.entries(LANGUAGES), settlement.problem.language)),
      field("Label", select({ name: "label" }, labels)),
    ),
    actions,
  );
}

export async function solutionsPanel(settlement: Settlement): Promise<Child> {
  const { solutions } = settlement.problem;
  const item = (solution: Listed): Child => solutionItem(settlement, solution, labelButtons(settlement, solution));
  const list = paged("Solutions", solutions, (shown) => h("div", shown.map(item)));
  return [
    auditCard(settlement, await readMisjudged(settlement.problem)),
    solutions.length > 0 && card("The problem's solutions", hint("Open one to grade it on this suite."), list),
    card("Add a solution", addForm(settlement)),
  ];
}
