import { formatValue, sprint, sprintf } from './fmt';
import { hex, isPrintable } from './literals';
import {
  compareStrings,
  byteValues,
  fromBytes,
  type GoMap,
  isTrue,
  kindOf,
  lookUp,
  numberOf,
  STRING_MAP,
  toBytes,
  typeName,
} from './values';

export interface TemplateFunction<Context> {
  /** The fewest and the most arguments. */
  arity: readonly [number, number];
  call(args: unknown[], context: Context): unknown;
}

export type TemplateFunctions<Context> = Readonly<Record<string, TemplateFunction<Context>>>;

const comparison = (holds: (order: number) => boolean): TemplateFunction<unknown> => ({
  arity: [2, 2],
  call: ([left, right]) => holds(compare(left, right)),
});

const escaper = (escape: (text: string) => string): TemplateFunction<unknown> => ({
  arity: [0, Infinity],
  call: (args) => escape(sprint(args.map((arg) => arg ?? '<no value>'))),
});

/** Go's predefined functions. `and` and `or` skip arguments, so the compiler has those. */
export const BUILTINS: TemplateFunctions<unknown> = {
  not: { arity: [1, 1], call: ([value]) => !isTrue(value) },
  len: { arity: [1, 1], call: ([value]) => lengthOf(value) },
  index: { arity: [1, Infinity], call: ([value, ...keys]) => keys.reduce(elementOf, value) },
  slice: { arity: [1, 4], call: ([value, ...bounds]) => slice(value, bounds) },
  eq: { arity: [2, Infinity], call: ([left, ...rest]) => rest.some((one) => equals(left, one)) },
  ne: { arity: [2, 2], call: ([left, right]) => !equals(left, right) },
  lt: comparison((order) => order < 0),
  le: comparison((order) => order <= 0),
  gt: comparison((order) => order > 0),
  ge: comparison((order) => order >= 0),
  print: { arity: [0, Infinity], call: sprint },
  println: { arity: [0, Infinity], call: (args) => `${args.map(formatValue).join(' ')}\n` },
  printf: { arity: [1, Infinity], call: ([format, ...args]) => sprintf(textOf(format), args) },
  html: escaper(escapeHtml),
  js: escaper(escapeJavaScript),
  urlquery: escaper(escapeQuery),
};

export function checkArity([fewest, most]: readonly [number, number], count: number): void {
  if (count >= fewest && count <= most) return;
  const range = most === Infinity ? `at least ${fewest}` : `${fewest} to ${most}`;
  throw new Error(
    `wrong number of arguments: want ${fewest === most ? most : range}, got ${count}`,
  );
}

export function textOf(value: unknown): string {
  if (typeof value !== 'string') throw new Error(`expected a string, got ${typeName(value)}`);
  return value;
}

function lengthOf(value: unknown): number {
  if (typeof value === 'string') return toBytes(value).length;
  if (Array.isArray(value)) return value.length;
  if (kindOf(value) === 'map') return Object.keys(value as GoMap).length;
  throw new Error(`${typeName(value)} has no length`);
}

function positionIn(value: unknown, highest: number): number {
  if (kindOf(value) !== 'int') throw new Error(`cannot index with ${typeName(value)}`);
  const position = Number(value);
  if (position < 0 || position > highest) throw new Error(`index out of range: ${position}`);
  return position;
}

function elementOf(value: unknown, key: unknown): unknown {
  if (kindOf(value) === 'map') {
    const map = value as GoMap;
    return lookUp(map, textOf(key)) ?? (map[STRING_MAP] ? '' : undefined);
  }
  const elements: unknown = typeof value === 'string' ? byteValues(toBytes(value)) : value;
  if (!Array.isArray(elements)) throw new Error(`cannot index ${typeName(value)}`);
  return elements[positionIn(key, elements.length - 1)];
}

function slice(value: unknown, bounds: unknown[]): unknown {
  const isString = typeof value === 'string';
  if (!isString && !Array.isArray(value)) throw new Error(`cannot slice ${typeName(value)}`);
  if (isString && bounds.length > 2) throw new Error('a string takes at most two indexes');

  const length = lengthOf(value);
  const [start = 0, end = length, capacity = length] = bounds.map((at) => positionIn(at, length));
  if (start > end || end > capacity) throw new Error('the indexes are not in order');
  return isString ? fromBytes(toBytes(value).slice(start, end)) : value.slice(start, end);
}

function equals(left: unknown, right: unknown): boolean {
  const [kind, otherKind] = [kindOf(left), kindOf(right)];
  if (kind === 'nil' || otherKind === 'nil') return kind === otherKind;
  if (kind !== otherKind) throw incomparable(left, right);
  if (kind === 'list' || kind === 'map') throw new Error(`${typeName(left)} is not comparable`);
  return kind === 'float'
    ? numberOf(left) === numberOf(right)
    : left!.valueOf() === right!.valueOf();
}

function compare(left: unknown, right: unknown): number {
  const kind = kindOf(left);
  if (kind !== kindOf(right)) throw incomparable(left, right);
  if (kind === 'string') return compareStrings(left as string, right as string);
  if (kind === 'float') return numberOf(left) - numberOf(right);
  if (kind === 'int') return Number(BigInt(left as number) - BigInt(right as number));
  throw new Error(`${typeName(left)} has no order`);
}

function incomparable(left: unknown, right: unknown): Error {
  return new Error(`incompatible types for comparison: ${typeName(left)} and ${typeName(right)}`);
}

const HTML_ESCAPES: Record<string, string> = {
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
};

function escapeHtml(text: string): string {
  return text.replace(/["'&<>]/g, (mark) => HTML_ESCAPES[mark]!).replaceAll('\0', '\ufffd');
}

function escapeJavaScript(text: string): string {
  const characters = Array.from(text, (character) => {
    if ('\\\'"'.includes(character)) return `\\${character}`;
    const isSafe = character === '\x7f' || (isPrintable(character) && !'<>&='.includes(character));
    return isSafe ? character : `\\u${hex(character.codePointAt(0)!, 4).toUpperCase()}`;
  });
  return characters.join('');
}

function escapeQuery(text: string): string {
  return toBytes(text)
    .replace(/[^\w.~ -]/g, (byte) => `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`)
    .replaceAll(' ', '+');
}
