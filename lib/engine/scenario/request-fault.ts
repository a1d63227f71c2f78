import { compileRouteGlobs, type PathFilter } from '../../base/http/glob';
import { createDraw, type Draw } from '../../base/seeds/draws';
import { parseDuration } from '../../base/time/duration';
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
  private readonly routes = new Map<
    FaultTarget,
    { seen: number; draw: Draw; firstAt?: number } | undefined
  >();

  constructor(
    readonly action: Action,
    private readonly seed: number,
    private readonly purpose: string,
  ) {
    this.matchesPath = action.routes?.length ? compileRouteGlobs(action.routes) : undefined;
  }

  /** Counts the request, and tells whether the fault strikes it. */
  strikes(target: FaultTarget, now: number): boolean {
    if (!this.routes.has(target)) {
      const draw = createDraw(this.seed, this.purpose, target.method, target.path);
      this.routes.set(target, this.selects(target) ? { seen: 0, draw } : undefined);
    }
    const route = this.routes.get(target);
    if (!route) return false;

    const { nth, lasting, ratio = 1 } = this.action;
    const { times = nth === undefined || lasting !== undefined ? Infinity : 1 } = this.action;
    const sinceFirst = ++route.seen - (nth ?? 1);
    if (!(route.draw() < ratio && sinceFirst >= 0 && sinceFirst < times)) return false;
    route.firstAt ??= now;
    return lasting === undefined || now < route.firstAt + parseDuration(lasting);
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
  now: number,
): Action | undefined {
  let struck: Action | undefined;
  for (const fault of faults) if (fault.strikes(target, now)) struck ??= fault.action;
  return struck;
}
