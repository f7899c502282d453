import type { LiveReport } from "../../../service/live-report.js";
import type { ProblemView } from "../../../service/show-problem.js";
import { type Child, h } from "../../views/markup.js";
import { card, codeBlock, empty, table } from "../../views/parts.js";
import { number, outOf, percent } from "../../views/text.js";
import { problemPath } from "../address.js";
import { get } from "../api.js";
import { suspectTests } from "../dataset/suspect-tests.js";
import { disclosure } from "../dom.js";
import { paged } from "../paging.js";

export async function rolloutsPanel({ dataset, id }: ProblemView): Promise<Child> {
  const { versions, suspect_tests, rollouts } = await get<LiveReport>(`${problemPath(dataset, id)}/live`);
  if (versions.length === 0) {
    const next = h("p", "Requests to POST /grade that name ", h("code", `${dataset}:${id}`), " count here.");
    return h("div.card", empty("No rollouts graded yet", next));
  }
  const counts = table<LiveReport["versions"][number]>(
    "Rollouts by version",
    [
      { name: "Version", cell: ({ version }) => version },
      { name: "Graded", numeric: true, cell: ({ graded }) => number(graded) },
      { name: "Accepted", numeric: true, cell: ({ accepted, graded }) => percent(accepted / graded) },
      { name: "Mean share of tests passed", numeric: true, cell: ({ mean_pass_rate }) => percent(mean_pass_rate) },
    ],
    versions,
  );
  const kept = ({ id, code, passed, total, version }: LiveReport["rollouts"][number]): Child =>
    disclosure([h("code.grow", id), h("span.hint", `passed ${outOf(passed, total)} on version ${version}`)], () =>
      codeBlock(code),
    );
  return [
    h("div.card", counts),
    suspect_tests.length > 0 && card("Suspect tests", suspectTests(dataset, suspect_tests)),
    rollouts.length > 0 &&
      card(
        "Kept rollouts",
        paged("Rollouts", rollouts, (shown) => h("div", shown.map(kept))),
      ),
  ];
}
