import type { MessagePort } from "node:worker_threads";
import type { AuditedRates } from "../../service/grading/audited-rates.js";
import type { Pending } from "../../service/grading/recorder.js";
import type { ReferenceTime } from "../../service/grading/reference-times.js";
import type { StoredReads } from "../../service/grading/stored-suites.js";
import type { Change } from "../../store/store.js";
import type { Figure } from "../figures.js";
import type { PortOptions } from "../guard.js";
import type { SocketAddress } from "../private-socket.js";
import type { Settings } from "../settings.js";

/** What a grading thread starts with. */
export interface ThreadData {
  thread: number;
  settings: Settings;
  /** The memory of the shared counts and of the verdict directory. */
  counts: SharedArrayBuffer;
  directory: SharedArrayBuffer;
  /** For `MainCalls` and `ThreadCalls`. */
  main: MessagePort;
  /** For `RunnerCalls`, by the number of the thread at the other end. */
  runners: Map<number, MessagePort>;
}

/** What grading threads ask of the main one. */
export interface MainCalls extends StoredReads {
  referenceTime: ReferenceTime;
  auditedRates: AuditedRates;
  writeRecords(batch: Pending[]): Promise<void>;
  addFigures(figures: Figure[]): Promise<void>;
}

/** A port that the main thread listens on, and where to pass the requests that only it can answer. */
export interface SharedPort extends PortOptions {
  descriptor: number;
  owner: SocketAddress;
}

/** What the main thread asks of each grading thread. */
export interface ThreadCalls {
  changed(change: Change): Promise<void>;
  /** Each resolves once the main thread has all that was counted before. */
  sendFigures(): Promise<void>;
  sendRecords(): Promise<void>;
  listen(port: SharedPort): Promise<void>;
  drain(nothing: undefined, deadline: AbortSignal): Promise<void>;
  close(): Promise<void>;
}
