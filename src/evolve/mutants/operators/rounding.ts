import { field } from "../../../grade/syntax-tree.js";
import { type Operator, replacing } from "../operator.js";
import { isNumber } from "../tree.js";

export const rounding: Operator = {
  name: "rounding",
  subtlety: 4,
  retypes: true,
  swaps: {
    all: { ceil: ["floor", "round"], floor: ["ceil", "round", "trunc"] },
    javascript: { round: ["floor", "ceil"], trunc: ["floor", "round"], parseFloat: ["parseInt"] },
    cpp: { round: ["floor", "ceil"], sqrtl: ["sqrt"], sqrt: ["sqrtf"] },
  },
  rewrites: {
    python: {
      "A // B": ["int(A / B)", "round(A / B)", "-(-A // B)", "A / B"],
      "A //= B": ["A = int(A / B)"],
      "A / B": ["A // B", "round(A / B, 2)"],
      "round(A)": ["int(A)", "int(A + 0.5)"],
      "round(A, B)": ["A", "round(A, B - 1)"],
      "int(N)": ["round(N)"],
      "math.ceil(A)": ["int(A) + 1"],
      "math.isqrt(A)": ["int(A ** 0.5)"],
      "N ** I": ["int(float(N) ** I)"],
    },
    javascript: {
      "Math.floor(A)": ["A"],
      "Math.ceil(A)": ["Math.floor(A) + 1"],
      "A / B": ["Math.floor(A / B)"],
    },
    cpp: { "I / J": ["(I + J - 1) / J", "(long long)(1.0 * I / J)", "(I + J / 2) / J"], "1.0 * I": ["I"] },
    java: {
      "I / J": ["(I + J - 1) / J", "(I + J / 2) / J"],
      "1.0 * I": ["I"],
      "(double) I": ["I"],
      "Math.round(A)": ["(int) A"],
    },
  },
};

export const overflow: Operator = {
  name: "overflow",
  subtlety: 4,
  retypes: true,
  rewrites: {
    python: { "I * J": ["int(float(I) * J)"] },
    javascript: { "Math.floor(A)": ["A | 0"], "Math.trunc(A)": ["A | 0"], "BigInt(A)": ["BigInt(Number(A))"] },
    // Not `int`, which contest code often defines as `long long`.
    cpp: { "I * J": ["(signed)(I * J)"], "I += J": ["I = (signed)(I + J)"], "I *= J": ["I = (signed)(I * J)"] },
    java: {
      "I * J": ["(int) (I * J)"],
      "(long) I": ["I"],
      "I += J": ["I = (int) (I + J)"],
      "I *= J": ["I = (int) (I * J)"],
    },
  },
  edits(node, { typed, kindOf }) {
    if (!typed) return [];
    if (isNumber(node)) return replacing(node, node.text.replace(/u?ll?$/i, ""));
    // Only C++ has this kind of cast. Java would refuse to lose one that narrows.
    const value =
      node.type === "cast_expression" && field(node, "type")?.type === "type_descriptor"
        ? field(node, "value")
        : undefined;
    return value && kindOf(value) === "int" ? replacing(node, value.text) : [];
  },
};
