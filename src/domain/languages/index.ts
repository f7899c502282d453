import { cpp } from "./cpp.js";
import { go } from "./go.js";
import { java } from "./java.js";
import { javascript } from "./javascript.js";
import type { Profile } from "./profile.js";
import { PYTHON_INTERPRETERS, python } from "./python.js";
import { rust } from "./rust.js";

/** Every language. Code outside this folder asks a profile, and never compares a language's name. */
export const PROFILES = { python, javascript, cpp, java, go, rust } satisfies Record<string, Profile>;

export type Language = keyof typeof PROFILES;
export const LANGUAGES = Object.keys(PROFILES) as [Language, ...Language[]];

export const INTERPRETERS = [...PYTHON_INTERPRETERS] as const;
export type Interpreter = (typeof INTERPRETERS)[number];

/** The language that a dataset means by a name, or undefined if it cannot be run. */
export function languageNamed(name: string): Language | undefined {
  return LANGUAGES.find((language) => PROFILES[language].names.test(name.trim().toLowerCase()));
}

/** The language of a source file, by the end of its name. */
export function languageOfFile(name: string): Language | undefined {
  return LANGUAGES.find((language) => {
    const { extension, otherExtensions = [] } = PROFILES[language];
    return [extension, ...otherExtensions].some((ending) => name.endsWith(`.${ending}`));
  });
}

/** For file formats and tools that hold nothing but Python, which is also what an unnamed language means. */
export function isPython(language: Language | undefined): boolean {
  return (language ?? "python") === "python";
}
