import type { Language } from "../domain/program.js";
import { CppRunner } from "./cpp/cpp-runner.js";
import type { LanguageOptions, LanguageRunner } from "./jail.js";
import { createJavascriptRunner } from "./javascript/javascript-runner.js";
import { pythonRunner } from "./python/python-runner.js";

export function createRunners(options: LanguageOptions): Record<Language, LanguageRunner> {
  return { python: pythonRunner, javascript: createJavascriptRunner(), cpp: new CppRunner(options) };
}
