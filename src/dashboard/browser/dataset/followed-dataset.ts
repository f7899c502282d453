import type { AuditTotals } from "../../../service/audit/audit-dataset.js";
import type { DatasetDescription } from "../../../store/datasets.js";
import type { Job } from "../../../store/job-records.js";
import { datasetPath } from "../address.js";
import { get } from "../api.js";
import { type Followed, follow } from "../follow.js";

export type Dataset = DatasetDescription & { audit: AuditTotals | null };

/** What every part of a dataset's page is drawn from, so that the parts change together. */
export type FollowedDataset = Followed<{ dataset: Dataset; jobs: Job[] }>;

export function followDataset(signal: AbortSignal, name: string): Promise<FollowedDataset> {
  return follow(signal, async () => {
    const [dataset, { jobs }] = await Promise.all([
      get<Dataset>(datasetPath(name)),
      get<{ jobs: Job[] }>("/jobs", { dataset: name, limit: 1000 }),
    ]);
    return { dataset, jobs };
  });
}
