import { DAY_MS } from '../../base/time/duration';

export const RFC3339 = '2006-01-02T15:04:05Z07:00';
export const RFC3339_NANO = '2006-01-02T15:04:05.999999999Z07:00';

export const MONTHS =
  'January February March April May June July August September October November December'.split(
    ' ',
  );
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** The parts of Go's reference time, longest first where one starts another. */
const FIELD = new RegExp(
  `(${[
    'January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|002|__2|_2(?!006)|15|0[1-6]|[1-5]|PM|pm',
    '[-Z]07(?::00:00|0000|:00|00)?',
    '[.,](?:0+|9+)(?!\\d)',
  ].join('|')})`,
);

/** Literal text at the even places, fields at the odd ones. */
export function splitLayout(layout: string): string[] {
  return layout.split(FIELD);
}

const pad = (value: number, width = 2, filler = '0'): string =>
  String(value).padStart(width, filler);
const hour12 = (time: Date): number => time.getUTCHours() % 12 || 12;
const dayOfYear = (time: Date): number =>
  Math.floor((time.getTime() - Date.UTC(time.getUTCFullYear(), 0)) / DAY_MS) + 1;

const FORMATTERS: Record<string, (time: Date) => string | number> = {
  '2006': (time) => pad(time.getUTCFullYear(), 4),
  '06': (time) => pad(time.getUTCFullYear() % 100),
  January: (time) => MONTHS[time.getUTCMonth()]!,
  Jan: (time) => MONTHS[time.getUTCMonth()]!.slice(0, 3),
  '01': (time) => pad(time.getUTCMonth() + 1),
  '1': (time) => time.getUTCMonth() + 1,
  Monday: (time) => WEEKDAYS[time.getUTCDay()]!,
  Mon: (time) => WEEKDAYS[time.getUTCDay()]!.slice(0, 3),
  '02': (time) => pad(time.getUTCDate()),
  _2: (time) => pad(time.getUTCDate(), 2, ' '),
  '2': (time) => time.getUTCDate(),
  '002': (time) => pad(dayOfYear(time), 3),
  __2: (time) => pad(dayOfYear(time), 3, ' '),
  '15': (time) => pad(time.getUTCHours()),
  '03': (time) => pad(hour12(time)),
  '3': hour12,
  '04': (time) => pad(time.getUTCMinutes()),
  '4': (time) => time.getUTCMinutes(),
  '05': (time) => pad(time.getUTCSeconds()),
  '5': (time) => time.getUTCSeconds(),
  PM: (time) => (time.getUTCHours() < 12 ? 'AM' : 'PM'),
  pm: (time) => (time.getUTCHours() < 12 ? 'am' : 'pm'),
  MST: () => 'UTC',
};

/** A list formats all of its times in one layout. */
let latest = { layout: '', parts: [''] };

/** Go's `Time.Format`, in UTC. */
export function formatTime(layout: string, time: Date): string {
  if (layout !== latest.layout) latest = { layout, parts: splitLayout(layout) };
  return latest.parts.reduce(
    (text, part, index) => text + (index % 2 ? formatField(part, time) : part),
    '',
  );
}

function formatField(field: string, time: Date): string | number {
  const formatter = FORMATTERS[field];
  if (formatter) return formatter(time);
  if (field.startsWith('Z')) return 'Z';
  if (field.startsWith('-')) return field.replace('-07', '+00');

  const width = Math.min(field.length - 1, 9);
  const fraction = field[0]! + pad(time.getUTCMilliseconds(), 3).padEnd(width, '0').slice(0, width);
  return field.endsWith('9') ? fraction.replace(/[.,]?0*$/, '') : fraction;
}
