import type * as Cel from '@marcbachmann/cel-js';
import { messageOf, TapyrSimError } from '../base/errors';
import { isRecord, mapValues } from '../base/json/json';

/** It holds only declarations, which never change. */
let environment: Cel.Environment | undefined;

/** Compiles CEL over `request` and `response`. Throws for an expression that does not parse. */
export function compileCost(source: string): (context: object) => number {
  // Loaded on first use, since few providers have such a cost. The name is literal for the bundler.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { Environment } = require('@marcbachmann/cel-js') as typeof Cel;
  environment ??= new Environment({
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
  })
    .registerVariable('request', 'dyn')
    .registerVariable('response', 'dyn');

  const { error } = environment.check(source);
  if (error) throw new TapyrSimError(`invalid CEL: ${messageOf(error).split('\n')[0]}`);
  const evaluate = environment.parse(source);
  return (context) => Number(evaluate(withIntegers(context) as Record<string, unknown>));
}

/** CEL adds no int to a double, and `size` gives an int, so whole numbers are ints. */
function withIntegers(value: unknown): unknown {
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  if (Array.isArray(value)) return value.map(withIntegers);
  return isRecord(value) ? mapValues(value, withIntegers) : (value ?? null);
}
