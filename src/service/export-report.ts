import type { Container } from "../formats/containers/container.js";

export interface ExportReport {
  dataset: string;
  format: string;
  container: Container;
  problems: number;
  tests: number;
  /** How many problems each filter left out. */
  filtered: Record<string, number>;
  /** The ids of the problems that the format cannot express, by reason. */
  left_out: Record<string, string[]>;
  /** The ids of the problems that were written but will grade otherwise, by reason. */
  caveats: Record<string, string[]>;
}
