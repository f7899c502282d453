import { namedChildren } from "../../../grade/syntax-tree.js";
import { type Operator, replacing } from "../operator.js";

export const collection: Operator = {
  name: "collection",
  subtlety: 3,
  rewrites: {
    python: {
      "set(A)": ["list(A)"],
      "sorted(A)": ["sorted(set(A))"],
      "len(L)": ["len(set(L))"],
      "len(S)": ["len(set(S))"],
      "sum(A)": ["sum(set(A))"],
      "A.count(B)": ["int(B in A)"],
      "L.append(B)": ["B in L or L.append(B)"],
      "A.get(B, C)": ["A[B]"],
      "A.copy()": ["A"],
      "A[:]": ["A"],
    },
    javascript: {
      "new Set(A)": ["A"],
      "new Set(A).size": ["A.length"],
      "L.push(B)": ["L.includes(B) || L.push(B)"],
      "A.filter(B)": ["A"],
      "A.slice()": ["A"],
      "A.reduce(B, C)": ["A.reduce(B)"],
    },
    cpp: { "A.erase(A.find(B))": ["A.erase(B)"] },
    java: { "A.clone()": ["A"], "A.getOrDefault(B, C)": ["A.get(B)", "C"], "A.putIfAbsent(B, C)": ["A.put(B, C)"] },
  },
};

export const slice: Operator = {
  name: "slice",
  subtlety: 2,
  rewrites: {
    javascript: {
      "A.slice(B)": ["A.slice(B + 1)", "A.slice(B - 1)"],
      "A.slice(B, C)": ["A.slice(B + 1, C)", "A.slice(B, C - 1)", "A.slice(B, C + 1)", "A.slice(B)"],
      "A.substring(B, C)": ["A.substring(B + 1, C)", "A.substring(B, C - 1)", "A.substring(B, C + 1)"],
    },
    cpp: { "A.substr(B, C)": ["A.substr(B + 1, C)", "A.substr(B, C - 1)", "A.substr(B)"] },
    java: { "A.substring(B, C)": ["A.substring(B + 1, C)", "A.substring(B, C - 1)", "A.substring(B)"] },
  },
  edits(node) {
    if (node.type !== "slice") return [];
    const step = node.children.filter((child) => child.type === ":")[1];
    return namedChildren(node)
      .filter((end) => !step || end.start < step.start)
      .flatMap((end) => replacing(end, "", `${end.text} + 1`, `${end.text} - 1`));
  },
};
