import { Inexpressible } from "./format.js";

const NEEDS_PYTEST =
  /\bpytest\b[\s\S]*@[\w.]*\b(?:fixture|mark)\b|__import__\("pytest"\)|^\s*def (?:setup|teardown)(?:_\w+)?\(|^(?:async )?def test\w*\([^)=]+\)(?![\s\S]*\btest\w*\([^)])/m;
const RUNNER_CALL = /^([ \t]*)(?:assert |(?:sys\.)?exit\(|raise SystemExit\()?(?:unittest|pytest)\.main\(.*$/gm;
const MAIN_GUARD = /^if __name__ *== *['"]__main__['"]:/gm;

function unittestRun(classes: string[]): string[] {
  return [
    "import unittest",
    "result = unittest.TestResult()",
    `for case in [${classes.join(", ")}]:`,
    "    if issubclass(case, unittest.TestCase):",
    "        unittest.defaultTestLoader.loadTestsFromTestCase(case).run(result)",
    "assert result.wasSuccessful()",
  ];
}

function plainClassRun(name: string): string[] {
  return [`for name in dir(${name}):`, '    if name.startswith("test"):', `        getattr(${name}(), name)()`];
}

/** A script that runs its own tests, wherever plain Python executes it. nearmiss collects them as pytest does. */
export function selfRunning(given: string): string {
  if (NEEDS_PYTEST.test(given)) throw new Inexpressible("a test needs pytest's fixtures or parameters");
  const script = given.replace(RUNNER_CALL, "$1pass").replace(MAIN_GUARD, "if True:").trimEnd();
  const isUncalled = (name: string): boolean => !new RegExp(`(?<!def |class |\\w)${name}\\(`).test(script);
  const calls = [...script.matchAll(/^(async )?def (test\w*)\(/gm)]
    .filter(([, , name]) => isUncalled(name as string))
    .map(([, isAsync, name]) => (isAsync ? `__import__("asyncio").run(${name}())` : `${name}()`));
  const namesOf = (pattern: RegExp): string[] => [...script.matchAll(pattern)].map(([, name]) => name as string);
  const cases = /\bTestCase\b|AsyncioTestCase/.test(script) ? namesOf(/^class (\w+)\([^)]/gm).filter(isUncalled) : [];
  const plain = namesOf(/^class (Test\w*)(?:\((?:object)?\))?:/gm).filter(isUncalled);
  return [script, ...calls, ...plain.flatMap(plainClassRun), ...(cases.length > 0 ? unittestRun(cases) : [])].join(
    "\n",
  );
}
