import { type Language, languageNamed } from "../../domain/languages/index.js";

/** Whether pasted text is a model's reply, and the language of its last fence that names one. */
export function readPaste(text: string): { isReply: boolean; language?: Language } {
  // A fence that is indented further belongs to a program's docstring.
  const tags = [...text.matchAll(/^ {0,3}(?:`{3,}|~{3,}) ?([\w+#]*)/gm)].map(([, tag]) => tag ?? "");
  return { isReply: tags.length > 0, language: tags.map(languageNamed).findLast(Boolean) };
}
