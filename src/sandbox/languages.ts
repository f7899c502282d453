import type { Interpreter, Language } from "../domain/languages/index.js";
import { CompiledRunner } from "./compiled/compiled-runner.js";
import { findGo } from "./compiled/go.js";
import { findRust } from "./compiled/rust.js";
import { findCpp } from "./cpp/cpp-builder.js";
import type { LanguageOptions, LanguageRunner } from "./jail.js";
import { findJava } from "./java/java-builder.js";
import { createJavascriptRunner } from "./javascript/javascript-runner.js";
import { javascriptScriptHost } from "./javascript/script-host.js";
import { createPypyRunner } from "./pypy.js";
import { pythonRunner } from "./python/python-runner.js";
import { pythonScriptHost } from "./python/script-host.js";
import { withScripts } from "./scripts/run-scripts.js";

export function createRunners(options: LanguageOptions): Record<Language | Interpreter, LanguageRunner> {
  return {
    python: withScripts(pythonRunner, pythonScriptHost),
    javascript: withScripts(createJavascriptRunner(), javascriptScriptHost),
    pypy: createPypyRunner(),
    cpp: new CompiledRunner("cpp", findCpp, options),
    java: new CompiledRunner("java", findJava, options),
    go: new CompiledRunner("go", findGo, options),
    rust: new CompiledRunner("rust", findRust, options),
  };
}
