/** Control characters, and those that reorder the text around them. */
const UNSEEN = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

function picture(character: string): string {
  const code = character.charCodeAt(0);
  return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
}

/** A name with each character that would not show, or would disguise it, as a symbol. */
export function visible(name: string): string {
  return name.replace(UNSEEN, picture);
}

/** The same for text with lines and tabs. */
export function visibleLines(text: string): string {
  return text.replace(UNSEEN, (character) => ("\n\t".includes(character) ? character : picture(character)));
}
