import type { Grader } from "../../service/grading/grader.js";
import type { Routes } from "../api.js";
import { registerGradeRoutes } from "./grade.js";
import { registerRunCodeRoutes } from "./run-code.js";
import { registerTrainerRoutes } from "./trainers.js";

/** The routes that every thread answers by itself. Their paths have no parameters. */
export function registerGradingRoutes(routes: Routes, grader: Grader): void {
  registerGradeRoutes(routes, grader);
  registerTrainerRoutes(routes, grader);
  registerRunCodeRoutes(routes, grader);
}
