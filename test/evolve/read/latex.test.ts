import { describe, expect, test } from "vitest";
import { doubtOf } from "../../../src/evolve/doubt.js";
import { checkWording, input, spaceOf, type WordingCase } from "./wording-case.js";

const tex = String.raw;
const kattis = (told: string, story = "Solve the task."): string =>
  `\\problemname{Case}\n${story}\n\n\\section*{Input}\n${told}\n\n\\section*{Output}\nPrint the answer.\n`;
const EDGES = tex`The first line contains $n$ and $m$ ($2 \le n \le 9$, $1 \le m \le 20$). Each of the next $m$ lines contains
$a$, $b$ and $c$ ($1 \le a, b \le n$, $1 \le c \le 99$), a road from $a$ to $b$.`;
const POINTS = tex`The first line contains $n$ ($3 \le n \le 50$). Then $n$ lines follow, each with integers $x$, $y$ ($0 \le x,y \le 99$)`;

const CASES: Record<string, WordingCase> = {
  "macros, comments, wrapped lines and a table of subtasks": {
    statement: `${kattis(tex`\newcommand{\maxn}{1\,000}
The input is one integer $1
\le N \le \maxn$, the number of
different jars. % It is guaranteed that N is a square.`)}${tex`\section*{Scoring} $1$ & $N \le 10$ \\`}`,
    samples: ["4"],
    legal: ["1000", "7"],
    illegal: ["1001", "0"],
  },
  "bounds in the story, and an assumption that is no promise": {
    statement: kattis(
      "A line with the integers $N$ and $K$.",
      tex`There are $N$ ($1 \le N \le 105$) buns for $K$ bears, where $1 \le K \le N$. You may assume that eating takes no time.`,
    ),
    samples: ["5 2"],
    legal: ["105 105"],
    illegal: ["106 1", "3 4"],
  },
  "names that only a list of items gives": {
    statement:
      kattis(tex`The first line contains $n$ ($1 \le n \le 9$). Each of the next $n$ lines contains two integers:
\begin{itemize} \item $d$ ($0 \le d < 60$), the departure; \item $a$ ($d < a \le 60$), the arrival. \end{itemize}`),
    samples: ["2 / 10 20 / 0 7"],
    legal: ["1 / 59 60"],
    illegal: ["1 / 5 5", "1 / 5 61"],
  },
  "cases up to a sentinel": {
    statement:
      kattis(tex`Input contains up to $3$ test cases. Each test case starts with a line containing an integer $n$,
$1 \le n \le 50$. The next $n$ lines each contain an integer between $1$ and $500$. The last test case is followed by a
line containing a single $0$.`),
    samples: ["2 / 5 / 9 / 1 / 400 / 0"],
    legal: ["1 / 500 / 0"],
    illegal: ["1 / 5", "1 / 501 / 0", "1 / 1 / 1 / 1 / 1 / 1 / 1 / 1 / 0"],
  },
  "rows up to the end of the file": {
    statement: kattis("Each line contains two integers between $0$ and $99$. Input is terminated by end of file."),
    samples: ["10 12 / 71 7 / 1 1"],
    legal: ["0 99"],
    illegal: ["1 2 / 3", "1 100"],
  },
  "a grid whose symbols are listed": {
    statement:
      kattis(tex`The first line contains $R$ and $C$ ($1 \le R, C \le 5$). Then follow $R$ lines with $C$ characters
each. Each character is one of: \begin{itemize} \item \verb|.| for floor, \item {\tt \#} for a wall, \item \texttt{S} for
the start. \end{itemize} There is exactly one start.`),
    samples: ["2 3 / S.# / ...", "1 3 / #S#"],
    legal: ["1 2 / .S"],
    illegal: ["1 2 / ..", "1 2 / SS", "1 2 / Sx"],
  },
  "a promise of no repeats that names no value": {
    statement: kattis(
      `${POINTS}. No two frogs sit at the same position. Several frogs may be equally far from the pond.`,
    ),
    samples: ["3 / 0 0 / 1 0 / 0 5"],
    legal: ["3 / 1 1 / 1 2 / 2 1"],
    illegal: ["3 / 1 1 / 1 1 / 2 1"],
  },
  "a convex polygon": {
    statement: kattis(`${POINTS}, the corners of a convex polygon in clockwise order.`),
    samples: ["3 / 0 0 / 0 4 / 5 0"],
    legal: ["4 / 0 0 / 0 9 / 9 9 / 9 0"],
    illegal: ["3 / 0 0 / 5 0 / 0 4", "4 / 0 0 / 0 9 / 1 1 / 9 0", "5 / 5 9 / 8 0 / 0 6 / 10 6 / 2 0"],
  },
  "a simple polygon that the story tells of": {
    statement: kattis(`${POINTS}, the corners.`, "The lawn is a simple polygon."),
    samples: ["3 / 0 0 / 5 0 / 0 4"],
    legal: ["4 / 0 0 / 9 0 / 1 1 / 0 9"],
    illegal: ["4 / 0 0 / 9 0 / 0 3 / 2 4", "3 / 0 0 / 1 1 / 2 2"],
  },
  "an unread promise about roads leaves their lengths free": {
    statement: kattis(`${EDGES} Every road lies on a cycle.`),
    samples: ["2 2 / 1 2 5 / 2 1 6"],
    legal: ["2 2 / 1 2 99 / 2 1 1"],
    illegal: ["2 1 / 1 2 5"],
    unread: ["on a cycle"],
  },
  "a plain fact about all values is a promise": {
    statement: kattis(tex`The first line contains $n$ ($1 \le n \le 9$). The second line contains $n$ integers $a_i$
($1 \le a_i \le 9$). Every sock has a twin somewhere.`),
    samples: ["2 / 4 4"],
    legal: [],
    illegal: ["2 / 4 5"],
    unread: ["twin"],
  },
};

test.each(Object.entries(CASES))("%s", (_, one) => checkWording(one));

describe("what judges keep to without saying so", () => {
  const doubts = async (statement: string, sample: string, inputs: string[]) => {
    const space = await spaceOf(statement, [sample]);
    return inputs.map((text) => doubtOf({ assessment: space.assess(input(text)), validated: false }) >= 0.5);
  };

  test("roads form a simple graph, unless the statement allows more", async () => {
    const [sample, inputs] = ["3 2 / 1 2 5 / 2 3 6", ["3 2 / 1 3 9 / 3 2 1", "3 2 / 1 2 5 / 1 2 6"]];
    expect(await doubts(kattis(EDGES), sample, inputs)).toEqual([false, true]);
    expect(await doubts(kattis(`${EDGES} There may be several roads between two towns.`), sample, inputs)).toEqual([
      false,
      false,
    ]);
  });

  test("a value whose bound was missed stays within the given ones", async () => {
    const statement = kattis(
      tex`The first line contains $n$ ($1 \le n \le 90$). The second line contains $n$ integers, the suits.`,
    );
    expect(await doubts(statement, "5 / 4 1 2 2 3", ["6 / 1 4 4 2 3 3", "6 / 1 5 4 2 3 3"])).toEqual([false, true]);
  });
});
