import type { Job } from "../../../store/job-records.js";
import { type Child, h } from "../../views/markup.js";
import { goTo, link } from "../address.js";
import { post } from "../api.js";
import { button, checkbox, field, openDialog, select, type Values } from "../forms.js";

const NUMBERS = ["rounds", "max_tests", "holdout", "seed", "job_tokens"];

function numberField(label: string, name: string, help: string, step = "1"): Child {
  return field(label, h("input", { type: "number", name, step, placeholder: "default" }), help);
}

/** What is left empty takes the server's default. */
function settingsOf(values: Values): object {
  const numbers = NUMBERS.flatMap((name) => (values[name] === undefined ? [] : [[name, Number(values[name])]]));
  const { method, model, restart } = values;
  return { ...Object.fromEntries(numbers), method, model, restart: restart ? true : undefined };
}

/** With several datasets, the reader picks one. With `problem`, the job is of that one alone. */
export function evolveButton(datasets: string[], problem?: string): Child {
  const names = datasets.map((name) => [name, name] as const);
  const methods = ["default", "robusttests", "evolvecoder"].map((name) => [name, name] as const);
  const body = [
    datasets.length > 1 && field("Dataset", select({ name: "dataset" }, names)),
    h(
      "div.fields",
      numberField("Rounds", "rounds", "0 only clusters and prunes."),
      numberField("Most tests", "max_tests", "For each problem."),
      numberField("Holdout", "holdout", "The share of solutions to hide for an audit, such as 0.3.", "any"),
      numberField("Seed", "seed", "The same seed gives the same suites."),
    ),
    h(
      "details",
      h("summary", "Use a model"),
      h(
        "div.fields",
        field("Model", h("input", { name: "model" }), "At the server's OPENAI_BASE_URL."),
        field("Method", select({ name: "method" }, methods)),
        numberField("Token budget", "job_tokens", "For the whole job."),
      ),
    ),
    checkbox("restart", "Start from the imported tests, not the latest suite"),
    checkbox("force", "Also redo problems already evolved with these settings"),
  ];

  async function submit(values: Values): Promise<void> {
    const job = await post<Job>("/jobs", {
      dataset: values.dataset ?? datasets[0],
      settings: settingsOf(values),
      problems: problem === undefined ? undefined : [problem],
      force: values.force ? true : undefined,
    });
    goTo(link(`/jobs/${job.id}`));
  }

  const title = `Evolve ${problem ?? (datasets.length > 1 ? "a dataset" : datasets[0])}`;
  return button("Evolve…", () => openDialog({ title, action: "Start the job", body, submit }), { class: "primary" });
}
