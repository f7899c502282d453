import type { Command } from "commander";
import { defineCommand } from "../define-command.js";

export function registerDoctorCommand(program: Command): void {
  defineCommand(program, "doctor", {
    summary: "show the protections and toolchains in force on this machine, and how to get the rest",
    examples: ["nearmiss doctor"],
  })
    .option("--json", "print the result as JSON")
    .action(async (options: { json?: boolean }) => (await import("../doctor.js")).doctor(options));
}
