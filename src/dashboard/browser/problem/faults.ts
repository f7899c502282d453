import type { EvolveReport, FaultOrigin, FaultReport } from "../../../domain/evolve-report.js";
import type { Program } from "../../../domain/program.js";
import type { ProblemView } from "../../../service/show-problem.js";
import { type Child, h } from "../../views/markup.js";
import { badge, codeBlock, facts, hint } from "../../views/parts.js";
import { count, words } from "../../views/text.js";
import { disclosure } from "../dom.js";
import { paged } from "../paging.js";
import { codeDiff } from "./code-diff.js";
import { gradeView } from "./grade-view.js";

type References = EvolveReport["references"];

const ORIGINS: Record<FaultOrigin, string> = {
  wrong: "wrong solution",
  unlabelled: "unlabelled solution",
  graded: "graded rollout",
  model: "model's fault",
  mutant: "mutant",
};

export function faultName({ origin, operator, id }: FaultReport): string {
  return operator ? `${ORIGINS[origin]}: ${words(operator)}` : `${ORIGINS[origin]} ${id.slice(0, 6)}`;
}

export function fateBadge({ killed_by, caught_in, not_run = [] }: FaultReport): Child {
  if (killed_by.length === 0 && not_run.length > 0) return badge(`not run on ${count(not_run.length, "test")}`);
  if (killed_by.length === 0) return badge("survives", "warn");
  return caught_in === 0 ? badge("already caught") : h("span.badge.new", `caught in round ${caught_in ?? "?"}`);
}

/** A mutant's parent, or else the reference that shares the most lines with the fault. */
function nearestReference(
  { parent, language, code }: FaultReport,
  references: References,
): References[number] | undefined {
  const lines = new Set(code.split("\n"));
  const nearness = (reference: References[number]): number =>
    reference.id === parent
      ? Number.MAX_SAFE_INTEGER
      : reference.code.split("\n").filter((line) => lines.has(line)).length;
  return references
    .filter((reference) => reference.language === language)
    .sort((one, other) => nearness(other) - nearness(one))[0];
}

export function faultDiff(fault: FaultReport, references: References): Child {
  const reference = nearestReference(fault, references);
  const diff = reference && codeDiff(reference.code, fault.code);
  if (!diff) return [codeBlock(fault.code), hint("No reference is near enough to compare it with.")];
  return [diff, hint(`− the reference ${reference.id.slice(0, 6)}, + this ${ORIGINS[fault.origin]}`)];
}

export function exposure({ exposed_by }: FaultReport): Child {
  if (!exposed_by) return hint("No legal input that was tried exposes it, so it may be right.");
  const { input, expected, output } = exposed_by;
  return [
    h("h4", "The smallest input that exposes it"),
    facts({ Input: codeBlock(input), Expected: expected !== "" && codeBlock(expected), "It gives": codeBlock(output) }),
  ];
}

export function gradeItem(problem: ProblemView, program: Program): Child {
  return disclosure("Grade it on the whole suite", () => gradeView(problem, program));
}

function faultItem(problem: ProblemView, fault: FaultReport, references: References, open: boolean): Child {
  const { id, copies = 1, killed_by, not_run = [], code } = fault;
  const notes = [
    copies > 1 && `one of ${copies} that behave alike`,
    killed_by.length > 0 && `fails ${not_run.length > 0 ? "at least " : ""}${count(killed_by.length, "test")}`,
    id,
  ];
  return disclosure(
    [
      h("strong", faultName(fault)),
      fateBadge(fault),
      h("span.grow"),
      h("span.hint", notes.filter(Boolean).join(" · ")),
    ],
    () =>
      h(
        "div.split",
        h("div.stack", faultDiff(fault, references), h("details", h("summary", "The whole program"), codeBlock(code))),
        h("div.stack", exposure(fault), gradeItem(problem, fault)),
      ),
    open,
  );
}

export function faultList(problem: ProblemView, faults: FaultReport[], references: References): Child {
  return paged("Faults", faults, (shown) =>
    h(
      "div",
      shown.map((fault, at) => faultItem(problem, fault, references, at < 3)),
    ),
  );
}
