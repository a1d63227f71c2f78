// Go's values in JavaScript: an integral number or a BigInt is an int, any other number is a
// float64, `null` is nil, and `undefined` is the absent value that prints as "<no value>".

import { isBuiltIn } from '../../base/json/built-ins';

/** A float64 without a fraction, which a bare number would pass off as an int. */
export class WholeFloat {
  constructor(readonly value: number) {}
}

/** An int that prints as a name, as a month does. */
export class NamedInt {
  constructor(
    private readonly value: number,
    readonly name: string,
  ) {}

  valueOf(): number {
    return this.value;
  }
}

export function float(value: number): number | WholeFloat {
  return Number.isInteger(value) ? new WholeFloat(value) : value;
}

/** An int as a number where that is exact, wrapped to 64 bits as Go does. */
export function int(value: bigint): number | bigint {
  const wrapped = BigInt.asIntN(64, value);
  return Number.isSafeInteger(Number(wrapped)) ? Number(wrapped) : wrapped;
}

/** A map with this key is a `map[string]string`: `index` gives "" for a key that it lacks. */
export const STRING_MAP = Symbol('map[string]string');

export type GoMap = Readonly<Record<string | symbol, unknown>>;
export type Kind = 'nil' | 'bool' | 'int' | 'float' | 'string' | 'list' | 'time' | 'map';

export function kindOf(value: unknown): Kind {
  switch (typeof value) {
    case 'string':
      return 'string';
    case 'number':
      return Number.isInteger(value) ? 'int' : 'float';
    case 'bigint':
      return 'int';
    case 'boolean':
      return 'bool';
    case 'undefined':
      return 'nil';
    default:
      if (value === null) return 'nil';
      if (Array.isArray(value)) return 'list';
      if (value instanceof WholeFloat) return 'float';
      if (value instanceof NamedInt) return 'int';
      return isBuiltIn(value, 'Date') ? 'time' : 'map';
  }
}

const TYPE_NAMES: Record<Kind, string> = {
  nil: '<nil>',
  bool: 'bool',
  int: 'int',
  float: 'float64',
  string: 'string',
  list: '[]interface {}',
  time: 'time.Time',
  map: 'map[string]interface {}',
};

export function typeName(value: unknown): string {
  return TYPE_NAMES[kindOf(value)];
}

export function numberOf(value: unknown): number {
  return value instanceof WholeFloat ? value.value : Number(value);
}

export function isTrue(value: unknown): boolean {
  switch (kindOf(value)) {
    case 'list':
      return (value as unknown[]).length > 0;
    case 'map':
      return Object.keys(value as GoMap).length > 0;
    case 'int':
    case 'float':
      return numberOf(value) !== 0;
    default:
      return Boolean(value);
  }
}

export function lookUp(map: GoMap, key: string): unknown {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

export function sortedEntries(map: GoMap): [string, unknown][] {
  return Object.entries(map).sort(([left], [right]) => compareStrings(left, right));
}

// A Go string is bytes. A byte that is not part of valid UTF-8 is kept as a lone low surrogate.
const STRAY_BYTE_BASE = 0xdc00;
const STRAY_BYTE = /([\udc80-\udcff])/u;
const UTF8_SEQUENCE_OR_STRAY =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

export function strayByteOf(character: string): number | undefined {
  return STRAY_BYTE.test(character) ? character.charCodeAt(0) - STRAY_BYTE_BASE : undefined;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** The bytes of a string, one character for each, so that string methods count and cut bytes. */
export function toBytes(text: string): string {
  return text.replace(/[^\0-\x7f]/gu, (character) => {
    const stray = strayByteOf(character);
    return String.fromCharCode(...(stray === undefined ? encoder.encode(character) : [stray]));
  });
}

export function byteValues(bytes: string): number[] {
  return Array.from(bytes, (byte) => byte.charCodeAt(0));
}

export function fromBytes(bytes: string): string {
  return bytes.replace(UTF8_SEQUENCE_OR_STRAY, (sequence) => {
    const values = byteValues(sequence);
    const decoded = decoder.decode(Uint8Array.from(values));
    if (toBytes(decoded) === sequence) return decoded;
    return String.fromCharCode(...values.map((byte) => STRAY_BYTE_BASE + byte));
  });
}

export function compareStrings(left: string, right: string): number {
  const [leftBytes, rightBytes] = [toBytes(left), toBytes(right)];
  return leftBytes < rightBytes ? -1 : Number(leftBytes > rightBytes);
}
