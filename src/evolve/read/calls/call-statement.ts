/** Finds the sentences of a function's statement or docstring that say what its parameters are. */
import { escapeRegExp } from "../../../spec/wire/read-stdin.js";
import { PROMISE, readStatement, type Sentence, type Statement } from "../statement/sections.js";
import { aboutParameters } from "./object-sentences.js";
import type { Parameter } from "./signature.js";

const DIGIT_NAMES = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];
const GIVEN =
  /\b(?:(?:are|'re|is) (?:also )?given|(?<=(?:[Ff]unction|that|which|_\w+|^\w+) )(?<!^It )(?:takes?(?: in)?|accepts?|receives?)|Input (?:to this function )?is)\b|^(?:Given|From an?|Take an?|You (?:get|have an?))\b/;
/** Where a sentence turns from what is given to what is asked. */
const TASK =
  /(?:^|[,;.] ?| and | to )(?:it |then |please )?(?:you (?:have|need|are (?:asked|required)|must|should|will|can|want)|your (?:task|goal|job)|(?:return|find|determine|count|compute|calculate|check|write|implement|create|output|sort|remove|convert|apply|obtain|generate|select|insert|replace|perform|reverse|design|rearrange|partition|split|add|filter|print)s?\b)|, an? (?:[\w-]+ ){1,2}is\b|, (?!and |or |where |which |each |with |both |such |all |of |in |an? |the |two |\w+(?:ing|ed) )[a-z]{3,} (?:the|all|an?|it|its|them|each|every)\b/i;
/** Words of a rule of the game, a definition or a question, which say nothing of what is given. */
const NOT_GIVEN =
  /\b(?:if|when|whether|you|we|your|return\w*|should|must|need|can|may|operations?|called|considered|defined|said|examples?|answer|result\w*|output|function|then|after|until)\b/i;
/** A question may say in passing that what it is given is sorted. */
const ORDERED =
  /(?<=\b(?:in|from|of|merges?) )(?:an?|the given|two|three) (?:given )?sorted (?:array|list|tuple|input)s?\b/g;
const ABOUT_VALUES =
  /^(?:Note: )?(?:Each|Every|All(?: the)?|No two|The(?: given| input)?|Both|This) (?:\w+ )?(?:arrays?|lists?|strings?|grid|matrix|graph|elements?|integers?|numbers?|values?|rows?|intervals?|input|texts?|words?|sizes?|arguments?|parameters?)\b(?! of an? )/;
/** Before the question, these state a fact about what is given, whatever their subject. */
const FACT = /\b(?:there (?:is|are) (?:exactly|no)|(?:does|do)(?: not|n't) (?:have|contain)|has no|have no|no two)\b/i;
/** Kinds of value that few values belong to. To be given one is a promise, in however few words. */
const KIND =
  /\b(?:perfect (?:square|cube|number)|(?:composite|fibonacci|triangular|square-free) (?:number|integer)|(?:min|max|binary)[- ]heap|(?:zigzag|wiggle|alternating|unimodal) (?:array|list|sequence)|tree,? (?:in which|where|whose) (?:every|each|all|no)\b(?! \w+ (?:has|contains|holds) an? ))/i;
/** The same for what one parameter is of another. */
const RELATION = "sub(?:sequence|string|array|tree)|prefix|suffix|rotation|divisor|factor";

/** A name in letters alone, as formulas are read: `nums1` gives `numsOne`, and `max_len` gives `maxLen`. */
export const lettered = (name: string): string =>
  name
    .replace(/_+(.?)/g, (_, next) => next.toUpperCase())
    .replace(/\d/g, (digit) => DIGIT_NAMES[Number(digit)] as string);

function respelled(text: string, spellings: [from: string, to: string][]): string {
  return spellings.reduce(
    (current, [from, to]) =>
      from === to ? current : current.replace(new RegExp(`\\b${escapeRegExp(from)}(?![A-Za-z\\d])`, "g"), to),
    text,
  );
}

/** The prose of a statement: the entry point's docstring or comment, if it is code, and no worked calls. */
function proseOf(text: string, entryPoint: string): string {
  const bare = text.replace(/```[\s\S]*?```/g, "");
  const name = escapeRegExp(entryPoint);
  const documented =
    new RegExp(String.raw`def ${name}\([\s\S]*?("""|''')([\s\S]*?)\1`).exec(bare)?.[2] ??
    /^\s*\/\*+([\s\S]*?)\*\//.exec(bare)?.[1];
  const worked = new RegExp(
    String.raw`^\s*(?:(?:assert |import |from \S+ import |def |class )|[-*]? ?${name}\().*$|^\s*>>>.*(?:\n(?!\s*>>>).*)?`,
    "gm",
  );
  const prose = (documented ?? bare).replace(worked, "");
  // A docstring breaks its lines in the middle of sentences.
  return documented ? prose.replace(/(?<=[\w,])(?<![<=>].*) *\n *(?=[a-z(])(?!.*[<=>])/g, " ") : prose;
}

/** The part of a sentence that says what is given, if any. */
function givenPart(text: string, names: RegExp): string | undefined {
  const given = GIVEN.exec(text);
  const end = text.slice(given?.index).search(TASK);
  if (given && end !== 0) return text.slice(given.index, end < 0 ? undefined : given.index + end);
  const plain = !NOT_GIVEN.test(text) && !TASK.test(text);
  return plain && (ABOUT_VALUES.test(text) || FACT.test(text) || names.test(text)) ? text : undefined;
}

export function callStatement(text: string, entryPoint: string, signature: Parameter[]): Statement {
  const parameters = signature.map(({ name }) => name);
  const inner = signature.flatMap(({ methods = {} }) => Object.values(methods).flat()).map(({ name }) => name);
  const prose = proseOf(text, entryPoint).replace(/^.+$/gm, (line) => aboutParameters(line, signature));
  const spelled = respelled(
    prose,
    [...parameters, ...inner].map((name) => [name, lettered(name)]),
  )
    // A note of a function's statement is no example, and `a_i+1` there has lost its braces.
    .replace(/^(\s*)notes?:\s*/gim, "$1")
    .replace(/_([ijk])([+-]1)\b/g, "_{$1$2}")
    .replace(/^\s*:param /gm, "Given ")
    .replace(/(?<=[.!?]) +(?=(?:Constraints?|Restrictions|Limits):)/g, "\n")
    .replace(/`([^`\n]{2,})`|`([A-Za-z])`/g, "$1$2");
  const { lines, sentences } = readStatement(spelled, false);
  const name = `(?:${
    parameters
      .map(lettered)
      .filter((one) => one !== "a")
      .join("|") || "\0"
  })(?:_\\S+)?`;
  const names = new RegExp(
    String.raw`^(?:The (?:\w+ )?)?${name} (?:is|are|has|contains|consists)\b|^There (?:is|are)\b.* in (?:the )?${name}\b`,
  );
  const made = new RegExp(
    String.raw`^(?:The )?(?:\w+ )?${name} (?:is|was) (?:generated|obtained|formed|made|built|the result)\b`,
  );
  const related = new RegExp(String.raw`\b(?:${RELATION})(?: ${name})? of (?:the )?(?:\w+ )?${name}\b`);
  const value = String.raw`(?:${name}|len\(${name}\))`;
  const range = new RegExp(
    String.raw`(?<![\w^])-?\d[\d^*]* [≤<] ${value}(?:(?:,| [≤<]) ${value})* [≤<] -?\d[\d^]*(?: ?\* ?\d[\d^]*| - 1)?`,
    "g",
  );
  /** A range of a parameter binds wherever it stands, unless it is a case that the function must tell apart. */
  function withRanges(sentence: Sentence): Sentence[] {
    const ranges = /\b(?:if|when|whether|otherwise|else|for)\b/i.test(sentence.text)
      ? []
      : (sentence.text.match(range) ?? []);
    const described = (sentence.text.match(ORDERED) ?? []).map((text): Sentence => ({ text, section: "input" }));
    return [sentence, ...described, ...ranges.map((text): Sentence => ({ text, section: "constraints" }))];
  }
  let asked = false;
  const sorted = sentences.flatMap((sentence): Sentence[] => {
    if (sentence.section !== "legend" || PROMISE.test(sentence.text)) return [sentence];
    // A line that is a range and no more is a constraint, with or without a heading.
    if (/^-?[\d(][^a-z]*[≤<] [^≤<]+ [≤<] \S+(?: [-+*] \S+)*$/.test(sentence.text))
      return [{ ...sentence, section: "constraints" }];
    if (made.test(sentence.text)) return [{ ...sentence, section: "constraints" }];
    // After the question, a sentence that names no parameter is about the answer.
    const part =
      asked && !GIVEN.test(sentence.text) && !/\b(?:given|input|there are no)\b/.test(sentence.text)
        ? undefined
        : givenPart(sentence.text, names);
    asked ||= TASK.test(sentence.text) || /:$/.test(sentence.text);
    if (part === undefined) return withRanges(sentence);
    const rest = sentence.text.replace(part, "");
    const section = KIND.test(part) || related.test(part) ? "constraints" : "input";
    return [{ text: part, section }, ...(/\w/.test(rest) ? withRanges({ ...sentence, text: rest }) : [])];
  });
  return { lines, sentences: sorted };
}
