/** Trees and graphs, given as a list of edges or of parents. */
import { apply, constant, type Expression, plus, showExpression, variable } from "../expression.js";
import type { InferredFormat } from "../format/infer-format.js";
import { type GraphTraits, namesIn, type Rule, type RuleOf } from "../model.js";
import { allOf, isColumn, isNumber, limit, type Phrase, type Wording } from "./phrase.js";
import { plainComparisons } from "./ranges.js";

const EDGE =
  "(?:edges?|roads?|bridges?|routes?|flights?|links?|connections?|paths?|tunnels?|corridors?|friendships?|pairs?)";

/** The variable that a name stays under, through other columns if need be: the `n` of `u < v ≤ n`. */
function ceilingOf(format: InferredFormat, rules: readonly Rule[], name: string, hops = 2): string | undefined {
  for (const { left, relation, right } of plainComparisons(rules)) {
    if (left.kind !== "variable" || left.name !== name || !/[<≤]/.test(relation)) continue;
    const above = right.kind === "apply" && right.operator === "-" ? right.operands[0] : right;
    const found = above?.kind === "variable" ? format.variables.get(above.name) : undefined;
    const ceiling =
      found && (!isColumn(found) ? found.name : hops ? ceilingOf(format, rules, found.name, hops - 1) : undefined);
    if (ceiling) return ceiling;
  }
  return undefined;
}

type EdgeList = RuleOf<"graph"> & { count: Expression; others: string[] };

/** The first two columns side by side that count up to the same variable, or else the first two of any table. */
function edgeList({ format, earlier }: Phrase): EdgeList | undefined {
  const numbers = [...format.variables.values()].filter(isNumber);
  const sideBySide = numbers.flatMap((from, index) => {
    const to = numbers[index + 1];
    return to && isColumn(from) && from.loops.at(-1) === to.loops.at(-1) ? [{ from, to }] : [];
  });
  const shared = sideBySide.find(
    ({ from, to }) =>
      ceilingOf(format, earlier, from.name) &&
      ceilingOf(format, earlier, from.name) === ceilingOf(format, earlier, to.name),
  );
  const { from, to } = shared ?? sideBySide[0] ?? {};
  const rows = from?.loops.at(-1);
  if (!from || !to || !rows) return undefined;
  const vertices =
    ceilingOf(format, earlier, from.name) ?? numbers.find((one) => one.loops.length === from.loops.length - 1)?.name;
  if (!vertices) return undefined;
  const first = [...from.seen, ...to.seen].includes(0n) ? 0 : 1;
  const others = namesIn(rows.body).filter((name) => name !== from.name && name !== to.name);
  return {
    kind: "graph",
    from: from.name,
    to: to.name,
    vertices: variable(vertices),
    first,
    count: rows.count,
    others,
  };
}

function graph(phrase: Phrase, traits: GraphTraits, weighted = false): Rule[] | undefined {
  const found = edgeList(phrase);
  if (!found) return undefined;
  const { count, others, ...edges } = found;
  const story = phrase.statement.sentences.map((sentence) => sentence.text).join(" ");
  const directed =
    traits.directed ??
    (/\b(?:directed|one-way|unidirectional|oriented)\b/i.test(story) && !/\b(?:undirected|bidirectional)/i.test(story));
  const implied = [edges.from, edges.to].flatMap((name) => [
    limit(phrase, variable(name), "≥", constant(edges.first)),
    limit(phrase, variable(name), "≤", plus(edges.vertices, edges.first - 1)),
  ]);
  const pairs = apply("*", edges.vertices, plus(edges.vertices, traits.noLoops ? -1 : 1));
  if (traits.connected && directed) return undefined;
  if (traits.connected) implied.push(limit(phrase, count, "≥", plus(edges.vertices, -1)));
  if (traits.noRepeats) implied.push(limit(phrase, count, "≤", directed ? pairs : apply("/", pairs, constant(2))));
  if (weighted && !others[0]) return undefined;
  return allOf([[{ ...edges, directed, ...traits, ...(weighted && { weight: others[0] }) }], ...implied]);
}

function tree(phrase: Phrase): Rule[] | undefined {
  const edges = edgeList(phrase);
  const oneShort = edges && showExpression(edges.count) === showExpression(plus(edges.vertices, -1));
  if (oneShort) return graph(phrase, { directed: false, noLoops: true, noRepeats: true, connected: true });
  const parents = [...phrase.format.variables.values()].find(
    (one) => one.loops.at(-1)?.first === 2 && one.loops.at(-1)?.body.length === 1,
  );
  if (!parents) return undefined;
  return allOf([
    limit(phrase, variable(parents.name), "<", variable("i")),
    limit(phrase, variable(parents.name), "≥", constant(1)),
  ]);
}

const NONE = String.raw`\b(?:no|without|neither|(?:not|n't) (?:contain|have))\b`;
const trait = (source: string, traits: GraphTraits): Wording => ({
  pattern: new RegExp(source, "gi"),
  read: (phrase) => graph(phrase, traits),
  inAsides: true,
});
const LOOPS = "(?:self[- ]?)?loops";
const REPEATS = `(?:multiple|multi|parallel|duplicate|repeated)[- ]?${EDGE}`;

/** These are looked for in the story as well, which is where a graph is often called simple or a tree. */
export const GRAPH_WORDINGS: Wording[] = [
  { pattern: /\btree\b/gi, read: tree, inAsides: true },
  trait(String.raw`\bsimple\b(?! (?:path|cycle))(?=.*\bgraph)|(?<=\bgraph\b[\w ,]* )simple\b(?! (?:path|cycle))`, {
    noLoops: true,
    noRepeats: true,
  }),
  trait(`${NONE} (?:any )?(?:${LOOPS},? (?:and|n?or) (?:no )?${REPEATS}|${REPEATS},? (?:and|n?or) (?:no )?${LOOPS})`, {
    noLoops: true,
    noRepeats: true,
  }),
  trait(String.raw`${NONE} (?:any )?${LOOPS}|\bno ${EDGE}\b[\w ]* itself`, { noLoops: true }),
  trait(
    String.raw`${NONE} (?:any )?${REPEATS}|(?:at most|no more than) one ${EDGE}\b|\b(?:each|every|any|no) (?:pair|two)\b[\w ]* (?:at most|more than) (?:once|one)\b|\bno two ${EDGE} connect the same|\b${EDGE}(?<!pairs) are (?:distinct|different)`,
    { noRepeats: true },
  ),
  trait(
    String.raw`(?<!not |strongly |necessarily )\bconnected(?= (?:\w+ ){0,3}graph)|(?<=\bgraph\b[\w ,]*(?:is|and|,) )connected\b(?! (?:by|to|with))|\b(?:reach\w*|get|travel|go|path|way)\b[\w ]* (?:any|every|each) other\b|\b(?:each|every|any|all)\b.* (?:can be reached|reachable) from|\bpath between (?:any|every|each) (?:two|pair)`,
    { connected: true },
  ),
  {
    pattern: new RegExp(`${NONE} (?:any |a )?negative(?:[- ]weight)? cycles?`, "gi"),
    read: (phrase) => graph(phrase, {}, true),
  },
  trait(String.raw`\bacyclic\b|\bDAG\b|${NONE} (?:any |a )?(?:directed )?cycles?`, { acyclic: true, noLoops: true }),
  // An order that agrees with every given pair exists just when the pairs make no cycle.
  trait(String.raw`^.*\b(?:consistent with|no contradictions?|not contradict)\b.*`, {
    acyclic: true,
    noLoops: true,
    directed: true,
  }),
];
