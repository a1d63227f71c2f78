import { type Environment, Optional } from '@marcbachmann/cel-js';
import { messageOf, TapyrSimError } from '../core/errors';
import { createEnvironment, type VARIABLES } from './environment';

export type Bindings = Partial<Record<(typeof VARIABLES)[number], unknown>> & { now: Date };

/** Gives `undefined` for an empty optional. */
export type Expression = (bindings: Bindings) => unknown;

/** It holds only declarations, which never change. */
let environment: Environment | undefined;

function summaryOf(error: unknown): string {
  return (error as { summary?: string }).summary ?? messageOf(error).split('\n')[0]!;
}

/** Parses and type-checks CEL. `name` says, in errors of its evaluation, which expression failed. */
export function compileExpression(source: string, name: string): Expression {
  environment ??= createEnvironment();
  const { valid, error } = environment.check(source);
  if (!valid) throw new TapyrSimError(`invalid CEL: ${summaryOf(error)}`);
  const evaluate = environment.parse(source);

  return (bindings) => {
    try {
      const value: unknown = evaluate(bindings);
      return value instanceof Optional ? (value as Optional).orValue(undefined) : value;
    } catch (cause) {
      throw new TapyrSimError(`${name} (${source.trim()}): ${summaryOf(cause)}`);
    }
  };
}
