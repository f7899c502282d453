/** Trees and graphs, given as a list of edges or of parents. */

import { comparison, holds } from "../../../spec/comparisons.js";
import { apply, constant, plus, sameExpression, variable } from "../../../spec/expression.js";
import type { Rule } from "../../../spec/model.js";
import { edgeList } from "./edge-list.js";
import { allOf, limit, type Phrase, type Wording } from "./phrase.js";
import { ofLists } from "./property-rules.js";

const EDGE =
  "(?:edges?|roads?|bridges?|routes?|flights?|links?|connections?|paths?|tunnels?|corridors?|friendships?|pairs?)";

export function graph({ format, earlier, statement }: Phrase, traits: string[]): Rule[] | undefined {
  const edges = edgeList(format, earlier);
  if (!edges) return undefined;
  const { ends, vertices, first, count } = edges;
  const story = statement.sentences.map((sentence) => sentence.text).join(" ");
  const isTree = traits.some((trait) => /tree|star/.test(trait));
  const directed =
    !isTree &&
    (/\b(?:directed|one-way|unidirectional|oriented)\b/i.test(story) ||
      (traits.includes("acyclic") && /\b(?:depend|prerequisite|before)/i.test(story))) &&
    !/\b(?:undirected|bidirectional)/i.test(story);
  if (traits.includes("connected") && directed) return undefined;
  const pairs = apply("*", vertices, plus(vertices, traits.includes("no_loops") ? -1 : 1));
  // These follow from the graph's rule, and let its counts be chosen before its edges.
  const implied = [
    ...ends.flatMap((end) => [
      comparison(variable(end), "≥", constant(first)),
      comparison(variable(end), "≤", plus(vertices, first - 1)),
    ]),
    ...(isTree || traits.includes("connected") ? [comparison(count, isTree ? "=" : "≥", plus(vertices, -1))] : []),
    ...(traits.includes("no_repeats") ? [comparison(apply("*", count, constant(directed ? 1 : 2)), "≤", pairs)] : []),
  ].filter(({ left, right }) => !sameExpression(left, right));
  return [
    ofLists(format, "graph", ends, vertices, first, ...traits, ...(directed ? ["directed"] : [])),
    ...implied.map((one) => holds(one)),
  ];
}

function tree(phrase: Phrase): Rule[] | undefined {
  if (edgeList(phrase.format, phrase.earlier)?.oneShort)
    return graph(phrase, [/star/i.test(phrase.match[0]) ? "star" : "tree"]);
  const parents = [...phrase.format.variables.values()].find(
    (one) => one.loops.at(-1)?.first === 2 && one.loops.at(-1)?.body.length === 1,
  );
  if (!parents) return undefined;
  return allOf([
    limit(phrase, variable(parents.name), "<", variable("i")),
    limit(phrase, variable(parents.name), "≥", constant(1)),
  ]);
}

function noNegativeCycle({ format, earlier }: Phrase): Rule[] | undefined {
  const edges = edgeList(format, earlier);
  return edges?.weight ? [ofLists(format, "no_negative_cycle", [...edges.ends, edges.weight])] : undefined;
}

const NONE = String.raw`\b(?:no|without|neither|(?:not|n't) (?:contain|have))\b`;
const trait = (source: string, ...traits: string[]): Wording => ({
  pattern: new RegExp(source, "gi"),
  read: (phrase) => graph(phrase, traits),
  inAsides: true,
});
const LOOPS = "(?:self[- ]?)?loops";
const REPEATS = `(?:multiple|multi|parallel|duplicate|repeated)[- ]?${EDGE}`;

/** These are looked for in the story as well, which is where a graph is often called simple or a tree. */
export const GRAPH_WORDINGS: Wording[] = [
  { pattern: /\b(?:valid )?(?:tree|star graph)\b/gi, read: tree, inAsides: true },
  trait(
    String.raw`\bsimple\b(?! (?:path|cycle))(?=.*\bgraph)|(?<=\bgraph\b[\w ,]* )simple\b(?! (?:path|cycle))`,
    "no_loops",
    "no_repeats",
  ),
  trait(
    `${NONE} (?:any )?(?:${LOOPS},? (?:and|n?or) (?:no )?${REPEATS}|${REPEATS},? (?:and|n?or) (?:no )?${LOOPS})`,
    "no_loops",
    "no_repeats",
  ),
  trait(String.raw`${NONE} (?:any )?${LOOPS}|\bno ${EDGE}\b[\w ]* itself`, "no_loops"),
  trait(
    String.raw`${NONE} (?:any )?${REPEATS}|(?:at most|no more than) one ${EDGE}\b|\b(?:each|every|any|no) (?:pair|two)\b[\w ]* (?:at most|more than) (?:once|one)\b|\bno two ${EDGE} connect the same|\b${EDGE}(?<!pairs) are (?:distinct|different)`,
    "no_repeats",
  ),
  trait(
    String.raw`(?<!not |strongly |necessarily )\bconnected(?= (?:\w+ ){0,3}graph)|(?<=\b(?:graph|network|map|system)\b[\w ,]*(?:is|be|and|,) )connected\b(?! (?:by|to|with))|\b(?:(?:always )?possible to )?(?:reach\w*|get|travel|go|walk|drive|path|way)\b[\w ]* (?:any|every|each) other\b|\b(?:each|every|any|all)\b.* (?:can be reached|reachable) from|\b(?:(?:always )?possible to )?(?:path|walk|travel|move|go|get) between (?:any|every|each) (?:two|pair)`,
    "connected",
  ),
  {
    pattern: new RegExp(`${NONE} (?:any |a )?negative(?:[- ]weight)? cycles?`, "gi"),
    read: noNegativeCycle,
  },
  trait(
    String.raw`\bacyclic\b|\bDAG\b|${NONE} (?:any |a )?(?:directed )?(?:cycles?|cyclic|circular)`,
    "acyclic",
    "no_loops",
  ),
];
