import type { Api } from "../api.js";
import { registerExportRoute } from "./export.js";
import { registerImportRoute } from "./import.js";

export function registerTransferRoutes(api: Api): void {
  registerImportRoute(api);
  registerExportRoute(api);
}
