// Runs one test script as written, in a real Node that it shares with the solution: `node host.cjs ACORN`.
// The task comes on standard input. src/sandbox/scripts/report.ts reads what goes to standard output.

const { hash } = require("node:crypto");
const { ftruncateSync, readFileSync, writeSync } = require("node:fs");
const { runInThisContext } = require("node:vm");
const { prepareSolution } = require("../prepare.cjs");
const { describeError, seededRandom } = require("../realm/globals.cjs");
const { createMeter } = require("../realm/load.cjs");
const { guardBuiltins } = require("./guard.cjs");
const { createParts } = require("./parts.cjs");
const { prepareScript } = require("./rewrite.cjs");
const { scriptScope, solutionIn } = require("./scopes.cjs");
require("../stdin-path.cjs");

// The solution gets another `process`, which cannot end the run.
const realProcess = process;
const acorn = require(process.argv[2]);
const { stringify } = JSON;

function send(line) {
  let rest = `\n${line}\n`;
  // Every character is ASCII, so bytes and characters count alike.
  while (rest) rest = rest.slice(writeSync(1, rest));
}

function main() {
  const { secret, plan, ...task } = JSON.parse(readFileSync(0, "utf8"));
  ftruncateSync(0);
  let hasReported = false;

  function report(findings) {
    const body = stringify({ ...findings, index: 0 }).replace(/[\x7f-\uffff]/g, escaped);
    if (!hasReported) send(`${hash("blake2b512", secret + body)} ${body}`);
    hasReported = true;
    realProcess.reallyExit(0);
  }

  let script;
  let solution;
  try {
    script = prepareScript(acorn, plan, task);
  } catch (error) {
    report({ fault: "bad_script", error: describeError(error) });
  }
  try {
    solution = prepareSolution(acorn, task.code, task.probe);
  } catch (error) {
    report({ rest: { status: "compile_error", error: describeError(error) } });
  }
  const runScript = runInThisContext(script.source, { filename: "script.js" });

  Math.random = seededRandom(task.seed ?? 0);
  const guard = guardBuiltins(script, task.code);
  const meter = createMeter(task.probe);
  const calls = task.probe?.calls ? [] : undefined;
  const end = (findings) => report({ ...findings, calls, tampering: guard.check() });
  const parts = createParts({ plan, meter, guard, send, end, realProcess });
  try {
    const loaded = solutionIn(solution.source, meter, guard, realProcess);
    guard.check();
    const scope = scriptScope(loaded, { ...task, script, calls, guard, parts, realProcess });
    parts.track(runScript(scope, parts)());
  } catch (error) {
    parts.abort(error);
  }
}

function escaped(character) {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

main();
