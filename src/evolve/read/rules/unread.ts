/** Decides, from what is left of a sentence once all that was understood is blanked out, whether it was read. */
import type { Unread } from "../../../domain/spec.js";
import { isColumn, propertiesOf, type Rule } from "../../../spec/model.js";
import { safeName } from "../../../spec/show-rule.js";
import type { InferredFormat } from "../format/infer-format.js";
import { withoutBrackets } from "../format/mentions.js";
import { NAME } from "../statement/math.js";
import { edgeList } from "./edge-list.js";
import { statesFact, withoutExplanations } from "./explanations.js";
import { DERIVED } from "./hedges.js";
import { blank, type Progress } from "./progress.js";
import { isName, variablesNamed } from "./resolve-names.js";

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

/** Words that restrict nothing: grammar, and the names of types. */
const FILLER = wordSet(`a an the of in on at for to from with by as and or that this these those its their them they it
  is are be been being will would has have also all each every any both given input inputs you may can assume we note
  further furthermore moreover additionally finally safely
  guaranteed ensured assured generated such so there where which holds hold always inclusive inclusively respectively
  value values number numbers integer integers element elements item items entry entries data test tests case cases
  array arrays list lists string strings sequence sequences matrix grid graph tuple tuples pair pairs line lines
  consist consists consisting contain contains containing represent represents representing form forms
  already written order non strictly pairwise mutually other another constraints i j i-th j-th th s e length lengths long
  0-indexed 1-indexed 2d x does do total over characters character letters letter digits digit nodes edges vertices itself linked root head binary`);
/** What else a sentence may hold once it has given an alphabet. */
const ALPHABET_WORDS =
  wordSet(`only just solely either lowercase uppercase lower upper lower-case upper-case small capital
  english latin alphabet alphabetic alphanumeric binary space spaces whitespace symbol symbols composed made up following
  one parentheses brackets round opening closing range between through zeros zeroes ones dots commas question mark marks`);
/** The same for a sentence that has given a trait of a graph. */
const GRAPH_WORDS = wordSet("between two directed undirected node vertex edge cities roads structure");

/** Words that restrict wherever they stand, so that a sentence which keeps one is a promise that was not understood. */
const RESTRICTION = new RegExp(
  [
    String.raw`[≤<≥>≠∈]|\[image\]`,
    String.raw`\b(?:at (?:least|most)|exactly|(?:more|less|greater|smaller|longer) than|exceeds?|equal|same)\b`,
    String.raw`\b(?:distinct|different|unique|sorted|(?:in|de)creasing|no two|permutation|connected|disjoint)\b`,
    String.raw`\b(?:always|never|must|cannot|there (?:is|are) no|exists?|such that|satisf\w+|except|possible to)\b`,
    String.raw`\b(?:valid|correct|divisible|multiples? of|powers? of|palindrome|balanced|regular|convex|(?:complete|perfect|full) (?:binary )?tree|non-\w+ing)\b`,
    String.raw`(?:\bnot|n't) (?:contain|have|intersect|overlap|appear|occur|start|begin|end|coincide|lie)\b`,
  ].join("|"),
  "i",
);
/** In a contest's Input section, these tell how the rows of a list bear on one another. */
const INTERPLAY =
  /\b(?:bipartite|planar|cactus|forest|cycles?|reach\w*|intersects?|overlaps?|touch(?:es)?|inside|cross(?:es)?|contradict\w*|solvable|sums?|in total|previously|earlier|already)\b/i;
/** These shapes are a promise even where they only explain a value, or stand in the story. */
const SHAPE = /\b(?:polygon|convex|(?:counter-? ?|anti-? ?)?clockwise order|col+inear|no three)\b/i;
const LINKED = /\b(?:consistent|transitive)\b|\bthen \w and \w are also\b/i;
/** A promise with one of the first words and none of the second leaves the weights of a graph free. */
const [OF_EDGES, OF_WEIGHTS] = [
  /\b(?:reach\w*|connected|cycles?|path|route|bipartite|planar|cactus|forest|degree|(?:get|travel|go) from)\b/i,
  /\b(?:short|long|cheap|fast|length|weight|cost|time|distance|total|sum|negative|unique|answer|optimal|within|capacit)/i,
];
/** Without one of these, a sentence can only say what a value means. */
const LIMITING = /\b(?:no|not|none|only|all|every|either|once|twice|ordered|order|zero|\d+)\b|n't|["'].["']/i;
/** A clause or an adjective that narrows what a parameter is. */
const QUALIFIER =
  /\b(?:that|which|whose) (?:is|are|has|have|was|were|contains?)\b|\bwhere (?:each|every|all)\b|\b(?!given|linked|unsorted|nested|mixed|supplied|indexed)[a-z]+ed (?:array|list|string|matrix|grid|sequence|number)/i;
const ASIDE =
  /(?: — |, where (?!each|every|all)|,? where (?:each )?\w+_\S+ (?:is the|= \S+ if)\b|\b(?:denot(?:es|ing)|represent(?:s|ing)|mean(?:s|ing)|describing|indicat(?:es|ing))\b|(?<=\bwhere \S+ )is the\b).*?(?=\b(?:second|third|next) line\b|\band (?:an? |the )?(?:\w+ ){0,2}integer|\b(?:where|and) ["']?\w["']? is\b|$)/g;
/** A promise with one of these may tie a value to others that it does not name. */
const REACHES_FURTHER = /\b(?:if|when|answer|solution|output|result|reach\w*|possible|exists?|can|able|other)\b/i;

/** Blanks what only says what a variable means, up to the next thing that the sentence brings in. */
export function withoutAsides({ sentence, rest, binding }: Progress): string {
  if (binding) return rest;
  const asides = [...withoutBrackets(sentence.text).matchAll(ASIDE)].filter(
    ([aside]) => !/^, where ["']?\w["']? is\b/.test(aside),
  );
  return asides.reduce((text, aside) => blank(text, aside.index, aside.index + aside[0].length), rest);
}

/** A subject with one of these is worked out from the values, so what is said of it is not said of them. */
const WORKED_OUT =
  /\b(?:absolute|prefix|suffix|running|sums|products|differences|distances|remainders?|frequenc(?:y|ies)|(?<!at )(?:most|least)|largest|smallest|longest|shortest|(?:max|min)(?:imum)?|mode|median|xor|together|combined)\b/i;
/** The parts of a value. Any other noun before "of nums" is something that is worked out from it. */
const PARTS = wordSet("row rows column columns cell cells word words node point points coordinates ids names keys");
const BY_LENGTH = /\b(?:lengths|sizes) of\b.* (?:distinct|different|unique|sorted)|\bby (?:\w+ )?(?:length|size)\b/i;

/** Whether a call's sentence speaks of something other than the values that its rules are about. */
function isAboutDerived(format: InferredFormat, subject: string, text: string): boolean {
  const [, noun = "", owner = ""] = /(\w+) of (?:the )?(\w+)/.exec(text.slice(0, subject.length)) ?? [];
  const foreign = isName(format, owner) && !isName(format, noun) && subject.includes(noun);
  return WORKED_OUT.test(subject) || (foreign && !FILLER.has(noun.toLowerCase()) && !PARTS.has(noun.toLowerCase()));
}

/** The words that nothing accounts for. The subject may be any noun: to read it as all values is the safe side. */
function strayWords(format: InferredFormat, { rest, rules, sentence, hinted }: Progress): string[] {
  const lettered = rules.some((rule) => rule.kind === "property" && /alphabet|one_of/.test(rule.property));
  const graphed = rules.some((rule) => rule.kind === "property" && rule.property === "graph");
  const verb =
    rules.length || hinted
      ? sentence.text.search(/(?<!\b[Ii]t|\bthere) (?:is|are|consists?|contains?|ha(?:s|ve)|do(?:es)?)\b/)
      : -1;
  const subject = rest.slice(0, Math.max(0, verb));
  const counts = /\b(?:no|not|some|one|first|last|sum|difference|product|number of|distance)\b/i.test(subject);
  const derived = counts || (!format.stdin && isAboutDerived(format, subject, sentence.text));
  const text = rest.slice(derived ? 0 : subject.length).replace(lettered ? /(["'])\S?.?\1|\b\w(?:-\w)?\b/g : /^$/, " ");
  return (text.replace(/len\(|\b0-indexed|_\{?[ijk, ]+\}?(?!\w)/g, " ").match(/[\w-]*\w/g) ?? []).filter(
    (word) =>
      !FILLER.has(word.toLowerCase()) &&
      !(lettered && ALPHABET_WORDS.has(word.toLowerCase())) &&
      !(graphed && GRAPH_WORDS.has(word.toLowerCase())) &&
      !isName(format, word),
  );
}

/** In a clause that gave a rule, the words before it only name what it is about: "the road network is connected". */
function eachClauseRead(format: InferredFormat, progress: Progress, open: string): boolean {
  const { text } = progress.sentence;
  return [...text.matchAll(/.+?(?:[,;]| and | but |$)/g)].every(({ index, 0: clause }) => {
    const left = open.slice(index, index + clause.length);
    const strayIn = (rest: string): number => strayWords(format, { ...progress, rest, rules: [] }).length;
    const read =
      left !== clause && progress.rules.length > 0 && !DERIVED.test(left) && !/\b(?:no|not|or|such)\b/.test(left);
    // One word after what was read may be a unit.
    return read ? strayIn(left.replace(/^.* {3}/, "")) < 2 : !strayIn(left);
  });
}

/** What must stay as given. That is everything, unless the sentence says what one list or text is like in itself. */
function keptBy(format: InferredFormat, text: string, rules: readonly Rule[]): string[] {
  const edges = format.stdin ? edgeList(format, rules) : undefined;
  const ofEdges = (OF_EDGES.test(text) || LINKED.test(text)) && !OF_WEIGHTS.test(text);
  const free = edges?.numbered && ofEdges ? edges.weight : undefined;
  const all = [...format.variables.values()].filter(({ hidden, name }) => !hidden && name !== free);
  const subject = new RegExp(
    String.raw`^(?:It is guaranteed that )?(?:[Tt]he )?(?:string |array )?(${NAME}) (?:is|represents|contains|consists|has)\b`,
  ).exec(text)?.[1];
  const named = (text.match(new RegExp(NAME, "g")) ?? [])
    .filter((word) => word !== "a")
    .flatMap((word) => variablesNamed(format, word));
  const whole = all.filter(
    (one) => subject && variablesNamed(format, subject).includes(one.name) && (isColumn(one) || one.kind === "text"),
  );
  const alone = whole.length > 0 && !REACHES_FURTHER.test(text);
  const kept = all.filter(({ name }) => !alone || named.includes(name)).map(({ name }) => name);
  if (format.stdin) return kept.map(safeName);
  // A call keeps whole arguments.
  const parameters = [...(format.aliases ?? [])].flatMap(([spelling, names]) =>
    names.some((name) => kept.includes(name)) ? (format.aliases?.get(`len ${spelling}`) ?? []) : [],
  );
  return [...new Set(parameters)];
}

/**
 * Nothing where the sentence was read. A promise keeps values as they are given. A sentence that only may restrict
 * keeps none, and instead has new inputs keep all that the given ones share.
 */
export function unreadOf(format: InferredFormat, progress: Progress, read: readonly Rule[]): Unread | undefined {
  const { sentence, binding, failed, rules } = progress;
  const plain = withoutAsides(progress);
  const open = format.stdin ? withoutExplanations({ ...progress, rest: plain }) : plain;
  const stray = strayWords(format, { ...progress, rest: open });
  if (
    failed ||
    (!format.stdin && BY_LENGTH.test(sentence.text)) ||
    (format.stdin && (INTERPLAY.test(open) || SHAPE.test(progress.rest))) ||
    RESTRICTION.test(binding ? open.replace(/\balways\b|\bsuch that\b|\bmust\b/gi, "") : open) ||
    (binding && stray.length && !(format.stdin && eachClauseRead(format, progress, open)))
  )
    return { quote: sentence.text, keeps: keptBy(format, sentence.text, read) };
  if (binding || !stray.length) return undefined;
  const declares =
    format.declarations.some((one) => one.sentence === sentence) || /\bline|\bfollow|\bcases?\b/i.test(open);
  if (format.stdin && !declares && !rules.length && statesFact(open))
    return { quote: sentence.text, keeps: keptBy(format, sentence.text, read) };
  const narrows = format.stdin ? !declares && !rules.length && LIMITING.test(open) : QUALIFIER.test(open);
  return narrows ? { quote: sentence.text, keeps: [] } : undefined;
}

/** The sentences of a story that say what the rows of a table are like together. */
export function unreadInStory(format: InferredFormat, story: Progress[], read: readonly Rule[]): Unread[] {
  const table = edgeList(format, read);
  const shaped = propertiesOf(read, "polygon").length > 0;
  const cue = table?.numbered ? LINKED : SHAPE;
  return story
    .filter(
      ({ sentence: { text }, rest }) =>
        table && !shaped && cue.test(rest) && !/\b(?:whether|determine|find|compute)\b|\?/i.test(text),
    )
    .map(({ sentence: { text } }) => ({ quote: text, keeps: keptBy(format, text, read) }));
}
