import type { Dispute } from "../../../domain/evolve-report.js";
import { type Child, h } from "../../views/markup.js";
import { badge, card, codeBlock, facts, hint } from "../../views/parts.js";
import { count } from "../../views/text.js";
import { disclosure } from "../dom.js";
import { button } from "../forms.js";
import { tabLink } from "../tabs.js";
import { besideStatement } from "./definition.js";
import { confirmSettling, type Settlement } from "./settle.js";

type Programs = { id: string; code: string }[];

function chooseButton(settlement: Settlement, { sides }: Dispute, right: Dispute["sides"][number]): Child {
  const losers = sides.flatMap((side) => (side === right ? [] : side.solutions));
  const effect = `${count(losers.length, "solution")} that answer otherwise will be labelled wrong: ${losers.join(", ")}.`;
  const labels = Object.fromEntries(losers.map((id) => [id, "wrong"]));
  const body = [codeBlock(right.output), h("p", effect)];
  return button("This answer is right…", () =>
    confirmSettling(settlement, "Is this the only right answer?", body, { labels }),
  );
}

function disputeView(settlement: Settlement, dispute: Dispute, programs: Programs): Child {
  const { between, input, sides, count: inputs, kept } = dispute;
  const solution = (id: string): Child => {
    const code = programs.find((program) => program.id === id)?.code;
    return code === undefined ? h("div", h("code", id)) : disclosure(h("code", id), () => codeBlock(code));
  };
  const answers = sides.map((side, at) =>
    h(
      "div.stack",
      h(
        "h3",
        `${at === 0 ? "The reference's answer" : "Another answer"}, from ${count(side.solutions.length, "solution")}`,
      ),
      codeBlock(side.output),
      h("div.actions", chooseButton(settlement, dispute, side)),
      h("div", side.solutions.map(solution)),
    ),
  );
  return card(
    [
      `The ${between} disagree on ${count(inputs, "input")}`,
      kept
        ? badge("may be tests", "warn", "They are surely legal, and others back the reference")
        : badge("not made tests"),
    ],
    facts({ "The smallest": codeBlock(input) }),
    h("div.pair", answers),
  );
}

export function disputeList(settlement: Settlement, disputes: Dispute[], programs: Programs): Child {
  const advice = hint(
    "Choose the right side. If the input is illegal, ",
    tabLink("spec", "add a rule that forbids it"),
    ". If both answers are right, ",
    tabLink("checker", "write a checker"),
    ".",
  );
  return besideStatement(
    settlement.problem,
    advice,
    disputes.map((dispute) => disputeView(settlement, dispute, programs)),
  );
}
