import type { SuspectTest } from "../../../service/live-report.js";
import { type Child, h } from "../../views/markup.js";
import { empty, hint, table } from "../../views/parts.js";
import { oneLine, outOf } from "../../views/text.js";
import { link, problemPath } from "../address.js";
import { paged } from "../paging.js";
import { disableButton } from "../problem/curation.js";

export function suspectTests(dataset: string, suspects: SuspectTest[]): Child {
  const meaning =
    "A test is suspect when nearly every otherwise perfect rollout fails it. It may be wrong, or illegal.";
  if (suspects.length === 0) {
    return empty("No suspect tests", h("p", `${meaning} Point a trainer at this server, and any will show here.`));
  }
  const list = (shown: SuspectTest[]): Child =>
    table<SuspectTest>(
      "Suspect tests",
      [
        { name: "Problem", cell: ({ problem_id: id }) => h("a.id", { href: link(problemPath(dataset, id)) }, id) },
        { name: "Input", cell: ({ test }) => h("code", oneLine(test.input)) },
        { name: "Expected", cell: ({ test }) => h("code", oneLine(test.expected ?? "")) },
        { name: "Failed by", numeric: true, cell: ({ failures, accepted }) => outOf(failures, failures + accepted) },
        { name: "Action", cell: ({ problem_id: id, test }) => disableButton({ dataset, id }, test) },
      ],
      shown,
    );
  return [hint(meaning), paged("Tests", suspects, list)];
}
