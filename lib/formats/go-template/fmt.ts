import { formatFloat } from './float-format';
import { hex, quote } from './literals';
import { formatTime } from './time-layout';
import {
  byteValues,
  type GoMap,
  kindOf,
  NamedInt,
  numberOf,
  sortedEntries,
  toBytes,
  typeName,
} from './values';

interface Directive {
  verb: string;
  flags: string;
  width?: number;
  precision?: number;
}

const PLAIN: Directive = { verb: 'v', flags: '' };
const TIME_LAYOUT = '2006-01-02 15:04:05.999999999 -0700 MST';
const DIRECTIVE = /%([-+# 0]*)(?:\[(\d+)\])?(\*|\d+)?(?:\.(\*|\d*))?(?:\[(\d+)\])?(.?)/gsu;
const WIDEST = 1e6;

/** A value as `%v` writes it. */
export function formatValue(value: unknown): string {
  if (typeof value === 'string') return value;
  return Number.isSafeInteger(value) ? String(value) : format(value, PLAIN);
}

/** `fmt.Sprint`: a space goes between two operands when neither is a string. */
export function sprint(values: unknown[]): string {
  const pieces = values.map((value, index) => {
    const spaced = index > 0 && typeof value !== 'string' && typeof values[index - 1] !== 'string';
    return (spaced ? ' ' : '') + formatValue(value);
  });
  return pieces.join('');
}

/** `fmt.Sprintf`, which writes its complaints into the result. */
export function sprintf(template: string, values: unknown[]): string {
  let next = 0;
  let reordered = false;

  function size(text: string | undefined): number | undefined {
    if (text === undefined) return undefined;
    const value = text === '*' ? values[next++] : Number(text);
    return typeof value === 'number' && Number.isInteger(value) && Math.abs(value) <= WIDEST
      ? value
      : NaN;
  }

  function jumpTo(position: string | undefined): void {
    if (position === undefined) return;
    next = Number(position) - 1;
    reordered = true;
  }

  const text = template.replace(DIRECTIVE, (_, ...groups: (string | undefined)[]) => {
    const [flags = '', firstPosition, widthText, precisionText, position, verb] = groups;
    jumpTo(firstPosition);
    const width = size(widthText);
    const precision = size(precisionText);
    jumpTo(position);

    if (!verb) return '%!(NOVERB)';
    if (verb === '%') return '%';
    if (next < 0 || next >= values.length) {
      return `%!${verb}(${(position ?? firstPosition) ? 'BADINDEX' : 'MISSING'})`;
    }
    const complaints =
      (Number.isNaN(width) ? '%!(BADWIDTH)' : '') + (Number.isNaN(precision) ? '%!(BADPREC)' : '');
    const directive = {
      verb,
      flags: width !== undefined && width < 0 ? `${flags}-` : flags,
      width: Math.abs(width ?? 0) || 0,
      precision: precision !== undefined && precision >= 0 ? precision : undefined,
    };
    return complaints + format(values[next++], directive);
  });

  if (reordered || next >= values.length) return text;
  return `${text}%!(EXTRA ${values
    .slice(next)
    .map((extra) => typed(extra, PLAIN))
    .join(', ')})`;
}

function typed(value: unknown, directive: Directive): string {
  if (kindOf(value) === 'nil') return '<nil>';
  return `${typeName(value)}=${format(value, { ...directive, verb: 'v' })}`;
}

function format(value: unknown, directive: Directive): string {
  if (directive.verb === 'T') return pad(typeName(value), directive);
  if (value instanceof NamedInt) {
    return format('vsqxX'.includes(directive.verb) ? value.name : value.valueOf(), directive);
  }
  return formatKind(value, directive) ?? `%!${directive.verb}(${typed(value, directive)})`;
}

/** Undefined when the verb does not suit the value. */
function formatKind(value: unknown, directive: Directive): string | undefined {
  const { verb } = directive;
  const inner = (element: unknown): string =>
    element === null ? '<nil>' : format(element, directive);

  switch (kindOf(value)) {
    case 'nil':
      return verb === 'v' ? pad('<nil>', directive) : undefined;
    case 'bool':
      return verb === 'v' || verb === 't' ? pad(String(value), directive) : undefined;
    case 'int':
      return formatInt(BigInt(value as number), directive);
    case 'float':
      return formatReal(numberOf(value), directive);
    case 'string':
      return formatString(value as string, directive);
    case 'time':
      return formatString(formatTime(TIME_LAYOUT, value as Date), directive);
    case 'list':
      return `[${(value as unknown[]).map(inner).join(' ')}]`;
    case 'map': {
      const entries = sortedEntries(value as GoMap);
      return `map[${entries.map(([key, member]) => `${inner(key)}:${inner(member)}`).join(' ')}]`;
    }
  }
}

const BASES: Record<string, [radix: number, prefix: string]> = {
  v: [10, ''],
  d: [10, ''],
  b: [2, '0b'],
  o: [8, '0'],
  O: [8, '0o'],
  x: [16, '0x'],
  X: [16, '0X'],
};

function formatInt(value: bigint, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  if (verb === 'U') return pad(`U+${hex(Number(value), 4).toUpperCase()}`, directive);
  if (verb === 'c' || verb === 'q') {
    const character = String.fromCodePoint(
      value >= 0 && value <= 0x10ffff ? Number(value) : 0xfffd,
    );
    return pad(verb === 'q' ? quote(character, "'", flags.includes('+')) : character, directive);
  }
  if (!BASES[verb]) return undefined;

  const [radix, prefix] = BASES[verb];
  const sign = signOf(value < 0, directive);
  const digits =
    precision === 0 && value === 0n ? '' : (value < 0 ? -value : value).toString(radix);
  const padded = digits.padStart(precision ?? zeroPaddedWidth(directive) - sign.length, '0');
  const text = sign + (flags.includes('#') || verb === 'O' ? prefix : '') + padded;
  return pad(verb === 'X' ? text.toUpperCase() : text, directive, ' ');
}

function formatReal(value: number, directive: Directive): string | undefined {
  const style = directive.verb === 'v' ? 'g' : directive.verb.toLowerCase();
  if (style !== 'e' && style !== 'f' && style !== 'g') return undefined;
  if (Number.isNaN(value)) return pad('NaN', directive, ' ');
  if (!Number.isFinite(value)) return pad(value > 0 ? '+Inf' : '-Inf', directive, ' ');

  const sign = signOf(value < 0 || Object.is(value, -0), directive);
  const precision = directive.precision ?? (style === 'g' ? undefined : 6);
  const digits = formatFloat(Math.abs(value), style, precision);
  const text = sign + digits.padStart(zeroPaddedWidth(directive) - sign.length, '0');
  return pad(/[EG]/.test(directive.verb) ? text.toUpperCase() : text, directive, ' ');
}

function formatString(value: string, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  if (verb === 'x' || verb === 'X') {
    const bytes = byteValues(toBytes(value).slice(0, precision)).map((byte) => hex(byte, 2));
    const text = (flags.includes('#') ? '0x' : '') + bytes.join(flags.includes(' ') ? ' ' : '');
    return pad(verb === 'X' ? text.toUpperCase() : text, directive);
  }
  const text = precision === undefined ? value : [...value].slice(0, precision).join('');
  if (verb === 'q' && flags.includes('#') && !/[`\p{Cc}]/u.test(text)) {
    return pad(`\`${text}\``, directive);
  }
  if (verb === 'q') return pad(quote(text, '"', flags.includes('+')), directive);
  if (verb === 'v' && flags.includes('#')) return pad(quote(text), directive);
  return verb === 'v' || verb === 's' ? pad(text, directive) : undefined;
}

function signOf(isNegative: boolean, { verb, flags }: Directive): string {
  if (isNegative) return '-';
  if (flags.includes('+') && verb !== 'v') return '+';
  return flags.includes(' ') ? ' ' : '';
}

function zeroPaddedWidth({ flags, width = 0 }: Directive): number {
  return flags.includes('0') && !flags.includes('-') ? width : 0;
}

function pad(text: string, directive: Directive, filler?: string): string {
  if (!directive.width) return text;
  const missing = Math.max(0, directive.width - [...text].length);
  if (directive.flags.includes('-')) return text + ' '.repeat(missing);
  return (filler ?? (zeroPaddedWidth(directive) ? '0' : ' ')).repeat(missing) + text;
}
