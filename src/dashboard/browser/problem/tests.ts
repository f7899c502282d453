import type { ProblemView } from "../../../service/show-problem.js";
import type { TestView } from "../../../service/test-view.js";
import { type Child, h } from "../../views/markup.js";
import { badge, card, codeBlock, facts, hint } from "../../views/parts.js";
import { count, oneLine } from "../../views/text.js";
import { withQuery } from "../address.js";
import { send } from "../api.js";
import { disclosure } from "../dom.js";
import { paged } from "../paging.js";
import { disableButton, enableButton, testPath } from "./curation.js";

export function isNew({ provenance }: TestView): boolean {
  return (provenance?.round ?? 0) > 0;
}

export function originBadge(test: TestView): Child {
  return isNew(test) ? h("span.badge.new", `new in round ${test.provenance?.round}`) : badge("given");
}

export function testFacts({ kind, input, expected, provenance }: TestView): Child {
  return facts({
    [{ stdio: "Input", call: "Arguments", script: "Script" }[kind]]: codeBlock(input),
    Expected: expected !== null && codeBlock(expected),
    Proposer: provenance?.proposer,
    "Why legal": provenance?.legal.join("; "),
  });
}

/** A test in a list. `more` is drawn under it when it opens. */
export function testItem(test: TestView, lead: Child, more?: () => Child): Child {
  const { input, expected, cluster, provenance } = test;
  const notes = [
    isNew(test) && provenance?.proposer,
    cluster !== null && `cluster ${cluster}`,
    provenance && count(provenance.kills.length, "kill"),
  ];
  return disclosure(
    [
      lead,
      h("code.grow.clip", oneLine(input), expected !== null && h("span.faint", ` ⇒ ${oneLine(expected, 40)}`)),
      h("span.hint", notes.filter(Boolean).join(" · ")),
      originBadge(test),
    ],
    () => [testFacts(test), more?.()],
  );
}

function suiteItem(problem: ProblemView, test: TestView, at: number, kills: string[]): Child {
  // Shown as the server wrote it, since parsing would round big integers.
  const whole = async (): Promise<Child> =>
    codeBlock(await (await send(withQuery(testPath(problem, test), { suite: problem.version }))).text());
  return testItem(test, h("span.position", `Test ${at}`), () => [
    facts({ Catches: kills.join(", "), Id: h("code", test.id) }),
    test.cut && disclosure("This is cut short. Show the whole test", whole),
    problem.version === problem.summary.latest && h("div.actions", disableButton(problem, test)),
  ]);
}

/** `killsOf` names the faults that the test at a position catches. */
export function testList(problem: ProblemView, killsOf: (at: number) => string[]): Child {
  const { tests, disabled_tests } = problem;
  const disabled = disabled_tests.map((test) =>
    testItem(test, badge("disabled", "warn"), () => [
      facts({ Reason: test.reason }),
      h("div.actions", enableButton(problem, test)),
    ]),
  );
  return [
    disabled.length > 0 && card("Disabled tests", h("div", disabled)),
    h(
      "div.card",
      hint("Open a test to see where it came from and why its input is believed legal, or to disable it."),
      paged("Tests", tests, (shown, offset) =>
        h(
          "div",
          shown.map((test, row) => suiteItem(problem, test, offset + row, killsOf(offset + row))),
        ),
      ),
    ),
  ];
}
