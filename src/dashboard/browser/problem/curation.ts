import type { ProblemRef } from "../../../domain/problem-ref.js";
import type { TestView } from "../../../service/test-view.js";
import { type Child, h } from "../../views/markup.js";
import { codeBlock } from "../../views/parts.js";
import { path, problemPath, reloadPage, updateQuery } from "../address.js";
import { post } from "../api.js";
import { button, field, openDialog } from "../forms.js";

export function testPath({ dataset, id }: ProblemRef, test: TestView): string {
  return problemPath(dataset, id) + path`/tests/${test.id}`;
}

function curationButton(problem: ProblemRef, test: TestView, verb: "Disable" | "Enable", ...body: Child[]): Child {
  async function submit(values: object): Promise<void> {
    await post(`${testPath(problem, test)}/${verb.toLowerCase()}`, values);
    updateQuery({ suite: undefined });
    reloadPage();
  }
  const question = { title: `${verb} this test?`, action: verb, body: [codeBlock(test.input), body], submit };
  return button(`${verb}…`, () => openDialog(question));
}

export function disableButton(problem: ProblemRef, test: TestView): Child {
  const effect = "This makes a new version without the test, and evolve will not add it again. Older versions keep it.";
  const reason = field("Reason (optional)", h("input", { name: "reason", maxlength: 1000, autofocus: true }));
  return curationButton(problem, test, "Disable", h("p", effect), reason);
}

export function enableButton(problem: ProblemRef, test: TestView): Child {
  return curationButton(problem, test, "Enable", h("p", "This makes a new version with the test back in it."));
}
