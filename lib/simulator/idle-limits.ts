import { compileScope, appliesTo } from '../budget/selection';
import { variablesOf } from '../core/path-template';
import type { World } from './world';

/**
 * Warnings for limits that no request can meet, which usually means a misspelt variable or glob.
 * They are no error, since a provider may declare limits for routes that are not simulated.
 */
export function idleLimitWarnings({ budget, targets }: World): string[] {
  const idle = [...budget.meters.values()].filter(
    ({ limit }) =>
      !targets.some((target) => {
        const vars = Object.fromEntries(variablesOf(target.path).map((name) => [name, '']));
        const anyone = { provider: '', account: '', target: '', credential: '', vars };
        return appliesTo(limit, target) && compileScope(limit, target)(anyone) !== undefined;
      }),
  );
  return idle.map(
    ({ limit }) => `the limit "${limit.name}" applies to no route; check its scope and appliesTo`,
  );
}
