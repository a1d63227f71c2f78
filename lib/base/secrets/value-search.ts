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
  /** The value that each spelling stands for. Of several, the first. */
  private readonly bySpelling = new Map<string, string>();
  /** The lengths of the spellings, longest first, by their first characters. */
  private readonly lengths = new Map<string, number[]>();
  private readonly values: ReadonlySet<string>;
  private readonly short: string[];

  /** A short value counts only as a whole word. */
  constructor(values: Iterable<string>) {
    this.values = new Set(values);
    this.short = [...this.values].filter(({ length }) => length < SHORTEST_SEARCHED);
    for (const value of this.values) {
      for (const spelling of spellingsOf(value)) this.add(spelling, value);
    }
    for (const lengths of this.lengths.values()) lengths.sort((left, right) => right - left);
  }

  find(text: string): Occurrence[] {
    const found = this.short.flatMap((value) => wholeWords(text, value));
    if (text.length < SHORTEST_SEARCHED) return found;
    const folded = fold(text);
    for (let start = 0; start + SHORTEST_SEARCHED <= text.length; start++) {
      const spelling = this.longestAt(folded, start);
      if (spelling === undefined) continue;
      const end = start + spelling.length;
      // Values that differ only in case each have their own pseudonym.
      const written = text.slice(start, end);
      const value = this.values.has(written) ? written : this.bySpelling.get(spelling)!;
      found.push({ start, end, value });
    }
    return found;
  }

  private add(spelling: string, value: string): void {
    if (spelling.length < SHORTEST_SEARCHED || this.bySpelling.has(spelling)) return;
    this.bySpelling.set(spelling, value);
    const start = spelling.slice(0, SHORTEST_SEARCHED);
    const lengths = this.lengths.get(start) ?? [];
    if (!lengths.includes(spelling.length)) this.lengths.set(start, [...lengths, spelling.length]);
  }

  /** One look-up for each length, however many values start alike. */
  private longestAt(folded: string, start: number): string | undefined {
    for (const length of this.lengths.get(folded.slice(start, start + SHORTEST_SEARCHED)) ?? []) {
      if (start + length > folded.length) continue;
      const spelling = folded.slice(start, start + length);
      if (this.bySpelling.has(spelling) && !isInsideNumber(folded, start, spelling))
        return spelling;
    }
    return undefined;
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
