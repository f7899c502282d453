import { type Solution, solutionId } from "../domain/program.js";

/**
 * Adds solutions to a list, so that adding the same ones again changes nothing. Copies count, since they weigh in a
 * vote and in pass@1: the n-th copy of some code takes the place of the n-th copy in the list, or else goes last.
 */
export function mergeSolutions(known: Solution[], added: Solution[]): Solution[] {
  if (added.length === 0) return known;
  const merged = [...known];
  const places = new Map<string, number[]>();
  for (const [place, solution] of known.entries()) {
    const id = solutionId(solution);
    places.set(id, [...(places.get(id) ?? []), place]);
  }
  for (const solution of added) {
    const place = places.get(solutionId(solution))?.shift() ?? merged.length;
    const label = solution.label ?? merged[place]?.label;
    merged[place] = label ? { ...solution, label } : solution;
  }
  return merged;
}
