/** Shorter values turn up by chance, so only their key or their form gives them away. */
export const SHORTEST_SEARCHED = 8;

export interface Occurrence {
  start: number;
  end: number;
  value: string;
}

/** In lower case, with every character still at its index. */
function fold(text: string): string {
  if (!/[\u0130Σς]/.test(text)) return text.toLowerCase();
  return text.replace(/[^\u0130]+/g, (run) => run.toLowerCase()).replaceAll('ς', 'σ');
}

const HTML_ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

function formEncoded(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1);
}

/** As it is, in a form, in a URL, as a slug and in HTML. */
function spellingsOf(value: string): string[] {
  const inUrl = formEncoded(value);
  const spellings = [
    value,
    value.normalize('NFC'),
    value.normalize('NFD'),
    inUrl,
    inUrl.replaceAll('+', '%20'),
    value.replace(/[^\w.!~*'()-]+/gu, (run) => formEncoded(run).replaceAll('+', '%20')),
    value.replaceAll(' ', '-'),
    value.replace(/[&<>"']/g, (character) => HTML_ESCAPES[character]!),
  ];
  const isMac = /^([\da-f]{2}[:-]){5}[\da-f]{2}$/i.test(value);
  return [...new Set([...spellings, ...(isMac ? [value.replace(/[:-]/g, '')] : [])].map(fold))];
}

/** Finds any of many values inside a text, in any letter case, in one pass. */
export class ValueSearch {
  /** By their first characters, longest first. */
  private readonly long = new Map<string, { spelling: string; value: string }[]>();
  private readonly short: string[] = [];

  /** A short value counts only as a whole word. */
  constructor(values: Iterable<string>) {
    for (const value of values) {
      if (value.length < SHORTEST_SEARCHED) this.short.push(value);
      for (const spelling of spellingsOf(value).filter(
        ({ length }) => length >= SHORTEST_SEARCHED,
      )) {
        const start = spelling.slice(0, SHORTEST_SEARCHED);
        if (!this.long.has(start)) this.long.set(start, []);
        this.long.get(start)!.push({ spelling, value });
      }
    }
    for (const candidates of this.long.values())
      candidates.sort((left, right) => right.spelling.length - left.spelling.length);
  }

  find(text: string): Occurrence[] {
    const found = this.short.flatMap((value) => wholeWords(text, value));
    if (text.length < SHORTEST_SEARCHED) return found;
    const folded = fold(text);
    for (let start = 0; start + SHORTEST_SEARCHED <= text.length; start++) {
      const matches = this.long
        .get(folded.slice(start, start + SHORTEST_SEARCHED))
        ?.filter(
          ({ spelling }) =>
            folded.startsWith(spelling, start) && !isInsideNumber(folded, start, spelling),
        );
      if (!matches?.[0]) continue;
      // Values that differ only in case each have their own pseudonym.
      const { length } = matches[0].spelling;
      const { value } =
        matches.find((one) => one.value.length === length && text.startsWith(one.value, start)) ??
        matches[0];
      found.push({ start, end: start + length, value });
    }
    return found;
  }
}

/** 10.0.0.1 is not in 10.0.0.15, nor is the id 17672256 in the time 1767225600. */
function isInsideNumber(text: string, start: number, spelling: string): boolean {
  if (!/^(\d{1,11}|[\d.]+\.\d+)$/.test(spelling)) return false;
  return /\d/.test((text[start - 1] ?? '') + (text[start + spelling.length] ?? ''));
}

function wholeWords(text: string, value: string): Occurrence[] {
  const found: Occurrence[] = [];
  for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + 1)) {
    const end = start + value.length;
    if (!/[\p{L}\d]/u.test((text[start - 1] ?? '') + (text[end] ?? '')))
      found.push({ start, end, value });
  }
  return found;
}
