import type { SpecView } from "../../../service/problem-spec.js";
import type { Bounds } from "../../../service/suite-bounds.js";
import { type Child, h } from "../../views/markup.js";
import { badge, card, codeBlock, hint, NOTHING, notice, table } from "../../views/parts.js";
import { problemPath } from "../address.js";
import { get, post } from "../api.js";
import { region } from "../dom.js";
import { errorInForm, form, unmarkErrors } from "../forms.js";
import { statementText } from "./definition.js";
import { type Settlement, saving } from "./settle.js";
import { specEditor } from "./spec-editor.js";

const TYPING_PAUSE_MS = 400;

function samplesView({ samples, conflicts }: SpecView): Child {
  return [
    conflicts.map((conflict) => notice("warn", "The statement and a test disagree:", conflict)),
    samples.length > 0
      ? h("div.samples", { role: "group", "aria-label": "Sample inputs" }, samples.map(codeBlock))
      : hint("These rules give no input that evolve would trust."),
  ];
}

function boundCell({ bound, given, latest }: Bounds[number]["least"]): Child {
  if (bound === null) return [h("span.faint", "no bound; reaches "), latest ?? NOTHING];
  const reached =
    latest !== bound
      ? badge(latest === null ? "not reached" : `reaches only ${latest}`, "warn")
      : given === bound
        ? badge("reached", "good")
        : h("span.badge.new", "reached by a new test");
  return [bound, " ", reached];
}

async function boundsView(address: string): Promise<Child> {
  const { bounds } = await get<{ bounds: Bounds }>(`${address}/bounds`);
  if (bounds.length === 0) return hint("The input has no number or length to measure.");
  return table<Bounds[number]>(
    "Bounds",
    [
      { name: "Value", cell: ({ name }) => h("code", name) },
      { name: "Least", cell: ({ least }) => boundCell(least) },
      { name: "Greatest", cell: ({ greatest }) => boundCell(greatest) },
    ],
    bounds,
  );
}

/** The statement, with what was not understood marked in it, beside the spec and the inputs that it gives. */
export async function specPanel(settlement: Settlement): Promise<Child> {
  const { problem } = settlement;
  const address = problemPath(problem.dataset, problem.id);
  const view = await get<SpecView>(`${address}/spec`);
  const samples = region(() => samplesView(view));
  const { actions, save } = saving(settlement);
  const editor = specEditor(view.spec, tryLater);
  let typing: ReturnType<typeof setTimeout> | undefined;

  const tryDraft = (): Promise<SpecView> => post<SpecView>(`${address}/spec/try`, { spec: editor.read() });

  async function draftSamples(): Promise<Child> {
    unmarkErrors(work);
    try {
      return samplesView(await tryDraft());
    } catch (error) {
      return errorInForm(work, error);
    }
  }

  function tryLater(): void {
    clearTimeout(typing);
    typing = setTimeout(() => samples.load(draftSamples), TYPING_PAUSE_MS);
  }

  const work = form(
    async () => save({ spec: (await tryDraft()).spec }),
    editor.controls,
    h("h3", "Sample inputs"),
    samples.element,
    actions,
  );
  const quotes = view.spec.unread.map(({ quote }) => quote);
  const source = badge(view.stored ? "saved" : "read from the problem", view.stored ? "info" : "plain");
  return h(
    "div.beside",
    h(
      "div.stack",
      card("Statement", statementText(problem, quotes)),
      card("Which bounds the suite reaches", region(() => boundsView(address)).element),
    ),
    card(["Input spec", source], problem.validator && hint("This problem's validator also has a say."), work),
  );
}
