// How an audit is summed up. The lists, the dashboard and the audit file all follow these, so they agree.

interface Labelled {
  wrong_caught: { after: { total: number } };
  right_kept: { after: { total: number } };
}

/** The unseen scores if any unseen solution has a label, and otherwise the in-sample ones. Never a mix. */
export function headlineScores<Scores extends Labelled>(figures: {
  unseen: Scores;
  in_sample: Scores;
}): { scores: Scores; inSample: boolean } {
  const { unseen, in_sample } = figures;
  const inSample = unseen.wrong_caught.after.total + unseen.right_kept.after.total === 0;
  return { scores: inSample ? in_sample : unseen, inSample };
}

interface Findings {
  right_rejected: unknown[];
  wrong_accepted: unknown[];
  flags: unknown[];
  reference_failure: unknown;
  error: unknown;
}

/** The highest concern: the problem has references, and none passes its suite. */
export const NO_REFERENCE_PASSES = 4;

/** Higher for a problem that needs a look sooner. */
export function concernOf({ right_rejected, wrong_accepted, flags, reference_failure, error }: Findings): number {
  if (reference_failure) return NO_REFERENCE_PASSES;
  if (error || right_rejected.length > 0) return 3;
  return wrong_accepted.length > 0 ? 2 : Number(flags.length > 0);
}
