import { variablesOf } from '../base/http/path-template';
import { appliesTo, compileScope, type Endpoint } from '../engine/budget/selection';
import type { World } from '../engine/world';
import type { Limit } from '../formats/kinds/limits';

function canMeet(limit: Limit, endpoint: Endpoint): boolean {
  const vars = Object.fromEntries(variablesOf(endpoint.path).map((name) => [name, '']));
  const anyone = { provider: '', account: '', target: '', credential: '', vars };
  const needsRequest = limit.scope?.by?.some((part) => /^(header|body):/.test(part));
  return (
    appliesTo(limit, endpoint) &&
    (needsRequest || compileScope(limit, endpoint)(anyone) !== undefined)
  );
}

/**
 * A limit that no request can meet usually has a misspelt variable or glob. It is no error, since a
 * provider may declare limits for routes that are not simulated.
 */
export function warnOfIdleLimits({ budget, routing }: World): void {
  if (routing.backends.some(({ takesAnyPath }) => takesAnyPath)) return;
  const targets = routing.declared;
  for (const { limit } of budget.meters.values()) {
    if (targets.some((target) => canMeet(limit, target))) continue;
    console.error(
      `warning: the limit "${limit.name}" applies to no route; check its scope and appliesTo`,
    );
  }
}
