import { lowerCaseNames } from '../base/http/http';
import { SECOND_MS } from '../base/time/duration';
import type { LimitState } from '../formats/kinds/response-function';
import type { SimulationSpec } from '../formats/kinds/simulation';
import { parseLimitReference } from '../formats/limit-reference';
import type { Budget, Claim } from './budget/budget';
import type { Counter } from './budget/counter';
import type { Call } from './call';

interface Header {
  name: string;
  text: string;
  reference: { limit: string; field: string } | undefined;
}

function compileHeaders(headers: Record<string, string> | undefined): Header[] {
  const entries = Object.entries(lowerCaseNames(headers));
  return entries.map(([name, text]) => ({ name, text, reference: parseLimitReference(text) }));
}

function stateOf(counter: Counter, call: Call): LimitState {
  const { max, used, remaining, resetAt } = counter.read(call.now);
  return {
    max,
    used: Math.min(used, max),
    remaining,
    reset: Math.ceil((resetAt - call.now) / SECOND_MS),
    resetEpoch: Math.ceil((resetAt + call.phase.skewMs) / SECOND_MS),
  };
}

/** Shows a caller the state of its limits, in headers and to templates. */
export class LimitHeaders {
  /** The simulation's headers that are plain text, which go on every answer. */
  readonly constant: Record<string, string>;
  private readonly readings: Header[];
  private readonly ofLimit = new Map<string, Header[]>();

  constructor(
    { headers, limits = {} }: SimulationSpec,
    private readonly budget: Budget,
  ) {
    const shared = compileHeaders(headers);
    const constants = shared.filter(({ reference }) => !reference);
    this.constant = Object.fromEntries(constants.map(({ name, text }) => [name, text]));
    this.readings = shared.filter(({ reference }) => reference);
    for (const [name, limit] of Object.entries(limits)) {
      if (limit.headers) this.ofLimit.set(name, compileHeaders(limit.headers));
    }
  }

  headersFor(call: Call): Record<string, string> {
    const headers: Record<string, string> = {};
    this.write(this.readings, call, headers);
    if (this.ofLimit.size === 0) return headers;

    // The limit that is closest to refusing comes last, and so keeps any name that is shared.
    const left = (claim: Claim): number => claim.counter.read(call.now).remaining;
    const shown = call.claims.filter((claim) => this.ofLimit.has(claim.meter.limit.name));
    shown.sort((one, other) => one.waitMs - other.waitMs || left(other) - left(one));
    for (const claim of shown) this.write(this.ofLimit.get(claim.meter.limit.name)!, call, headers);
    return headers;
  }

  statesFor(call: Call): Record<string, LimitState> {
    const states = [...this.budget.meters.keys()].map(
      (name) => [name, this.stateFor(name, call)] as const,
    );
    return Object.fromEntries(states.flatMap(([name, state]) => (state ? [[name, state]] : [])));
  }

  /** The name of a header that tells when this limit resets. */
  resetHeaderOf(limit: string): string | undefined {
    const headers = [...this.readings, ...(this.ofLimit.get(limit) ?? [])];
    return headers.find(
      ({ reference }) => reference?.limit === limit && reference.field.startsWith('reset'),
    )?.name;
  }

  private write(headers: Header[], call: Call, into: Record<string, string>): void {
    let limit: string | undefined;
    let state: LimitState | undefined;
    for (const { name, text, reference } of headers) {
      if (!reference) {
        into[name] = text;
        continue;
      }
      if (reference.limit !== limit) state = this.stateFor((limit = reference.limit), call);
      if (state) into[name] = String(state[reference.field as keyof LimitState]);
    }
  }

  private stateFor(limit: string, call: Call): LimitState | undefined {
    const meter = this.budget.meters.get(limit)!;
    const counter =
      call.claims.find((claim) => claim.meter === meter)?.counter ??
      this.budget.peek(meter, call.target!, call.requester!, call.now);
    return counter && stateOf(counter, call);
  }
}
