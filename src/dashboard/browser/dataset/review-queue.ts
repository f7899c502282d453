import type { ProblemRef } from "../../../domain/problem-ref.js";
import { FLAGS_BY_HARM } from "../../../domain/review.js";
import type { ProblemSummary } from "../../../store/problem-list.js";
import { type Child, h } from "../../views/markup.js";
import { flagBadges } from "../../views/outcomes.js";
import { type Column, empty, hint, NOTHING, table } from "../../views/parts.js";
import { count, number } from "../../views/text.js";
import { currentQuery, datasetPath, link, problemPath } from "../address.js";
import { get } from "../api.js";
import { region } from "../dom.js";
import { onChange } from "../follow.js";
import { pager } from "../paging.js";
import type { FollowedDataset } from "./followed-dataset.js";

const PAGE_SIZE = 50;

interface Task {
  /** The problem's tab on which it is done. */
  tab: string;
  name: string;
}

const TASKS: Record<(typeof FLAGS_BY_HARM)[number], Task> = {
  reference_fails: { tab: "solutions", name: "See why its references fail" },
  several_answers: { tab: "checker", name: "Write a checker" },
  unstable_output: { tab: "checker", name: "Write a checker" },
  reference_set_aside: { tab: "solutions", name: "Check a reference's label" },
  reference_suspect: { tab: "solutions", name: "Check the reference" },
  disputed: { tab: "disputes", name: "Choose the right side" },
  unread_guarantee: { tab: "spec", name: "Say what a sentence promises" },
  validator_broken: { tab: "checker", name: "Mend the validator" },
  no_reference: { tab: "solutions", name: "Add a right solution" },
  generator_broken: { tab: "checker", name: "Mend the generator" },
  no_inputs: { tab: "spec", name: "Describe the inputs" },
  no_new_tests: { tab: "spec", name: "Describe the inputs" },
};

/** What a person can do for a problem, the most pressing first. */
export function tasksOf({ right, right_kept, flags }: ProblemSummary): Task[] {
  const rejected = { tab: "solutions", name: `See why it rejects ${count(right - right_kept, "right solution")}` };
  // Right solutions often fail because their answers are other right ones.
  const otherAnswers = flags.includes("reference_fails") ? [{ tab: "checker", name: "Or write a checker" }] : [];
  const ofFlags = FLAGS_BY_HARM.filter((kind) => flags.includes(kind)).map((kind) => TASKS[kind]);
  const tasks = [...(right_kept < right ? [rejected] : []), ...ofFlags, ...otherAnswers];
  return tasks.filter((task, at) => tasks.findIndex(({ tab }) => tab === task.tab) === at);
}

function readQueue(
  dataset: string,
  offset: number,
  limit: number,
): Promise<{ total: number; problems: ProblemSummary[] }> {
  return get(`${datasetPath(dataset)}/problems`, { to_review: true, sort: "harm", offset, limit });
}

function taskLink(dataset: string, { id }: ProblemSummary, task: Task | undefined, place: number): string {
  return link(problemPath(dataset, id), { tab: task?.tab, queue: place });
}

export function reviewQueue(followed: FollowedDataset): Child {
  const { name } = followed.value.dataset;
  let shownFrom = 0;
  const list = region(page);

  async function page(offset = shownFrom): Promise<Child> {
    shownFrom = offset;
    const { total, problems } = await readQueue(name, offset, PAGE_SIZE);
    if (total === 0) return empty("No problem needs a person", "Evolve and audits put here what they cannot settle.");
    const to = (row: ProblemSummary, task = tasksOf(row)[0]): string =>
      taskLink(name, row, task, offset + problems.indexOf(row));
    const columns: Column<ProblemSummary>[] = [
      { name: "Problem", cell: (row) => [h("a.id", { href: to(row) }, row.id), h("div.hint.clip", row.title)] },
      {
        name: "To do",
        cell: (row) => tasksOf(row).map((task) => h("div", h("a", { href: to(row, task) }, task.name))),
      },
      { name: "Flags", cell: ({ flags }) => flagBadges(flags) },
      { name: "Rollouts", numeric: true, cell: ({ graded }) => (graded > 0 ? number(graded) : NOTHING) },
    ];
    return [
      hint(
        "First come the suites that reject right code, then those whose new tests are in doubt, then the weak ones.",
      ),
      pager("Problems", { offset, limit: PAGE_SIZE, total }, (next) => list.load(() => page(next))),
      table("Problems to review", columns, problems),
    ];
  }

  onChange(
    followed,
    ({ dataset }) => [dataset.to_review, dataset.flags, dataset.right_kept],
    () => list.load(page),
  );
  return h("div.card", list.element);
}

/** For a reader who came from the queue. A settled problem has left it, and the next has then taken its place. */
export async function nextInQueue({ dataset, id }: ProblemRef): Promise<Child> {
  const place = Number(currentQuery().queue);
  if (!Number.isInteger(place) || place < 0) return null;
  const { total, problems } = await readQueue(dataset, place, 2);
  const next = problems.find((problem) => problem.id !== id);
  if (!next) return h("a.button", { href: link(datasetPath(dataset), { tab: "review" }) }, "Back to the queue");
  const href = taskLink(dataset, next, tasksOf(next)[0], place + problems.indexOf(next));
  return h("a.button", { href }, `Next to review (${number(total)} left)`);
}
