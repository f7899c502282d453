import type { Language } from "../../domain/program.js";
import { literalAssert } from "./literal-assert.js";
import type { Step } from "./steps.js";
import { callOf } from "./tree.js";

const OUTSIDE_STATE_WORDS = ["open", "os", "tempfile", "shutil", "pathlib", "Path", "tmp_path", "tmpdir", "stdout"];
const STORING_VERB =
  /^(?:put|set|push|register|store|save|enqueue|deposit|reset|record|create|insert|(?:add|update|delete)(?=_|[A-Z]))(?![a-z])/;
/** An assert on a variable, or on an attribute of a class or function, as in `assert Dog.count == 2`. */
const LOOKS_AT = /^assert (?:len\()?(?:([a-z]\w*)(?:\)| *[=<>[])|(\w+)\.(?:cache_info\b|[a-z]\w*\b(?!\()))/;

/** One call is expected to give two answers. */
function changesAnswer(steps: Step[], language: Language): boolean {
  const answers = new Map<string, string>();
  return steps.some(({ node }) => {
    const literal = literalAssert(node, language);
    if (!literal) return false;
    const question = JSON.stringify([literal.callee, literal.test.args, literal.test.kwargs]);
    const [before, answer] = [answers.get(question), JSON.stringify(literal.test.expected)];
    answers.set(question, answer);
    return before !== undefined && before !== answer;
  });
}

/**
 * Whether these steps, of one function or of the module, act on state that no variable of the script shows.
 * `own` holds the names that the script binds, and `isSolution` says which of the others are the solution's.
 */
export function hasHiddenState(
  steps: Step[],
  language: Language,
  own: Set<string>,
  isSolution: (name: string) => boolean,
): boolean {
  const isTheirs = (name: string): boolean => name !== "" && !own.has(name) && isSolution(name);
  const isFunction = (name: string): boolean => /^[a-z_]\w*$/.test(name) && isTheirs(name);
  const functions = new Set(steps.flatMap(({ facts }) => [...facts.reads].filter(isFunction)));
  if (functions.size > 1 && [...functions].some((name) => STORING_VERB.test(name))) return true;
  const showsState = ({ node, facts }: Step): boolean => {
    if (OUTSIDE_STATE_WORDS.some((word) => facts.words.has(word)) || [...facts.polls].some(isFunction)) return true;
    const [, variable, holder] = LOOKS_AT.exec(node.text) ?? [];
    if (isTheirs(variable ?? holder ?? "")) return true;
    return isFunction(callOf(node)?.callee ?? "") && ![...facts.reads].some((name) => own.has(name));
  };
  return steps.some(showsState) || changesAnswer(steps, language);
}
