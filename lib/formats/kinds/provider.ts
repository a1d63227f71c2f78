import type {
  Cel,
  Count,
  DurationText,
  HeaderName,
  Identifier,
  Metadata,
  Method,
  Name,
  Path,
  PositiveCount,
  RateText,
  SecretValue,
  Status,
} from './common';

/** An API as its clients and its simulator both see it: address, auth, paging and limits. */
export interface ProviderDocument {
  apiVersion: 'tapyr/v1alpha1';
  kind: 'Provider';
  metadata: ProviderMetadata;
  spec: ProviderSpec;
}

export interface ProviderMetadata extends Metadata {
  /**
   * @title version
   * @pattern ^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$
   */
  version: string;
  docs?: string;
  displayName?: string;
  categories?: string[];
  maintainers?: (string | Record<string, string>)[];
  tier?: string;
  validation?: {
    status: 'simulator' | 'real-platform';
    date?: string;
    platformVersion?: string;
    notes?: string;
  };
}

export interface ProviderSpec {
  /** A Go template over `.params`, with `default`, `trimSuffix`, `lower` and `upper`. */
  baseURL?: string;
  params?: Parameter[];
  secrets?: Parameter[];
  defaults?: { headers?: Record<string, string>; timeout?: DurationText };
  /** Other hosts that a client may follow a redirect to, such as `*.example.test`. */
  redirects?: { hosts: string[] };
  errors?: ErrorSemantics;
  auth?: Auth;
  pagination?: Pagination;
  limits?: Limit[];
}

export interface Parameter {
  name: Identifier;
  required?: boolean;
  description?: string;
}

/** @minItems 1 */
export type Statuses = Status[];

/** What statuses mean. The simulator answers with the first of a list. */
export interface ErrorSemantics {
  rateLimited?: {
    statuses?: Statuses;
    retryAfterHeader?: HeaderName;
    /** How long a client waits after a refusal that names no wait. */
    defaultPenalty?: DurationText;
    /** Which of the request's limits a client then holds back. */
    penalize?: 'narrowest' | 'all';
  };
  authFailed?: { statuses?: Statuses };
  retryable?: { statuses?: Statuses };
}

/** A `type`, and the block that is named after it. */
export interface Auth {
  type?:
    | 'none'
    | 'bearer'
    | 'header'
    | 'basic'
    | 'oauth2_client_credentials'
    | 'session_login'
    | 'plugin';
  bearer?: { token: SecretValue };
  header?: { name: HeaderName; value: SecretValue; format?: string };
  basic?: { username: SecretValue; password: SecretValue };
  oauth2ClientCredentials?: OAuth2ClientCredentials;
  sessionLogin?: SessionLogin;
  plugin?: { name: string; config?: Record<string, unknown> };
}

export interface OAuth2ClientCredentials {
  /** A Go template, like `baseURL`. */
  tokenURL: string;
  clientId: SecretValue;
  clientSecret: SecretValue;
  scopes?: string[];
  audience?: string;
  extraParams?: Record<string, string>;
  authStyle?: 'header' | 'body';
}

export interface SessionLogin {
  request: {
    method?: Method;
    path: Path;
    headers?: Record<string, SecretValue>;
    body?: Record<string, SecretValue>;
  };
  token: Cel;
  expiresIn?: Cel;
  /** How the token is sent: in `header` with `format` (`{token}`), or in `cookie`. */
  apply: { header?: HeaderName; format?: string; cookie?: HeaderName };
  refreshBefore?: DurationText;
  perTarget?: boolean;
  logout?: { method?: Method; path: Path };
}

export type PaginationType = 'none' | 'offset' | 'page' | 'link_header' | 'cursor' | 'expression';

/** A `type`, and the block that is named after it. */
export interface Pagination {
  type: PaginationType;
  maxPages?: PositiveCount;
  offset?: {
    offsetParam: string;
    limitParam: string;
    pageSize: PositiveCount;
    start?: Count;
    stop?: Cel;
    total?: Cel;
  };
  page?: {
    pageParam: string;
    sizeParam?: string;
    pageSize?: PositiveCount;
    start?: Count;
    stop?: Cel;
    total?: Cel;
  };
  linkHeader?: { pageSizeParam?: string; pageSize?: PositiveCount; rel?: HeaderName };
  cursor?: {
    /** Where a client finds the next cursor. Default: the X-Next-Cursor header. */
    cursor?: Cel;
    param?: string;
    header?: HeaderName;
    pageSizeParam?: string;
    pageSize?: PositiveCount;
  };
  expression?: { next: Cel };
}

export type LimitKind = 'rate' | 'concurrency' | 'quota';

export interface Limit {
  name: Name;
  kind: LimitKind;
  description?: string;
  source?: { kind: 'vendor-docs' | 'measured' | 'assumed'; url?: string; date?: string };
  /** Each combination of these has its own counter. */
  scope?: { by?: ScopePart[] };
  appliesTo?: RequestSelector & {
    requestsWithVar?: Identifier | Identifier[];
    authRequests?: AuthRequests;
  };
  /** What a request spends of a rate or a quota. The first match wins; without one it is 1. */
  costs?: (RequestSelector & { cost: Count })[];
  rate?: RateText;
  burst?: PositiveCount;
  max?: Count | 'auto';
  /** With `max: auto`, what the simulator enforces and a client starts from. */
  initialMax?: Count;
  window?: QuotaWindow;
  /** The headers from which a client corrects its own count. */
  sync?: { limitHeader?: HeaderName; remainingHeader?: HeaderName; resetHeader?: HeaderName };
}

/**
 * @title scope
 * @pattern ^(instance|provider|account|target|credential|endpoint|var:[A-Za-z_][A-Za-z0-9_]*)$
 */
export type ScopePart = string;

export type AuthRequests = 'include' | 'only' | 'exclude';

export interface RequestSelector {
  /** Globs over the templated path: `*` stays in a segment, `**` is zero or more segments. */
  endpoints?: string[];
  methods?: Method[];
}

export type Weekday =
  'monday' | 'tuesday' | 'wednesday' | 'thursday' | 'friday' | 'saturday' | 'sunday';

/** One of `rolling`, `fromFirstRequest` and `period`. */
export interface QuotaWindow {
  rolling?: DurationText;
  /** A window of this length that opens at its first request. */
  fromFirstRequest?: DurationText;
  period?: 'minute' | 'hour' | 'day' | 'week' | 'month';
  /**
   * @title time of day
   * @pattern ^([01]\d|2[0-3]):[0-5]\d$
   */
  resetAt?: string;
  /** An IANA name, such as Europe/Paris. Default: UTC. */
  timezone?: string;
  weekStart?: Weekday;
  /**
   * @asType integer
   * @minimum 1
   * @maximum 31
   */
  monthDay?: number;
}
