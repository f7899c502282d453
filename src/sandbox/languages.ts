import type { Language } from "../domain/program.js";
import { CppRunner } from "./cpp/cpp-runner.js";
import type { LanguageOptions, LanguageRunner } from "./jail.js";
import { javascriptRunner } from "./javascript/javascript-runner.js";
import { pythonRunner } from "./python/python-runner.js";

export function createRunners(options: LanguageOptions): Record<Language, LanguageRunner> {
  return { python: pythonRunner, javascript: javascriptRunner, cpp: new CppRunner(options) };
}
