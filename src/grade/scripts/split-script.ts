import { NearmissError } from "../../domain/errors.js";
import { isPython } from "../../domain/languages/index.js";
import { LIMITS } from "../../domain/limits.js";
import type { CallTest, ScriptTest } from "../../domain/test.js";
import { independentTests, withoutStatements } from "./independent.js";
import type { ScriptContext } from "./names.js";
import { definitionOf, parseScript } from "./nodes.js";
import { forgottenCalls, type Outline, outlineOf } from "./outline.js";
import { partsOf } from "./parts.js";

export type { ScriptContext };

export interface Split {
  tests: (CallTest | ScriptTest)[];
  /** The solution's names that the script mentions. */
  used: Set<string>;
  /** The script was not parsed, so only its own runtime can say whether it is valid. */
  unread?: boolean;
}

/** A longer script would take seconds to parse, so it stays whole. */
const MAX_SPLIT_CHARACTERS = 2 * 1024 * 1024;
/** Each part repeats its script. Past this size in all, the script is one test. */
const MAX_TOTAL_CHARACTERS = 32 * 1024 * 1024;

/** A script that is not parsed, with the call that it may have left out. */
function unreadScript(script: string): Split {
  const forgot = /^def check\(/m.test(script) && !/^\s*check\(/m.test(script);
  return { tests: [{ script: forgot ? `${script}\ncheck(candidate)` : script }], used: new Set(), unread: true };
}

function isOnlySetUp({ names, steps, tests }: Outline): boolean {
  const hasChecks = steps.some(({ role }) => role === "check") || tests.some(({ counts }) => counts);
  return !hasChecks && steps.some(({ node, role }) => role === "setup" && names.involvesSolution(node));
}

/** Whether running the script could tell one solution from another. */
function testsAnything({ root, names, steps, tests }: Outline): boolean {
  if (!names.involvesSolution(root)) return false;
  const mayHoldTests = steps.some(
    ({ node }) => definitionOf(node)?.type === "class_definition" && names.checks(node) && names.involvesSolution(node),
  );
  const acts = ({ node, role }: Outline["steps"][number]): boolean =>
    role === "check" ||
    (role === "setup" && (names.checks(node) || !/^(?:print|console\.log)\(|^[\w, ]+=[^(]*$/.test(node.text)));
  return mayHoldTests || tests.some(({ counts }) => counts) || steps.some(acts);
}

function asParts(script: string, outline: Outline, { language }: ScriptContext): ScriptTest[] {
  if (!testsAnything(outline)) return [];
  const parts = partsOf(outline, script, isPython(language));
  const size = parts.length * (script.length + parts.join().length);
  const isOneTest = parts.length < 2 || parts.length > LIMITS.testsPerSuite || size > MAX_TOTAL_CHARACTERS;
  return isOneTest ? [{ script }] : parts.map((part) => ({ script, part, parts }));
}

async function read(script: string, context: ScriptContext): Promise<Outline | undefined> {
  const root = script.length > MAX_SPLIT_CHARACTERS ? undefined : await parseScript(context.language, script);
  return root && outlineOf(root, context);
}

/**
 * The tests of a script. Its independent asserts become tests of their own. What is left runs once, as it is written,
 * and gives a test for each of its parts. Splitting one of the former again changes nothing.
 */
export async function splitScript(given: string, context: ScriptContext): Promise<Split> {
  const script = given.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const outline = await read(script, context);
  if (!outline) return unreadScript(script);
  const forgotten = forgottenCalls(outline);
  if (forgotten.length > 0) return splitScript([script.trimEnd(), ...forgotten].join("\n"), context);

  const { names, module } = outline;
  const used = names.solution;
  const { tests, taken, leavesSome } = independentTests(outline, context);
  if (tests.length === 0) {
    const parts = asParts(script, outline, context);
    const uncalled = module.some((node) => definitionOf(node) && names.checks(node) && names.involvesSolution(node));
    if (parts.length === 0 && uncalled && outline.tests.length === 0) {
      throw new NearmissError("invalid_input", "defines checks that nothing calls");
    }
    return { tests: parts, used };
  }
  if (!leavesSome) return { tests, used };
  const rest = withoutStatements(script, taken, isPython(context.language));
  const remainder = await read(rest, context);
  // Set-up is no test by itself, but a solution that raises in it must still fail.
  if (!remainder || isOnlySetUp(remainder)) return { tests: asParts(script, outline, context), used };
  return { tests: [...tests, ...asParts(rest, remainder, context)], used };
}
