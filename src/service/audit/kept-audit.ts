import type { ProblemRef } from "../../domain/problem-ref.js";
import { listAuditRows, readMisjudged } from "../../store/audits.js";
import { findDataset, readKeptAudit } from "../../store/datasets.js";
import { resolveSuite } from "../../store/suites.js";
import type { Service } from "../service.js";
import type { AuditTotals } from "./audit-dataset.js";
import type { Misjudged, ProblemAudit } from "./audit-problem.js";

/** A dataset's last audit, and one page of its problems. */
export interface KeptAudit {
  totals: AuditTotals | null;
  /** Whether no suite has changed since. */
  current: boolean;
  /** `latest` is the problem's latest version now. */
  problems: (ProblemAudit & { latest: number })[];
}

export async function showKeptAudit(
  { store }: Service,
  dataset: string,
  page: { offset?: number; limit?: number },
): Promise<KeptAudit> {
  const key = await findDataset(store, dataset);
  const kept = await readKeptAudit(store, key);
  const rows = await listAuditRows(store, key, page);
  return {
    totals: (kept?.totals as AuditTotals | undefined) ?? null,
    current: kept?.current ?? false,
    problems: rows.map(({ body, latest }) => ({ ...(body as ProblemAudit), latest })),
  };
}

export async function showMisjudged({ store }: Service, ref: ProblemRef): Promise<Misjudged[]> {
  return (await readMisjudged(store, (await resolveSuite(store, ref)).problemKey)) as Misjudged[];
}
