import { escapeRegExp } from '../../base/text/regexp';
import { MINUTE_MS } from '../../base/time/duration';
import { MONTHS, splitLayout } from './time-layout';

type Part = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'fraction' | 'zone' | 'noon';

const ONE_OR_TWO_DIGITS = '\\d{1,2}';
const READERS: Record<string, [Part | undefined, string]> = {
  '2006': ['year', '\\d{4}'],
  '06': ['year', '\\d{2}'],
  January: ['month', MONTHS.join('|')],
  Jan: ['month', MONTHS.map((month) => month.slice(0, 3)).join('|')],
  '01': ['month', '\\d{2}'],
  '1': ['month', ONE_OR_TWO_DIGITS],
  Monday: [undefined, '[a-z]+day'],
  Mon: [undefined, '[a-z]{3}'],
  '02': ['day', '\\d{2}'],
  _2: ['day', ' ?\\d{1,2}'],
  '2': ['day', ONE_OR_TWO_DIGITS],
  '002': ['day', '\\d{3}'],
  __2: ['day', ' {0,2}\\d{1,3}'],
  '15': ['hour', ONE_OR_TWO_DIGITS],
  '03': ['hour', '\\d{2}'],
  '3': ['hour', ONE_OR_TWO_DIGITS],
  '04': ['minute', '\\d{2}'],
  '4': ['minute', ONE_OR_TWO_DIGITS],
  // Go reads a fraction after the seconds even where the layout shows none.
  '05': ['second', '\\d{2}(?:[.,]\\d+)??'],
  '5': ['second', '\\d{1,2}(?:[.,]\\d+)??'],
  PM: ['noon', '[ap]m'],
  pm: ['noon', '[ap]m'],
  MST: [undefined, '[a-z]{3,5}'],
};

function readerOf(field: string): [Part | undefined, string] {
  if (/^[.,]/.test(field)) return ['fraction', '(?:[.,]\\d+)?'];
  return READERS[field] ?? ['zone', 'Z|[+-]\\d{2}(?::?\\d{2}){0,2}'];
}

/** Go's `time.Parse`. A time without an offset is in UTC. */
export function parseTime(layout: string, text: string): Date {
  const pieces = splitLayout(layout);
  const readers = pieces.filter((_, index) => index % 2).map(readerOf);
  const pattern = pieces.map((piece, index) =>
    index % 2 ? `(${readerOf(piece)[1]})` : escapeRegExp(piece),
  );
  const match = new RegExp(`^${pattern.join('')}$`, 'i').exec(text);

  const parts: Partial<Record<Part, string>> = {};
  readers.forEach(([part], index) => {
    if (part) parts[part] = match?.[index + 1];
  });
  const time = match && assemble(parts);
  if (!time) throw new Error(`"${text}" is not a time in the layout "${layout}"`);
  return time;
}

function assemble(parts: Partial<Record<Part, string>>): Date | undefined {
  const decimal = (text = ''): number => Number(text.replace(',', '.'));
  const month = monthOf(parts.month ?? '1');
  const day = Number(parts.day ?? 1);
  const hour = hourOf(decimal(parts.hour), parts.noon);
  const minute = decimal(parts.minute);
  const second = decimal(parts.second) + decimal(parts.fraction);

  const time = new Date(0);
  time.setUTCFullYear(yearOf(parts.year ?? '0000'), month, day);
  const dayExists = parts.month === undefined || (time.getUTCMonth() === month && day > 0);
  if (!dayExists || hour > 23 || minute > 59 || second >= 60) return undefined;

  time.setUTCHours(hour, minute, 0, Math.floor(second * 1000 + 1e-6));
  return new Date(time.getTime() - offsetMinutes(parts.zone ?? 'Z') * MINUTE_MS);
}

function yearOf(digits: string): number {
  const year = Number(digits);
  if (digits.length > 2) return year;
  return year + (year >= 69 ? 1900 : 2000);
}

function monthOf(text: string): number {
  if (/^\d/.test(text)) return Number(text) - 1;
  return MONTHS.findIndex((month) => month.toLowerCase().startsWith(text.toLowerCase()));
}

function hourOf(hour: number, noon: string | undefined): number {
  if (noon === undefined) return hour;
  return (hour % 12) + (noon.toLowerCase() === 'pm' ? 12 : 0);
}

function offsetMinutes(zone: string): number {
  const [hours = 0, minutes = 0] = (zone.match(/\d{2}/g) ?? []).map(Number);
  return (zone.startsWith('-') ? -1 : 1) * (hours * 60 + minutes);
}
