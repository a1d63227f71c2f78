import type {
  Answer,
  Count,
  DurationText,
  Metadata,
  Method,
  Name,
  PositiveCount,
  RateText,
} from './common';
import type { AuthRequests } from './limits';
import type { SetCount } from './simulation';

/** Faults on a timeline. */
export interface ScenarioDocument {
  apiVersion: 'tapyr/v1alpha1';
  kind: 'Scenario';
  metadata: Metadata;
  spec: ScenarioSpec;
}

export interface ScenarioSpec {
  steps?: ScenarioStep[];
}

export interface ScenarioStep {
  /** When the step starts, counted from the simulator's start. Default: 0s. */
  at?: DurationText;
  /** How long it lasts. Default: until the end. */
  for?: DurationText;
  /** Other values for limits, by name. */
  limits?: Record<string, LimitOverride>;
  /** Another client spends a quota at a steady rate. */
  externalConsumption?: {
    limit: Name;
    /** @minimum 0 */
    ratePerHour: number;
  };
  /** Spends what is left of a limit just before the chosen requests. */
  exhaust?: RequestChoice & { limit: Name };
  errors?: RequestChoice & Answer;
  /** Other fixtures, by route path. Put a method before the path to choose one route of several. */
  fixtures?: Record<string, string>;
  /** Log-normal delays with these quantiles. */
  latency?: { p50: DurationText; p99: DurationText };
  /** Every connection is dropped. */
  outage?: boolean;
  /** The connections of the chosen requests are dropped. */
  drop?: RequestChoice;
  /** The connection is cut part-way through the body. */
  cutBody?: RequestChoice & BodyPoint;
  /** The body stops part-way, for `duration` or else for ever. */
  stallBody?: RequestChoice & BodyPoint & { duration?: DurationText };
  /** Pages that are legal and unusual. */
  oddPage?: RequestChoice & { kind: PageOddity };
  /** Every token is invalidated: when the step starts, or just before the chosen requests. */
  tokenExpiry?: boolean | RequestChoice;
  /**
   * Added to every time that the server states.
   * @title signed duration
   * @pattern ^[+-]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$
   */
  clockSkew?: string;
  /** Fixtures keep seeing the time at which the step starts. */
  freezeData?: boolean;
  /** Other counts for sets, by name. Items come and go at the end, unless `at` says start. */
  inventory?: Record<string, SetCount | { count: SetCount; at?: 'start' | 'end' }>;
}

export interface LimitOverride {
  max?: Count;
  rate?: RateText;
  burst?: PositiveCount;
}

export type PageOddity = 'short' | 'empty' | 'commaInLink';

/** Which requests a fault strikes. Without any of these, it strikes them all. */
export interface RequestChoice {
  /** Globs over route paths. */
  routes?: string[];
  methods?: Method[];
  /** Token and login requests. Default: only where `routes` matches them. */
  authRequests?: AuthRequests;
  /**
   * @minimum 0
   * @maximum 1
   */
  ratio?: number;
  /** The first request to strike, counted for each route from the start of the step. */
  nth?: PositiveCount;
  /** How many requests in a row to strike. Default: 1 with `nth`. */
  times?: PositiveCount;
}

export interface BodyPoint {
  /** Default: half of the body. */
  afterBytes?: Count;
}
