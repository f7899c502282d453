import { childrenOf, type Value, view } from "../domain/value.js";
import { chatColumn, statementIn } from "./chat.js";
import type { Row } from "./containers/row.js";
import type { Draft, ReadContext, Reader } from "./format.js";

// A reader keeps the columns that it does not read as `extra`. That is no place for a statement or for tests.

const STATEMENT_NAMES = `statement problem_statement problem_description question problem description question_content
  instruction task text prompt query messages`.split(/\s+/);
const LONG_TEXT = 300;
const LOOKS_LIKE_TESTS = /^\s*assert\b|"assert |["'](?:inputs?|stdin|args)["']:/m;

function textLength(value: Value): number {
  const seen = view(value);
  if (seen.kind === "str") return seen.value.length;
  return childrenOf(seen).reduce((most: number, child) => Math.max(most, textLength(child)), 0);
}

function holdsTests(name: string, value: Value): boolean {
  if (value === null || (typeof value !== "object" && typeof value !== "string")) return false;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const named =
    /(?:^|_)(?:tests|cases|testcases|inputs|examples)(?:_|$)/.test(name) && /^\s*[[{]\s*[^\s\]}]/.test(text);
  return named || LOOKS_LIKE_TESTS.test(text.slice(0, 2000));
}

/** The columns that a reader would neither read nor know as repeats, with what each seems to hold. */
export function unusedColumns(row: Row, reader: Reader, statement = ""): [name: string, holds: string][] {
  const used = [...reader.columns, ...(reader.repeats ?? [])];
  return Object.entries(row).flatMap(([name, value]): [string, string][] => {
    if (used.includes(name) || value === statement) return [];
    if (holdsTests(name, value)) return [[name, "tests"]];
    return textLength(value) >= LONG_TEXT ? [[name, "a long text"]] : [];
  });
}

/** A draft with no statement takes it from a column that went unread and is named like one. */
export function withFoundStatement(draft: Draft, row: Row, reader: Reader, context: ReadContext): Draft {
  if (draft.statement?.trim()) return draft;
  for (const name of STATEMENT_NAMES.filter((name) => !reader.columns.includes(name))) {
    const statement = statementIn(chatColumn.safeParse(row[name]).data);
    if (!statement?.trim()) continue;
    context.adjust(`statements taken from the column ${name}`);
    return { ...draft, statement };
  }
  return draft;
}
