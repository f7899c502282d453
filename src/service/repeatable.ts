import { z } from "zod";

/** A query parameter that may be given several times. */
export const repeatable = z
  .union([z.string(), z.array(z.string())])
  .optional()
  .transform((given) => (typeof given === "string" ? [given] : given));
