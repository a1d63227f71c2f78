import { compileGlobs, type PathFilter } from '../../base/http/glob';
import { createDraw, type Draw } from '../../base/seeds/draws';
import type { RequestChoice } from '../../formats/kinds/scenario';

/** A route or an auth endpoint. The same object is passed for each of its requests. */
export interface FaultTarget {
  method: string;
  path: string;
  isAuth: boolean;
}

/** One action of one step, which counts and draws for each route apart. */
export class RequestFault<Action extends RequestChoice = RequestChoice> {
  private readonly matchesPath: PathFilter | undefined;
  private readonly routes = new Map<FaultTarget, { seen: number; draw: Draw } | undefined>();

  constructor(
    readonly action: Action,
    private readonly seed: number,
    private readonly purpose: string,
  ) {
    this.matchesPath = action.routes?.length ? compileGlobs(action.routes) : undefined;
  }

  /** Counts the request, and tells whether the fault strikes it. */
  strikes(target: FaultTarget): boolean {
    if (!this.routes.has(target)) {
      const draw = createDraw(this.seed, this.purpose, target.method, target.path);
      this.routes.set(target, this.selects(target) ? { seen: 0, draw } : undefined);
    }
    const route = this.routes.get(target);
    if (!route) return false;

    const { nth, ratio = 1, times = nth === undefined ? Infinity : 1 } = this.action;
    const sinceFirst = ++route.seen - (nth ?? 1);
    return route.draw() < ratio && sinceFirst >= 0 && sinceFirst < times;
  }

  private selects({ method, path, isAuth }: FaultTarget): boolean {
    const { methods, authRequests = this.matchesPath ? 'include' : 'exclude' } = this.action;
    if (authRequests === (isAuth ? 'exclude' : 'only')) return false;
    if (methods?.length && !(methods as string[]).includes(method)) return false;
    return this.matchesPath?.(path) ?? true;
  }
}

/** The action of the first fault that strikes. Every one of them counts and draws all the same. */
export function firstToStrike<Action extends RequestChoice>(
  faults: readonly RequestFault<Action>[],
  target: FaultTarget,
): Action | undefined {
  let struck: Action | undefined;
  for (const fault of faults) if (fault.strikes(target)) struck ??= fault.action;
  return struck;
}
