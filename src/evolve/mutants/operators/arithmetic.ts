import type { Operator } from "../operator.js";

export const arithmetic: Operator = {
  name: "arithmetic",
  subtlety: 1,
  retypes: true,
  swaps: { all: { "^": ["|"], "|": ["^"], "^=": ["|="], "|=": ["^="] } },
  rewrites: {
    all: {
      "N + M": ["N - M", "N", "M"],
      "N - M": ["N + M", "N"],
      "N * M": ["N + M", "N", "M"],
      "N += M": ["N = M", "N -= M"],
      "N -= M": ["N += M"],
      "N *= M": ["N = M"],
    },
    python: { "N ** M": ["N * M"] },
  },
};

export const sign: Operator = {
  name: "sign",
  subtlety: 3,
  rewrites: {
    python: {
      "abs(A)": ["A"],
      "-N": ["N"],
      "N - M": ["abs(N - M)", "max(N - M, 0)"],
      // Truncating, as in C, where Python floors.
      "I % J": ["abs(I) % J"],
    },
    javascript: {
      "Math.abs(A)": ["A"],
      "-N": ["N"],
      "N - M": ["Math.abs(N - M)", "Math.max(N - M, 0)"],
      "A % 2 !== 0": ["A % 2 === 1"],
      "A % 2 != 0": ["A % 2 == 1"],
    },
    cpp: { "abs(N)": ["N"], "llabs(N)": ["N"], "fabs(N)": ["N"], "-N": ["N"], "I % 2 != 0": ["I % 2 == 1"] },
    java: { "Math.abs(A)": ["A"], "-N": ["N"], "I % 2 != 0": ["I % 2 == 1"], "Math.floorMod(A, B)": ["A % B"] },
  },
};

export const modulus: Operator = {
  name: "modulus",
  subtlety: 3,
  retypes: true,
  rewrites: {
    all: { "N % M": ["N"], "(N + M) % M": ["N % M"] },
    python: { "pow(A, B, C)": ["pow(A, B % C, C)"] },
  },
};
