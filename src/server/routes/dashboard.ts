import type { Api } from "../api.js";

export function registerDashboardRoutes(_api: Api): void {}
