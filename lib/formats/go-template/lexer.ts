export type TokenKind =
  | 'text'
  | 'open'
  | 'close'
  | 'word'
  | 'field'
  | 'variable'
  | 'dot'
  | 'string'
  | 'character'
  | 'number'
  | 'symbol'
  | 'eof';

export interface Token {
  kind: TokenKind;
  text: string;
  offset: number;
  /** `.a .b` is two arguments and `.a.b` is one, so the parser needs to know. */
  afterSpace: boolean;
}

export type Fail = (reason: string, offset: number) => never;

const PATTERNS: [TokenKind, RegExp][] = [
  ['string', /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`/y],
  ['character', /'[^'\\\n]*(?:\\.[^'\\\n]*)*'/y],
  ['number', /[+-]?\.?\d(?:[eEpP][+-]|[\w.])*/y],
  ['field', /\.[\p{L}_][\p{L}\p{Nd}_]*/uy],
  ['dot', /\./y],
  ['variable', /\$[\p{L}\p{Nd}_]*/uy],
  ['word', /[\p{L}_][\p{L}\p{Nd}_]*/uy],
  ['symbol', /:=|[=|(),]/y],
];
const SPACES = ' \t\r\n';
const OPENER = /\{\{(?:-[ \t\r\n])?/y;
const CLOSER = /(?:[ \t\r\n]-)?\}\}/y;
const TRIMMING_LENGTH = 4;

export function tokenize(source: string, fail: Fail): Token[] {
  const tokens: Token[] = [];
  let offset = 0;

  function matchHere(pattern: RegExp): string | undefined {
    pattern.lastIndex = offset;
    return pattern.exec(source)?.[0];
  }

  function push(kind: TokenKind, text: string, afterSpace = false): void {
    tokens.push({ kind, text, offset, afterSpace });
    offset += text.length;
  }

  function readText(): void {
    const start = source.indexOf('{{', offset);
    const next = start === -1 ? source.length : start;
    let end = next;
    if (source[next + 2] === '-' && SPACES.includes(source[next + 3] ?? '-')) {
      while (end > offset && SPACES.includes(source[end - 1]!)) end--;
    }
    if (end > offset) push('text', source.slice(offset, end));
    offset = next;
  }

  function readComment(start: number): string {
    const end = source.indexOf('*/', offset + 2);
    if (end === -1) fail('unclosed comment', start);
    offset = end + 2;
    const closer = matchHere(CLOSER) ?? fail('a comment must end right before }}', offset);
    offset += closer.length;
    return closer;
  }

  function readAction(start: number): string {
    let afterSpace = false;
    for (;;) {
      const closer = matchHere(CLOSER);
      if (closer !== undefined) {
        push('close', closer);
        return closer;
      }
      if (offset >= source.length) fail('unclosed action: }} is missing', start);
      const isSpace = SPACES.includes(source[offset]!);
      if (isSpace) offset++;
      else readToken(afterSpace);
      afterSpace = isSpace;
    }
  }

  function readToken(afterSpace: boolean): void {
    for (const [kind, pattern] of PATTERNS) {
      const text = matchHere(pattern);
      if (text !== undefined) return push(kind, text, afterSpace);
    }
    const character = source[offset]!;
    if ('"`\''.includes(character)) fail('unterminated quoted text', offset);
    fail(`unexpected ${JSON.stringify(character)} in action`, offset);
  }

  for (readText(); offset < source.length; readText()) {
    const start = offset;
    push('open', matchHere(OPENER)!);
    const isComment = source.startsWith('/*', offset);
    if (isComment) tokens.pop();
    const closer = isComment ? readComment(start) : readAction(start);
    if (closer.length === TRIMMING_LENGTH) {
      while (offset < source.length && SPACES.includes(source[offset]!)) offset++;
    }
  }
  push('eof', '');
  return tokens;
}
