import type { TemplateFunction, TemplateFunctions } from './builtins';
import { float, int, NamedInt } from './values';

export const NANOSECONDS_IN_MS = 1e6;

/** A `time.Duration`: an int of nanoseconds that prints as `1h30m0s`. */
export class GoDuration extends NamedInt {
  constructor(readonly ms: number) {
    super(ms * NANOSECONDS_IN_MS, durationText(ms));
  }
}

function durationText(ms: number): string {
  if (ms < 0) return `-${durationText(-ms)}`;
  if (ms > 0 && ms < 1000) return `${ms}ms`;
  const [hours, minutes] = [Math.floor(ms / 3_600_000), Math.floor(ms / 60_000) % 60];
  const seconds = `${(ms % 60_000) / 1000}s`;
  if (hours > 0) return `${hours}h${minutes}m${seconds}`;
  return minutes > 0 ? `${minutes}m${seconds}` : seconds;
}

function reading(read: (span: GoDuration) => unknown): TemplateFunction<GoDuration> {
  return { arity: [0, 0], call: (_, span) => read(span) };
}

export const DURATION_METHODS: TemplateFunctions<GoDuration> = {
  String: reading(({ name }) => name),
  Hours: reading(({ ms }) => float(ms / 3_600_000)),
  Minutes: reading(({ ms }) => float(ms / 60_000)),
  Seconds: reading(({ ms }) => float(ms / 1000)),
  Milliseconds: reading(({ ms }) => ms),
  Microseconds: reading(({ ms }) => int(BigInt(ms) * 1000n)),
  Nanoseconds: reading(({ ms }) => int(BigInt(ms) * 1_000_000n)),
  Abs: reading(({ ms }) => new GoDuration(Math.abs(ms))),
};
