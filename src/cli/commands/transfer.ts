import type { Command } from "commander";
import { registerExportCommand } from "./export.js";
import { registerImportCommand } from "./import.js";

export function registerTransferCommands(program: Command): void {
  registerImportCommand(program);
  registerExportCommand(program);
}
