// The page's state lives after the `#`, so every view can be linked to and the server needs one route.

export type Query = Record<string, string | number | boolean | undefined>;

/** A path whose inserted values are percent-encoded, since an id may hold a slash. */
export function path(texts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: texts }, ...values.map(encodeURIComponent));
}

export function withQuery(address: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length > 0
    ? `${address}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`
    : address;
}

export function datasetPath(dataset: string): string {
  return path`/datasets/${dataset}`;
}

export function problemPath(dataset: string, id: string): string {
  return path`/datasets/${dataset}/problems/${id}`;
}

export function link(address: string, query?: Query): string {
  return `#${withQuery(address, query)}`;
}

export function currentPath(): string {
  return location.hash.slice(1).split("?")[0] || "/";
}

export function currentQuery(): Record<string, string | undefined> {
  return Object.fromEntries(new URLSearchParams(/\?.*/.exec(location.hash)?.[0]));
}

/** Notes a change that the page has already drawn. */
export function updateQuery(changes: Query): void {
  history.replaceState(null, "", link(currentPath(), { ...currentQuery(), ...changes }));
}

export function reloadPage(): void {
  dispatchEvent(new Event("hashchange"));
}

export function goTo(target: string): void {
  if (location.hash === target) reloadPage();
  else location.hash = target;
}
