import type { Dispute } from "../../../domain/evolve-report.js";
import { type Child, h } from "../../views/markup.js";
import { badge, card, codeBlock, empty, facts, hint } from "../../views/parts.js";
import { count } from "../../views/text.js";
import { disclosure } from "../dom.js";

type Programs = { id: string; code: string }[];

function disputeView({ between, input, sides, count: inputs, kept }: Dispute, programs: Programs): Child {
  const solution = (id: string): Child => {
    const code = programs.find((program) => program.id === id)?.code;
    return code === undefined ? h("div", h("code", id)) : disclosure(h("code", id), () => codeBlock(code));
  };
  const answers = sides.map(({ output, solutions }, at) =>
    h(
      "div.stack",
      h("h3", `${at === 0 ? "The reference's answer" : "Another answer"}, from ${count(solutions.length, "solution")}`),
      codeBlock(output),
      h("div", solutions.map(solution)),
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

export function disputeList(disputes: Dispute[], programs: Programs): Child {
  if (disputes.length === 0) {
    return h(
      "div.card",
      empty("No disputes", "No trusted solutions were seen to disagree. More references make this a stronger check."),
    );
  }
  return [
    hint("Either such an input is illegal, or one side is wrong. Attach a validator, or mend the solution's label."),
    disputes.map((dispute) => disputeView(dispute, programs)),
  ];
}
