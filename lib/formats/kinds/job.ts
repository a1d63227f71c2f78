import type {
  Cel,
  DurationText,
  Identifier,
  Metadata,
  Method,
  Name,
  Path,
  PositiveCount,
  Value,
} from './common';
import type { Pagination } from './paging';

/** A request to a provider, and how its answers become samples. */
export interface JobTemplateDocument {
  apiVersion: 'tapyr/v1alpha1';
  kind: 'JobTemplate';
  metadata: Metadata;
  spec: JobDefinition & {
    provider: Name;
    defaultInterval?: DurationText;
    defaultPriority?: Priority;
  };
}

/** A template, or a definition of its own, run for one account. */
export interface JobDocument {
  apiVersion: 'tapyr/v1alpha1';
  kind: 'Job';
  metadata: Metadata;
  spec: Partial<JobDefinition> & {
    account: Name;
    template?: string;
    interval?: DurationText;
    priority?: Priority;
    labels?: Record<string, string>;
    outputs?: string[];
    staleAfter?: DurationText;
  };
}

export type Priority = 'critical' | 'high' | 'normal' | 'low';

export interface JobDefinition {
  role?: 'metrics' | 'inventory' | 'both';
  request: JobRequest;
  pagination?: Pagination;
  estimate?: { pagesPerRun: PositiveCount };
  /** Runs once for each inventory item of a parent, named by `template` or `job`. */
  forEach?: {
    template?: string;
    job?: Name;
    vars: Record<string, Cel>;
    filter?: Cel;
    maxInstances?: PositiveCount;
  };
  extract: Extract;
}

export interface JobRequest {
  method?: Method;
  path: Path;
  query?: Record<string, Value>;
  headers?: Record<string, Value>;
  /** Text, or JSON in which `{secret}` and `{expr}` values are replaced. */
  body?: unknown;
  /** Says that a POST changes nothing. */
  readOnly?: boolean;
  /** Says that a POST may be sent again. */
  idempotent?: boolean;
  timeout?: DurationText;
}

export interface Extract {
  /** The items of a page. Default: the body. */
  items?: Cel;
  filter?: Cel;
  /** Keep the samples of the pages that arrived when a later page fails. */
  partial?: boolean;
  metrics?: MetricMapping[];
  /** Series with the value 1, whose labels carry the facts. */
  info?: { name: MetricName; help?: string; labels: Record<string, Cel>; skipIf?: Cel }[];
  inventory?: { key: Cel; fields: Record<string, Cel>; ttl?: DurationText };
  /** Like `metrics`, but once over all pages, which are in `responses`. */
  post?: MetricMapping[];
}

/**
 * @title metric name
 * @pattern ^[A-Za-z_:][A-Za-z0-9_:]*$
 */
export type MetricName = string;

export interface MetricMapping {
  name: MetricName;
  type?: 'gauge' | 'counter';
  help?: string;
  unit?: string;
  value: Cel;
  labels?: Record<string, Cel>;
  /** Samples of one series with different timestamps are a history. */
  timestamp?: Cel;
  /** Each value is an increment, and the series is a counter of their sum. */
  accumulate?: boolean;
  skipIf?: Cel;
}

/** One set of credentials for a provider. */
export interface AccountDocument {
  apiVersion: 'tapyr/v1alpha1';
  kind: 'Account';
  metadata: Metadata;
  spec: AccountSpec;
}

export interface AccountSpec extends Settings {
  provider: Name;
  /** The part of each quota, and with `scaleRates` of each rate, that this client may use. */
  budget?: {
    /**
     * @exclusiveMinimum 0
     * @maximum 1
     */
    share: number;
    scaleRates?: boolean;
  };
  /** Devices or regions that each job runs against, with settings over the account's. */
  targets?: (Settings & { name: Name })[];
  tls?: { caFile?: string; insecureSkipVerify?: boolean };
}

export interface Settings {
  params?: Record<string, string>;
  secrets?: Record<string, SecretSource>;
  labels?: Record<string, string>;
}

/**
 * One of `env` and `file`.
 * @title secret source
 */
export interface SecretSource {
  env?: Identifier;
  file?: string;
}
