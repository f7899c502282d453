import type { Api } from "../api.js";

export function registerTransferRoutes(_api: Api): void {}
