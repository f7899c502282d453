import type { Input } from "../../domain/test.js";
import type { Values } from "../model.js";

/** How the values of an input are written for a solution. */
export interface Wire {
  /** Nothing where the input does not have the spec's types and layout. */
  read(input: Input): Values | undefined;
  /** Nothing where the values cannot be written so that they read back the same. */
  write(values: Values): Input | undefined;
}
