import { type TemplateFunction, type TemplateFunctions, textOf } from './builtins';
import { GoDuration, NANOSECONDS_IN_MS } from './duration-methods';
import { formatValue } from './fmt';
import { formatTime } from './time-layout';
import { int, kindOf, NamedInt, typeName } from './values';

/** `Truncate` counts from Go's zero time, in the year 1. */
const ZERO_TIME_MS = -62_135_596_800_000;

function reading(read: (time: Date) => unknown): TemplateFunction<Date> {
  return { arity: [0, 0], call: (_, time) => read(time) };
}

function comparison(result: (differenceMs: number) => unknown): TemplateFunction<Date> {
  return {
    arity: [1, 1],
    call: ([other], time) => result(time.getTime() - numberOfKind('time', other)),
  };
}

function withDuration(shift: (ms: number, spanMs: number) => number): TemplateFunction<Date> {
  return {
    arity: [1, 1],
    call: ([span], time) =>
      new Date(shift(time.getTime(), numberOfKind('int', span) / NANOSECONDS_IN_MS)),
  };
}

function numberOfKind(kind: 'int' | 'time', value: unknown): number {
  if (kindOf(value) !== kind) throw new Error(`expected ${kind}, got ${typeName(value)}`);
  return Number(value);
}

function addDate(amounts: unknown[], time: Date): Date {
  const [years = 0, months = 0, days = 0] = amounts.map((amount) => numberOfKind('int', amount));
  const later = new Date(time);
  later.setUTCFullYear(
    time.getUTCFullYear() + years,
    time.getUTCMonth() + months,
    time.getUTCDate() + days,
  );
  return later;
}

/** The methods of `time.Time` that make sense for a time in UTC, to the millisecond. */
export const TIME_METHODS: TemplateFunctions<Date> = {
  Format: { arity: [1, 1], call: ([layout], time) => formatTime(textOf(layout), time) },
  String: reading(formatValue),
  UTC: reading((time) => time),
  Unix: reading((time) => Math.floor(time.getTime() / 1000)),
  UnixMilli: reading((time) => time.getTime()),
  UnixMicro: reading((time) => int(BigInt(time.getTime()) * 1000n)),
  UnixNano: reading((time) => int(BigInt(time.getTime()) * 1_000_000n)),
  Year: reading((time) => time.getUTCFullYear()),
  Month: reading((time) => new NamedInt(time.getUTCMonth() + 1, formatTime('January', time))),
  Day: reading((time) => time.getUTCDate()),
  YearDay: reading((time) => Number(formatTime('002', time))),
  Weekday: reading((time) => new NamedInt(time.getUTCDay(), formatTime('Monday', time))),
  Hour: reading((time) => time.getUTCHours()),
  Minute: reading((time) => time.getUTCMinutes()),
  Second: reading((time) => time.getUTCSeconds()),
  Before: comparison((differenceMs) => differenceMs < 0),
  Equal: comparison((differenceMs) => differenceMs === 0),
  After: comparison((differenceMs) => differenceMs > 0),
  Sub: comparison((differenceMs) => new GoDuration(differenceMs)),
  Add: withDuration((ms, spanMs) => ms + spanMs),
  Truncate: withDuration((ms, spanMs) => (spanMs > 0 ? ms - ((ms - ZERO_TIME_MS) % spanMs) : ms)),
  AddDate: { arity: [3, 3], call: addDate },
};
