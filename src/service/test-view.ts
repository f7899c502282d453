import type { Suite } from "../domain/problem.js";
import { type Provenance, showInput, type Test } from "../domain/test.js";
import { showValue } from "../grade/show.js";
import { testId } from "../store/curation.js";

const SHOWN_CHARACTERS = 2000;

/** A test as text, for lists. */
export interface TestView {
  /** The same in every version that has the test. */
  id: string;
  kind: "stdio" | "call" | "script";
  input: string;
  /** Null for a script. */
  expected: string | null;
  /** Whether either text was cut short. */
  cut: boolean;
  public: boolean;
  cluster: number | null;
  provenance: Provenance | null;
}

export function viewTest(test: Test, { language = "python" }: Pick<Suite, "language">): TestView {
  const input = showInput(test);
  const expected = "script" in test ? null : "output" in test ? test.output : showValue(test.expected, language);
  return {
    id: testId(test),
    kind: "script" in test ? "script" : "input" in test ? "stdio" : "call",
    input: input.slice(0, SHOWN_CHARACTERS),
    expected: expected?.slice(0, SHOWN_CHARACTERS) ?? null,
    cut: Math.max(input.length, expected?.length ?? 0) > SHOWN_CHARACTERS,
    public: test.public ?? false,
    cluster: test.cluster ?? null,
    provenance: test.provenance ?? null,
  };
}
