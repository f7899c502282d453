/** Runs one statement. Rows come back as arrays of columns, or as objects. */
export type Query = (text: string, params: unknown[], rows: "array" | "object") => Promise<unknown[]>;

/** A database session that holds this process's presence and hears notices. */
export interface Session {
  /** Run at the start, and again whenever the session had to be replaced. */
  setUp: string;
  onNotice(payload: string): void;
  /** Notices may have been missed. */
  onReconnect(): void;
}

/** What the embedded database and PostgreSQL must each provide. */
export interface Driver {
  /** Gives `work` a connection to itself. On the embedded database, all other queries wait for it. */
  reserve<Result>(work: (query: Query) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}
