import { field, namedChildren } from "../../../grade/syntax-tree.js";
import { type Operator, replacing } from "../operator.js";

export const order: Operator = {
  name: "order",
  subtlety: 3,
  swaps: {
    python: { find: ["rfind"], rfind: ["find"], popleft: ["pop"], appendleft: ["append"] },
    javascript: {
      indexOf: ["lastIndexOf"],
      lastIndexOf: ["indexOf"],
      find: ["findLast"],
      shift: ["pop"],
      pop: ["shift"],
      push: ["unshift"],
    },
    java: {
      indexOf: ["lastIndexOf"],
      lastIndexOf: ["indexOf"],
      pollFirst: ["pollLast"],
      pollLast: ["pollFirst"],
      addFirst: ["addLast"],
    },
  },
  rewrites: {
    python: {
      "sorted(A)": ["list(A)", "sorted(A, key=str)", "sorted(A, reverse=True)"],
      "sorted(A, key=B)": ["sorted(A)", "sorted(sorted(A), key=B)", "sorted(list(A)[::-1], key=B)"],
      "sorted(A, reverse=B)": ["sorted(A)", "list(A)"],
      "sorted(A, key=B, reverse=C)": ["sorted(A, key=B)", "sorted(A, key=B)[::-1]"],
      "A.sort()": ["A.sort(key=str)", "A.reverse()"],
      "A.sort(key=B)": ["A.sort()"],
      "A.sort(reverse=B)": ["A.sort()", "A.reverse()"],
      "A.sort(key=B, reverse=C)": ["A.sort(key=B)"],
      "max(A, key=B)": ["max(list(A)[::-1], key=B)", "max(A)"],
      "min(A, key=B)": ["min(list(A)[::-1], key=B)", "min(A)"],
      "reversed(A)": ["A"],
      "A[::-1]": ["A[:]"],
      "A.pop()": ["A.pop(0)"],
      "A.pop(0)": ["A.pop()"],
    },
    javascript: { "A.sort(B)": ["A.sort()", "A"], "A.sort()": ["A"], "A.reverse()": ["A"] },
    cpp: { "sort(A, B, C)": ["sort(A, B)"], "sort(A.rbegin(), A.rend())": ["sort(A.begin(), A.end())"] },
    java: {
      "A.reversed()": ["A"],
      "A.thenComparing(B)": ["A"],
      "A.reverse()": ["A"],
      "A.compareTo(B)": ["B.compareTo(A)"],
    },
  },
  edits(node) {
    // A sort key that forgets its tie-break.
    const key = node.type === "lambda" ? field(node, "body") : undefined;
    return key?.type === "tuple" ? replacing(key, ...namedChildren(key).map((part) => part.text)) : [];
  },
};

export const extremum: Operator = {
  name: "min-max",
  subtlety: 3,
  swaps: { all: { min: ["max"], max: ["min"] }, cpp: { min_element: ["max_element"], max_element: ["min_element"] } },
  rewrites: {
    all: { "min(A, B)": ["A", "B"], "max(A, B)": ["A", "B"] },
    python: {
      "min(A, B, C)": ["min(A, B)", "min(A, C)", "min(B, C)"],
      "max(A, B, C)": ["max(A, B)", "max(A, C)", "max(B, C)"],
      "min(A)": ["list(A)[0]"],
      "max(A)": ["list(A)[-1]", "max(0, *A)"],
    },
    javascript: { "Math.min(A, B)": ["A", "B"], "Math.max(A, B)": ["A", "B"], "Math.max(...A)": ["Math.max(0, ...A)"] },
    java: { "Math.min(A, B)": ["A", "B"], "Math.max(A, B)": ["A", "B"] },
  },
};
