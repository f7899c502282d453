/** A stretch of a reply that is not the policy's answer in plain text, by the marks that chat templates put round it. */
export interface Section {
  /** `foreign` is a tool's or a user's turn. `call` is a tool call, which may carry code. */
  kind: "reasoning" | "foreign" | "call";
  opens: RegExp;
  closes: RegExp;
  /** Its opening mark is too plain to be believed alone. */
  mustClose?: boolean;
}

const REASONING_TAG = "(?:seed:)?think|thinking|thought|reasoning";
const OPENS_REASONING = [
  `<(?:${REASONING_TAG})>`,
  /\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|START_THINKING\|>|<\|channel>thought/.source,
].join("|");

/** Chat templates often put the opening mark in the prompt, so these end reasoning even where none was seen to start. */
export const CLOSES_REASONING = new RegExp(
  [
    `</(?:${REASONING_TAG})>`,
    /\[\/THINK\]|◁\/think▷|<\|end_of_thought\|>|<\|END_THINKING\|>|<channel\|>/.source,
    /<\|channel\|>final<\|message\|>|assistantfinal/.source,
  ].join("|"),
);

export const SECTIONS: Section[] = [
  // In the middle of a sentence, a tag is only being talked about.
  { kind: "reasoning", opens: new RegExp(`(?<=^[ \\t]{0,8}|>)(?:${OPENS_REASONING})`), closes: CLOSES_REASONING },

  // gpt-oss, with its special tokens and as it is decoded without them.
  {
    kind: "call",
    opens: /(?:<\|channel\|>\w{1,12}|<\|start\|>assistant|assistantcommentary) to=functions\./,
    closes: /<\|call\|>|(?=functions\.\w{1,60} to=assistant)/,
  },
  {
    kind: "foreign",
    opens: /<\|start\|>(?!assistant)|functions\.\w{1,60} to=assistant/,
    closes: /<\|end\|>|(?=assistant(?:analysis|commentary|final))/,
  },
  {
    kind: "reasoning",
    opens: /<\|channel\|>analysis|assistantanalysis|(?<![\s\S])\s{0,8}analysis(?![a-z_(.[,]| ?[=:])/,
    closes: /<\|(?:end|call)\|>|<\|channel\|>final<\|message\|>|assistantfinal|(?=assistantcommentary)/,
  },

  { kind: "call", opens: /<(?:seed:|minimax:)?tool_call>/, closes: /<\/(?:seed:|minimax:)?tool_call>/ },
  { kind: "call", opens: /<function=/, closes: /<\/function>/ },
  { kind: "call", opens: /<[|｜]tool[_▁]call[_▁]begin[|｜]>/, closes: /<[|｜]tool[_▁]call[_▁]end[|｜]>/ },
  { kind: "call", opens: /\[TOOL_CALLS\]/, closes: /<\/s>|(?=\[TOOL_(?:RESULTS|CALLS)\])/ },
  { kind: "call", opens: /<\|python_tag\|>(?=\s*\{)/, closes: /<\|eo[mt]_id\|>/ },

  ...["tool_response", "tool_result", "tool_output", "observation", "interpreter"].map(
    (tag): Section => ({ kind: "foreign", opens: new RegExp(`<${tag}>`), closes: new RegExp(`</${tag}>`) }),
  ),
  { kind: "foreign", opens: /\[TOOL_RESULTS\]/, closes: /\[\/TOOL_RESULTS\]/ },
  { kind: "foreign", opens: /\[INST\]/, closes: /\[\/INST\]/ },
  { kind: "foreign", opens: /<｜tool▁output▁begin｜>/, closes: /<｜tool▁output▁end｜>/ },
  { kind: "foreign", opens: /<｜User｜>|<\|(?:user|observation)\|>/, closes: /<｜Assistant｜>|<\|assistant\|>/ },
  { kind: "foreign", opens: /<\|im_start\|>(?!assistant)/, closes: /<\|im_end\|>/ },
  { kind: "foreign", opens: /<\|start_header_id\|>(?!assistant)/, closes: /<\|eot_id\|>/ },
  { kind: "foreign", opens: /<start_of_turn>(?!model)/, closes: /<end_of_turn>/ },
  // Decoding without special tokens leaves only the names of the roles.
  { kind: "foreign", opens: /(?<=^|```)(?:user|tool|ipython)$/, closes: /(?:assistant|^model)$/, mustClose: true },
];

/** Marks that hold nothing: the head of the policy's own turn, other special tokens, and tags round the answer. */
export const EMPTY_MARKS = [
  /<\|(?:im_start|start|start_header_id)\|>assistant|<start_of_turn>model|<\|channel\|>commentary/,
  /<[|｜][\w▁]{1,30}[|｜]>|<\/s>|<end_of_turn>|<(?:seed:)?eos>/,
  /(?<=^|>)<\/?(?:answer|solution|code)>|<\/(?:answer|solution|code)>$|^\[\/?PYTHON\]$/,
];

const ENDS_IN_REASONING = new RegExp(`(?:${OPENS_REASONING}|<\\|channel\\|>analysis<\\|message\\|>)$`);

/** Whether a prompt, with its chat template applied, leaves the reply inside a reasoning block. */
export function opensReasoning(prompt: string): boolean {
  return ENDS_IN_REASONING.test(prompt.trimEnd().slice(-50));
}
