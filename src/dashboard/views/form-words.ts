/** The server's ways of refusing a value, as a form would say them. */
const COMPLAINTS: [RegExp, string][] = [
  [/^Too small: expected (?:number|int) to be >=/, "must be at least "],
  [/^Too small: expected (?:number|int) to be >/, "must be more than "],
  [/^Too big: expected (?:number|int) to be <=/, "must be at most "],
  [/^Too big: expected string to have <=/, "may have at most "],
  [/^Invalid input: expected int, received number/, "must be a whole number"],
  [/^missing \(expected \w+\)/, "must be filled in"],
];

/**
 * The server leads an error with the name of a request's field, such as `settings.max_tests`. This puts the form's
 * label in its place, where `labelOf` knows one.
 */
export function inFormWords(message: string, labelOf: (name: string) => string | undefined): string {
  const [, path = "", complaint = ""] = /^([\w.[\]]+): (.*)$/s.exec(message) ?? [];
  const names = path.split(".").map((_, at, all) => all.slice(at).join("."));
  const label = names.map(labelOf).find(Boolean);
  if (!label) return message;
  const known = COMPLAINTS.find(([pattern]) => pattern.test(complaint));
  return known ? `${label} ${complaint.replace(...known)}` : `${label}: ${complaint}`;
}
