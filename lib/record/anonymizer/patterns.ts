import ipaddr from 'ipaddr.js';
import type { ValueKind } from '../../documents/kinds/recording';

export interface Found {
  start: number;
  end: number;
  kind: ValueKind;
}

interface Pattern {
  kind: ValueKind;
  regex: RegExp;
  accepts?: (match: string, before: string) => boolean;
}

/** The digit that makes `digits` pass the Luhn check when it is appended. */
export function luhnDigit(digits: string): string {
  const sum = [...digits].reverse().reduce((total, digit, index) => {
    const value = Number(digit) * (index % 2 === 0 ? 2 : 1);
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  return String((10 - (sum % 10)) % 10);
}

const passesLuhn = (digits: string): boolean => luhnDigit(digits.slice(0, -1)) === digits.at(-1);

const AFTER_VERSION_WORD = /(^|[^a-z])(v|ver\.?|version|firmware|fw|release|build)[\s:=]{0,3}$/i;
const IMPERSONAL_IPV4 = /^(0\.0\.0\.0|127\.0\.0\.1|255\.\d+\.\d+\.\d+)$/;

/** Any two letters may be a country, except those that mostly end file names. */
const TOP_LEVEL =
  'com|net|org|edu|gov|mil|int|info|biz|app|dev|cloud|tech|online|site|xyz|local|localdomain|lan|' +
  'internal|intranet|corp|home|arpa|test|example|invalid|(?!js|ts|py|md|sh|go|rb|gz|db|ok|up|on|id)[a-z]{2}';

// Every quantifier is bounded or anchored, so that a long text takes linear time.
const PATTERNS: Pattern[] = [
  { kind: 'secret', regex: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g },
  { kind: 'secret', regex: /(?<=\b(?:Bearer|Basic) )(?=[a-z]*[A-Z\d_])[\w.~+/=-]{16,}/g },
  {
    kind: 'email',
    regex:
      /(?<![\p{L}\d._%+-])[\p{L}\d._%+'-]{1,64}@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63})*\.\p{L}{2,63}/gu,
  },
  { kind: 'id', regex: /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi },
  {
    kind: 'ip',
    regex:
      /(?<![\da-z])(?:[\da-f]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{1,4}|:)?(?![\da-z])/gi,
    accepts: (match) => /\d/.test(match) && match !== '::1' && ipaddr.IPv6.isValid(match),
  },
  {
    kind: 'mac',
    regex: /[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}(?![\da-f])/gi,
    accepts: (match) => !/^20\d\d-\d\d-\d\d/.test(match),
  },
  { kind: 'mac', regex: /(?<![\w.])[\da-f]{4}\.[\da-f]{4}\.[\da-f]{4}(?!\w|\.\w)/gi },
  {
    kind: 'ip',
    regex: /(?<!\d|\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\d|\.\d)/g,
    accepts: (match, before) =>
      ipaddr.IPv4.isValidFourPartDecimal(match) &&
      !IMPERSONAL_IPV4.test(match) &&
      !AFTER_VERSION_WORD.test(before),
  },
  { kind: 'iccid', regex: /(?<![\d.])89\d{17,18}(?!\d)/g },
  { kind: 'imei', regex: /(?<![\d.])\d{15}(?!\d)/g, accepts: passesLuhn },
  {
    kind: 'phone',
    regex:
      /(?<![\w:+])\+\d(?:[ ().-]{0,2}\d){7,14}(?!\d)|\(\d{3}\) ?\d{3}-\d{4}|(?<![\w-])\d{3}-\d{3}-\d{4}(?![\w-])/g,
  },
  {
    kind: 'serial',
    regex: /(?<![A-Z\d-])[A-Z\d]{4}-[A-Z\d]{4}-[A-Z\d]{4}(?![A-Z\d-])/g,
    accepts: (match) => /\d/.test(match),
  },
  {
    kind: 'hostname',
    regex: new RegExp(
      `(?<![\\w.-])(?:[a-z\\d][\\w-]{0,62}\\.){1,10}(?:${TOP_LEVEL})(?![\\w-]|\\.\\w)`,
      'gi',
    ),
    accepts: (match) => /[a-z]{2}.*\./i.test(match),
  },
];

/** What a text's form gives away. The finds may overlap; earlier patterns come first. */
export function findPatterns(text: string): Found[] {
  return PATTERNS.flatMap(({ kind, regex, accepts }) =>
    [...text.matchAll(regex)]
      .filter(
        ({ 0: match, index }) =>
          accepts?.(match, text.slice(Math.max(0, index - 16), index)) ?? true,
      )
      .map(({ 0: match, index }) => ({ start: index, end: index + match.length, kind })),
  );
}

export function kindOfWhole(text: string): ValueKind | undefined {
  return findPatterns(text).find(({ start, end }) => start === 0 && end === text.length)?.kind;
}

const TIME = /^(\d{4}-\d{2}-\d{2}|1[5-9]\d{8}(\d{3})?$)/;

/** For keys, path segments and query values, where no name says what a value is. */
export function looksLikeId(text: string): boolean {
  if (text.length < 8 || TIME.test(text) || !/^[\w+/=.:-]+$/.test(text)) return false;
  const digits = text.replace(/\D/g, '').length;
  const isEncoded =
    text.length >= 20 &&
    /[a-z][A-Z]+[a-z]?[A-Z\d]|=$/.test(text) &&
    !/[A-Z][a-z]{3}.*[A-Z][a-z]{3}/.test(text);
  return digits >= 5 || /\d[a-z]+\d+[a-z]+\d/i.test(text) || isEncoded;
}
