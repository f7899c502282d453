import type { Command } from "commander";
import { defineCommand } from "../define-command.js";

export function registerCopyCommand(program: Command): void {
  defineCommand(program, "copy-to-postgres", {
    summary: "copy the embedded database, with every version, into the empty one at DATABASE_URL",
    examples: ["DATABASE_URL=postgres://nearmiss@db/nearmiss nearmiss copy-to-postgres"],
  }).action(async () => (await import("../copy-to-postgres.js")).copyToPostgres());
}
