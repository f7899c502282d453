import type { LiveReport } from "../../../service/live-report.js";
import type { ProblemView } from "../../../service/show-problem.js";
import { type Child, h } from "../../views/markup.js";
import { card, codeBlock, empty, table } from "../../views/parts.js";
import { number, outOf, percent } from "../../views/text.js";
import { problemPath } from "../address.js";
import { get } from "../api.js";
import { suspectTests } from "../dataset/suspect-tests.js";
import { disclosure } from "../dom.js";
import { follow, following } from "../follow.js";
import { paged } from "../paging.js";

function versionCounts(reference: string, versions: LiveReport["versions"]): Child {
  if (versions.length === 0) {
    const next = h("p", "Requests to POST /grade that name ", h("code", reference), " count here.");
    return empty("No rollouts graded yet", next);
  }
  return table<LiveReport["versions"][number]>(
    "Rollouts by version",
    [
      { name: "Version", cell: ({ version }) => version },
      { name: "Graded", numeric: true, cell: ({ graded }) => number(graded) },
      { name: "Accepted", numeric: true, cell: ({ accepted, graded }) => percent(accepted / graded) },
      { name: "Mean share of tests passed", numeric: true, cell: ({ mean_pass_rate }) => percent(mean_pass_rate) },
    ],
    versions,
  );
}

function keptRollouts(rollouts: LiveReport["rollouts"]): Child {
  const item = ({ id, code, passed, total, version }: LiveReport["rollouts"][number]): Child =>
    disclosure([h("code.grow", id), h("span.hint", `passed ${outOf(passed, total)} on version ${version}`)], () =>
      codeBlock(code),
    );
  const list = paged("Rollouts", rollouts, (shown) => h("div", shown.map(item)));
  return rollouts.length > 0 && card("Kept rollouts", list);
}

export async function rolloutsPanel({ dataset, id }: ProblemView, signal: AbortSignal): Promise<Child> {
  const live = await follow(signal, () => get<LiveReport>(`${problemPath(dataset, id)}/live`));
  return [
    live.trouble,
    following(
      live,
      ({ versions }) => versions,
      (versions) => h("div.card", versionCounts(`${dataset}:${id}`, versions)),
    ),
    following(
      live,
      ({ suspect_tests }) => suspect_tests,
      (suspects) => suspects.length > 0 && card("Suspect tests", suspectTests(dataset, suspects)),
    ),
    following(live, ({ rollouts }) => rollouts, keptRollouts),
  ];
}
