import type { Language } from "../../domain/program.js";

const PYTHON = `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
  delattr dict dir divmod enumerate exit filter float format frozenset hasattr hash hex id input int isinstance issubclass
  iter len list map max memoryview min next object oct open ord pow print property quit range repr reversed round set
  setattr slice sorted staticmethod str sum super tuple type zip Ellipsis NotImplemented Exception BaseException
  ArithmeticError AssertionError AttributeError FileNotFoundError ImportError IndexError KeyError LookupError NameError
  NotImplementedError OSError OverflowError RecursionError RuntimeError StopIteration SystemExit TypeError ValueError
  ZeroDivisionError __name__ __file__ __import__ Any Dict List Optional Set Tuple inf self`;

/** A script may use these without importing them. One that it calls is a function of the solution's. */
export const MODULE_NAME =
  /^(?:bisect|collections|copy|functools|heapq|itertools|json|math|operator|os|random|re|string|sys|time|pytest|unittest|io|tempfile|shutil|datetime|np|numpy)$/;
/** Scripts use these without importing them, but an exercise may also ask for one. */
export const LENT_NAME = /^(?:isclose|fabs|deepcopy|ListNode|TreeNode)$/;

const JAVASCRIPT = `Array BigInt Boolean Date Error Infinity JSON Map Math NaN Number Object Promise RangeError RegExp Set
  String Symbol TypeError assert console describe expect isFinite isNaN it module parseFloat parseInt process require
  test undefined beforeAll afterAll beforeEach afterEach setTimeout clearTimeout setInterval clearInterval
  setImmediate queueMicrotask structuredClone Buffer Reflect WeakMap Function SyntaxError ReferenceError performance`;

/**
 * Names that a script can use without involving the solution. A name that is missing here only keeps a needless test.
 * `eval`, `exec` and `globals` are left out on purpose: they can reach the solution.
 */
export const RUNTIME_NAMES: Partial<Record<Language, Set<string>>> = {
  python: new Set(PYTHON.split(/\s+/)),
  javascript: new Set(JAVASCRIPT.split(/\s+/)),
};

/** An assert on one of the builtins that exercises ask to have written again. */
export const TESTED_BUILTIN =
  /\bassert +(sum|max|min|abs|pow|round|sorted|reversed|filter|map|format|divmod|bin|hex|any|all)\(/;
