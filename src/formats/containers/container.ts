/** What an export can be written as, by its file extension, with its media type. A folder travels as `tar`. */
export const MEDIA_TYPES = {
  jsonl: "application/jsonl",
  "jsonl.gz": "application/gzip",
  json: "application/json",
  parquet: "application/vnd.apache.parquet",
  tar: "application/x-tar",
} as const;

export type Container = keyof typeof MEDIA_TYPES;
export const CONTAINERS = Object.keys(MEDIA_TYPES) as [Container, ...Container[]];

/** The container that a file's name asks for. */
export function containerNamed(path: string): Container {
  const name = path.toLowerCase();
  if (name.endsWith(".gz")) return "jsonl.gz";
  return name.endsWith(".parquet") ? "parquet" : name.endsWith(".json") ? "json" : "jsonl";
}
