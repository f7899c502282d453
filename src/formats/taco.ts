import { apps } from "./apps.js";
import type { Format, Reader } from "./format.js";

const MARKS = ["raw_tags", "skill_types", "time_limit", "memory_limit"];
const reader = apps.reader as Reader;

/** APPS's columns and more. The APPS reader knows its limits too, since a file's first rows may have none. */
export const taco: Format = {
  name: "taco",
  reader: { ...reader, recognises: (row) => reader.recognises(row) && MARKS.some((name) => name in row) },
};
