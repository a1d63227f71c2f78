import { Environment } from '@marcbachmann/cel-js';
import { codeOf } from '../core/errors';
import { formatTime, RFC3339_NANO } from '../go-template/time-layout';
import { macToString, parseBytes, parseSeconds, parseTimestamp, toFloat } from './conversions';

export const VARIABLES = [
  'response',
  'responses',
  'item',
  'parent',
  'vars',
  'account',
  'target',
] as const;

interface MacroCall {
  args: [value: unknown, fallback: unknown];
}

interface Checker {
  check(node: unknown, context: unknown): unknown;
  getType(name: string): unknown;
}

interface Evaluator {
  run(node: unknown, context: unknown): unknown;
}

/** A macro, since a function's arguments would be evaluated, and fail, before it was called. */
function defaultMacro({ args }: MacroCall): object {
  const [value, fallback] = args;
  return {
    args,
    async: false,
    typeCheck(checker: Checker, _macro: unknown, context: unknown) {
      for (const node of args) checker.check(node, context);
      return checker.getType('dyn');
    },
    evaluate(evaluator: Evaluator, _macro: unknown, context: unknown) {
      try {
        return evaluator.run(value, context) ?? evaluator.run(fallback, context);
      } catch (error) {
        if (codeOf(error) !== 'no_such_key' && codeOf(error) !== 'index_out_of_bounds') throw error;
        return evaluator.run(fallback, context);
      }
    },
  };
}

const TIMESTAMP = 'google.protobuf.Timestamp';
const DURATION = 'google.protobuf.Duration';

function replace(text: string, old: string, replacement: string, limit = -1n): string {
  let left = limit;
  return text.replaceAll(old, (found) => (left-- === 0n ? ((left = 0n), found) : replacement));
}

export function createEnvironment(): Environment {
  const environment = new Environment({
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
  });
  for (const name of VARIABLES) environment.registerVariable(name, 'dyn');
  return environment
    .registerVariable('now', TIMESTAMP)
    .registerFunction('default(ast, ast): dyn', defaultMacro)
    .registerFunction('toFloat(dyn): double', toFloat)
    .registerFunction(`parseTimestamp(string): ${TIMESTAMP}`, parseTimestamp)
    .registerFunction(`parseTimestamp(string, string): ${TIMESTAMP}`, parseTimestamp)
    .registerFunction(
      `fromUnix(dyn): ${TIMESTAMP}`,
      (seconds: unknown) => new Date(toFloat(seconds) * 1000),
    )
    .registerFunction(
      `fromUnixMillis(dyn): ${TIMESTAMP}`,
      (millis: unknown) => new Date(toFloat(millis)),
    )
    .registerFunction('parseDuration(string): double', parseSeconds)
    .registerFunction('parseBytes(string): double', parseBytes)
    .registerFunction('macToString(dyn): string', macToString)
    .registerFunction('string.lower(): string', (text: string) => text.toLowerCase())
    .registerFunction('string.upper(): string', (text: string) => text.toUpperCase())
    .registerFunction(
      'string.charAt(int): string',
      (text: string, index: bigint) => [...text][Number(index)] ?? '',
    )
    .registerFunction('string.replace(string, string): string', replace)
    .registerFunction('string.replace(string, string, int): string', replace)
    .registerFunction(`int(${TIMESTAMP}): int`, (time: Date) =>
      BigInt(Math.floor(time.getTime() / 1000)),
    )
    .registerFunction(`string(${TIMESTAMP}): string`, (time: Date) =>
      formatTime(RFC3339_NANO, time),
    )
    .registerFunction(`string(${DURATION}): string`, (span: unknown) => `${Number(span) / 1000}s`);
}
