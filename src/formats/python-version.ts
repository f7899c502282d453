import { withSyntaxTree } from "../grade/syntax.js";

const PRINT_STATEMENT = /\bprint[ \t]+[^\s(=,).]|\bprint["']/;
const OLD_BUILTIN = /(?<![\w.])(raw_input|xrange)\(/;

/** Whether code that is only called "Python" needs Python 2. */
export async function isPython2(code: string): Promise<boolean> {
  const builtin = OLD_BUILTIN.exec(code)?.[1];
  if (!builtin && !PRINT_STATEMENT.test(code)) return false;
  return withSyntaxTree("python", code, (root) => {
    if (root.descendantsOfType("print_statement").length > 0) return true;
    // Code for both versions defines the old name, or tests for it.
    if (!builtin || new RegExp(`\\b${builtin}\\b(?!\\()|def ${builtin}|version_info|NameError`).test(code))
      return false;
    return root.descendantsOfType("call").some((call) => call?.childForFieldName("function")?.text === builtin);
  });
}
