import { plainText } from "./plain-text.js";

export type Section = "legend" | "input" | "constraints" | "output" | "examples";

export interface Sentence {
  text: string;
  section: Section;
}

export interface Statement {
  lines: Record<Section, string[]>;
  /** All but those of the examples. */
  sentences: Sentence[];
}

/** Longer statements are cut, which bounds the time that patterns spend on them. */
const MAX_STATEMENT = 40_000;
const MAX_SENTENCE = 700;

const BRACKETED_RANGE = /\(-?\d[^()]*[≤<][^()]*[≤<][^()]*\)/g;

const HEADINGS: [Section, RegExp][] = [
  ["examples", /^(?:(?:for )?(?:sample|example)s?(?: (?:input|output|test)s?)?|notes?|explanations?)(?: ?#?\d+)?$/],
  [
    "examples",
    /^(?:explanations? (?:of|for) .*(?:sample|example).*|(?:sample|example).* (?:explanation|description)s?|scoring|grading|subtasks)$/,
  ],
  ["input", /^input(?: format| specification| description| data)?$|^(?:args|arguments|parameters)$/],
  ["output", /^output(?: format| specification| description| data)?$|^(?:returns|raises|follow[- ]?up)$/],
  ["constraints", /^(?:constraints?|limits|restrictions|input constraints)$/],
  ["legend", /^(?:problem(?: statement| description)?|statement|description|task)$/],
];

function headingOf(line: string): { section: Section; rest: string } | undefined {
  const [title = "", ...rest] = line.split(":");
  const bare = title.replace(/^[\s#=*[-]+|[\s#=*\]-]+$/g, "").toLowerCase();
  const section = HEADINGS.find(([, pattern]) => pattern.test(bare))?.[0];
  return section && { section, rest: rest.join(":").replace(/^[\s*=-]+$/, "") };
}

export function splitSentences(line: string): string[] {
  return line
    .replace(/^\s*(?:[-*•]\s+|\d[.)] |"""\s*)/, "")
    .split(/(?<=[^.\s][.!?]|\.\))(?<!\b(?:i\.e|e\.g|i\. e|etc))\s+(?=[A-Z])/)
    .map((sentence) => sentence.trim().slice(0, MAX_SENTENCE))
    .filter(Boolean);
}

/** A promise binds wherever it stands, even among the examples. */
export const PROMISE =
  /\bguarantee|\b(?:may|can) (?:\w+ly )?assume\b|\bit is (?:assured|ensured) that\b|\b(?:generated|chosen|given) (?:such|so|in such a way) that\b/i;

export function readStatement(statement: string, stdin = true): Statement {
  const lines: Statement["lines"] = { legend: [], input: [], constraints: [], output: [], examples: [] };
  const sentences: Sentence[] = [];
  // Codeforces opens with the names of the streams, under headings that look like the real ones.
  const text = plainText(statement.slice(0, MAX_STATEMENT)).replace(
    /^(in|out)put:?\s+(standard \1put|std\1|\w+\.txt)$/gim,
    "",
  );
  let section = "legend" as Section;
  for (const raw of text.split("\n")) {
    const heading = headingOf(raw);
    if (heading) {
      // An example has an input and an output of its own, but it may also stand before the real ones.
      const inExample: boolean =
        heading.section !== "constraints" &&
        section === "examples" &&
        !(stdin && raw.startsWith("# ") && !lines[heading.section].length);
      const repeated: boolean = heading.section === "input" && lines.output.length > 0 && lines.input.length > 0;
      section = inExample || repeated ? "examples" : heading.section;
    }
    const line = (heading ? heading.rest : raw).trim();
    if (!line || line === '"""') continue;
    lines[section].push(line);
    for (const one of splitSentences(line)) {
      if (section !== "examples") sentences.push({ text: one, section });
      else if (/^(?:Note:? )?(?:It(?: i|')s guaranteed|You (?:may|can) assume)/i.test(one))
        sentences.push({ text: one, section: "legend" });
    }
  }
  // With no headings, the format is told along with the task.
  if (stdin && !lines.input.length) {
    const start = sentences.findIndex((one) => /\b(?:first|only|single) line\b|\binput\b/i.test(one.text));
    for (const one of start < 0 ? [] : sentences.slice(start)) {
      if (one.section === "legend" && !/^(?:print|output)\b/i.test(one.text)) one.section = "input";
    }
    // Where nothing tells the format, the ranges in the task are all that is said of the input.
    const ranges = start < 0 && !lines.constraints.length ? (lines.legend.join(" ").match(BRACKETED_RANGE) ?? []) : [];
    sentences.push(...ranges.map((range): Sentence => ({ text: range, section: "input" })));
  }
  return { lines, sentences };
}
