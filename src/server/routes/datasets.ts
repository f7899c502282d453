import type { Api } from "../api.js";

export function registerDatasetRoutes(_api: Api): void {}
