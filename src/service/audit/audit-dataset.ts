import { setMaxListeners } from "node:events";
import { concernOf, headlineScores } from "../../domain/audit-rules.js";
import { NearmissError } from "../../domain/errors.js";
import { type AuditColumns, addAuditRow, keepAudit, startAudit } from "../../store/audits.js";
import { datasetStamp, findDataset } from "../../store/datasets.js";
import { demandProblems, listProblems } from "../../store/problem-list.js";
import { type StoredProblem, streamProblems } from "../../store/problems.js";
import { inOrder } from "../in-order.js";
import type { Service } from "../service.js";
import { auditProblem, type Figures, type LabelledSubmission, type ProblemAudit } from "./audit-problem.js";
import { sumOf } from "./rate.js";
import { poolChanges, poolScores, type Scores } from "./scores.js";
import { SolutionSpool } from "./solution-spool.js";

export interface AuditTotals extends Figures {
  /** Whether the solutions came with the request, or are the dataset's own. */
  solutions_from: "given" | "stored";
  problems: number;
  /** How many problems have each outcome, and each kind of flag. */
  outcomes: Partial<Record<ProblemAudit["outcome"], number>>;
  flags: Record<string, number>;
  /** Problems whose solutions could not be graded. */
  errors: number;
  created_at: string;
}

/** What `nearmiss audit --json` prints. */
export interface Audit {
  dataset: string;
  totals: AuditTotals;
  problems: ProblemAudit[];
}

/** One for each problem, in import order, and then one with the totals. */
export type AuditEvent = { done: number; total: number; problem: ProblemAudit } | { totals: AuditTotals };

export interface AuditRequest {
  dataset: string;
  /** Default: the dataset's own. Read to its end before `auditDataset` resolves. */
  solutions?: AsyncIterable<LabelledSubmission & { problem_id: string }>;
  /** Default: all. Only an audit of all is kept, and changes the figures in lists. */
  problems?: string[];
  signal: AbortSignal;
}

function tally(kinds: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const kind of kinds) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

function totalsOf(audits: ProblemAudit[], given: boolean): AuditTotals {
  const tests = (figure: keyof Figures["tests"]): number => sumOf(audits, (audit) => audit.tests[figure]);
  const inSample = audits.map(({ in_sample }) => in_sample);
  return {
    solutions_from: given ? "given" : "stored",
    problems: audits.length,
    outcomes: tally(audits.map(({ outcome }) => outcome)),
    flags: tally(audits.flatMap(({ flags }) => [...new Set(flags.map(({ kind }) => kind))])),
    errors: audits.filter(({ error }) => error !== null).length,
    tests: { before: tests("before"), after: tests("after"), added: tests("added"), removed: tests("removed") },
    unseen: poolScores(audits.map(({ unseen }) => unseen)),
    in_sample: {
      ...poolScores(inSample),
      mutation_score: poolChanges(inSample.map(({ mutation_score }) => mutation_score)),
      signature_diversity: poolChanges(inSample.map(({ signature_diversity }) => signature_diversity)),
    },
    created_at: new Date().toISOString(),
  };
}

function summaryColumns(audit: ProblemAudit): AuditColumns {
  const { scores, inSample } = headlineScores<Scores>(audit);
  const [wrong, right] = [scores.wrong_caught.after, scores.right_kept.after];
  return {
    wrong: wrong.total,
    wrong_caught: wrong.count,
    right: right.total,
    right_kept: right.count,
    in_sample: inSample,
  };
}

async function* auditEvents(
  service: Service,
  request: AuditRequest,
  spool?: SolutionSpool,
): AsyncGenerator<AuditEvent> {
  const { store, sandbox } = service;
  const { dataset, problems: ids } = request;
  const ended = new AbortController();
  const signal = AbortSignal.any([request.signal, ended.signal]);
  setMaxListeners(0, signal);

  async function audit(stored: StoredProblem, run?: number): Promise<ProblemAudit> {
    const given = await spool?.read(stored.problem.id);
    const { misjudged, ...body } = await auditProblem(service, dataset, stored, given, signal);
    if (run === undefined) return body;
    const row = { problem_key: stored.key, run, version: stored.version, concern: concernOf(body), body, misjudged };
    await addAuditRow(store, { ...row, ...summaryColumns(body) });
    return body;
  }

  try {
    const key = await findDataset(store, dataset);
    const stamp = await datasetStamp(store, key);
    const { total } = await listProblems(store, dataset, { ids, limit: 1 });
    const audits: ProblemAudit[] = [];
    const run = ids ? undefined : await startAudit(store, key);
    const problems = streamProblems(store, dataset, { ids });
    for await (const problem of inOrder(problems, 2 * sandbox.stats().workers, (stored) => audit(stored, run))) {
      signal.throwIfAborted();
      yield { done: audits.push(problem), total, problem };
    }
    const totals = totalsOf(audits, spool !== undefined);
    const failure = audits.find(({ error }) => error !== null)?.error;
    if (failure && totals.unseen.solutions + totals.in_sample.solutions === 0) {
      throw new NearmissError("invalid_input", `no solution could be graded: ${failure}`);
    }
    if (run !== undefined) await keepAudit(store, key, { run, stamp, totals });
    yield { totals };
  } finally {
    ended.abort();
    await spool?.close();
  }
}

/** Checks the request, and returns the audit's events. The work is done as they are read. */
export async function auditDataset(service: Service, request: AuditRequest): Promise<AsyncGenerator<AuditEvent>> {
  const { dataset, solutions, problems = [] } = request;
  await demandProblems(service.store, dataset, problems);
  if (!solutions) return auditEvents(service, request);
  const spool = await SolutionSpool.open(service.config.home);
  try {
    for await (const { problem_id, code, completion, language, label } of solutions) {
      await spool.add(problem_id, { code, completion, language, label });
    }
    if (spool.problemIds.length === 0) throw new NearmissError("invalid_input", "the solutions file has no solutions");
    await demandProblems(service.store, dataset, spool.problemIds);
    return auditEvents(service, request, spool);
  } catch (error) {
    await spool.close();
    throw error;
  }
}
