import { float, fromBytes, int, strayByteOf, toBytes } from './values';

const SIMPLE_ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
};
const ESCAPE_OR_TEXT = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|.)|[^\\]+/gs;

/** The value of `"text"` or of a raw string in backquotes. */
export function readString(literal: string): string {
  const content = literal.slice(1, -1);
  if (literal.startsWith('`')) return content.replaceAll('\r', '');
  const pieces = Array.from(content.matchAll(ESCAPE_OR_TEXT), ([text, escape]) =>
    escape === undefined ? toBytes(text) : bytesOfEscape(escape, literal[0]!),
  );
  return fromBytes(pieces.join(''));
}

function bytesOfEscape(escape: string, quote: string): string {
  if (escape.length === 1) {
    const character = escape === quote ? quote : SIMPLE_ESCAPES[escape];
    if (character === undefined) throw new Error(`unknown escape \\${escape}`);
    return character;
  }
  if (/^[0-3]/.test(escape)) return String.fromCharCode(parseInt(escape, 8));

  const code = parseInt(escape.slice(1), 16);
  if (escape.startsWith('x')) return String.fromCharCode(code);
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
    throw new Error(`\\${escape} is not a Unicode character`);
  }
  return toBytes(String.fromCodePoint(code));
}

/** `'a'` is the number 97. */
export function readCharacter(literal: string): number {
  const [character, ...rest] = readString(literal);
  if (character === undefined || rest.length > 0) {
    throw new Error(`malformed character constant ${literal}; strings take double quotes`);
  }
  return strayByteOf(character) ?? character.codePointAt(0)!;
}

export function readNumber(literal: string): unknown {
  const negative = literal.startsWith('-');
  const digits = literal.replace(/^[+-]/, '').replace(/(?<=[\da-fA-FxXoO])_(?=[\da-fA-F])/g, '');

  if (/^(0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|0[0-7]*|[1-9]\d*)$/.test(digits)) {
    const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
    const value = negative ? -magnitude : magnitude;
    if (BigInt.asIntN(64, value) !== value) throw new Error(`${literal} overflows int`);
    return int(value);
  }
  const value = /^0[xX]/.test(digits) ? hexadecimalFloat(digits) : decimalFloat(digits);
  if (!Number.isFinite(value)) throw new Error(`bad number syntax: ${literal}`);
  return float(negative ? -value : value);
}

function decimalFloat(digits: string): number {
  return /^[\d.]/.test(digits) && /[.eE]/.test(digits) ? Number(digits) : NaN;
}

/** `0x1.8p-2` is 1.5 times 2 to the power of -2. */
function hexadecimalFloat(digits: string): number {
  const [, whole = '', fraction = '', exponent] =
    /^0x([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i.exec(digits) ?? [];
  if (whole + fraction === '') return NaN;
  const power = Number(exponent) - 4 * fraction.length;
  // In two halves, since the power alone may be out of range where the product is not.
  const half = Math.trunc(power / 2);
  return Number(BigInt(`0x${whole}${fraction}`)) * 2 ** half * 2 ** (power - half);
}

export function isPrintable(character: string): boolean {
  return /^[\p{L}\p{M}\p{N}\p{P}\p{S} ]$/u.test(character);
}

/** Go's `strconv.Quote`. */
export function quote(text: string, mark = '"', asciiOnly = false): string {
  const characters = Array.from(text, (character) => {
    if (character === mark) return `\\${mark}`;
    const simple = Object.entries(SIMPLE_ESCAPES).find(([, value]) => value === character);
    if (simple) return `\\${simple[0]}`;

    const code = character.codePointAt(0)!;
    if (isPrintable(character) && (code < 0x80 || !asciiOnly)) return character;
    const byte = code < 0x80 ? code : strayByteOf(character);
    if (byte !== undefined) return `\\x${hex(byte, 2)}`;
    return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`;
  });
  return mark + characters.join('') + mark;
}

export function hex(code: number, width: number): string {
  return code.toString(16).padStart(width, '0');
}
