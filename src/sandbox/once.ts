/**
 * Does the work on the first call and shares its result. A failure belongs to the call that did the work, which may
 * only have lost its worker, so any other call tries again.
 */
export function once<Args extends unknown[], Result>(
  work: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  let result: Promise<Result> | undefined;
  return async (...args) => {
    for (let shared = result; shared; shared = result) {
      try {
        return await shared;
      } catch {
        if (result === shared) result = undefined;
      }
    }
    result = work(...args);
    return result;
  };
}
