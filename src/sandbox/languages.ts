import type { Language } from "../domain/program.js";
import type { LanguageOptions, LanguageRunner } from "./jail.js";
import { pythonRunner } from "./python/python-runner.js";

export function createRunners(_options: LanguageOptions): Partial<Record<Language, LanguageRunner>> {
  return { python: pythonRunner };
}
