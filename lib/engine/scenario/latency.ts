import { createDraw, type Draw, drawNormal } from '../../base/seeds/draws';
import { parseDuration } from '../../base/time/duration';
import type { ScenarioStep } from '../../formats/kinds/scenario';
import type { FaultTarget } from './request-fault';

/** The 99th percentile of the standard normal distribution. */
const Z_99 = 2.3263478740408408;

/** Log-normal delays, with a stream of draws for each route. */
export class Latency {
  private readonly medianMs: number;
  private readonly sigma: number;
  private readonly draws = new Map<FaultTarget, Draw>();

  constructor(
    { p50, p99 }: NonNullable<ScenarioStep['latency']>,
    private readonly seed: number,
    private readonly purpose: string,
  ) {
    this.medianMs = parseDuration(p50);
    this.sigma = this.medianMs === 0 ? 0 : Math.log(parseDuration(p99) / this.medianMs) / Z_99;
  }

  nextMs(target: FaultTarget): number {
    if (!this.draws.has(target)) {
      this.draws.set(target, createDraw(this.seed, this.purpose, target.method, target.path));
    }
    return Math.round(this.medianMs * Math.exp(this.sigma * drawNormal(this.draws.get(target)!)));
  }
}
