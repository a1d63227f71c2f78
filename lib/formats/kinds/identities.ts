/** The file that `replay --identities` reads, and what the replay engine is prepared with. */
export interface IdentitiesFile {
  identities: Identity[];
  /** Steps to log in with, by the name that an identity's `flow` gives. */
  flows?: Record<string, FlowStep[]>;
}

/** Someone to send requests as. */
export interface Identity {
  name: string;
  /** Identities are ordered by rank, then by name. Default: 0. */
  rank?: number;
  headers?: Record<string, string>;
  cookies?: Record<string, string>;
  bearer?: string;
  basic?: { username: string; password: string };
  /** One request, made once and never retried, that yields this identity's credentials. */
  refresh?: { request: SetupRequest; extract: Extraction[] };
  flow?: string;
}

export interface SetupRequest {
  /** Default: GET, or POST with a body. */
  method?: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
}

/** A value taken from an answer. */
export interface Extraction {
  /** Later steps of a flow use the value as `{name}`. */
  name?: string;
  from: 'body-json' | 'body-regex' | 'header' | 'cookie';
  /** A dotted path such as `$.token`, a regular expression, or a header's or cookie's name. */
  expr: string;
  inject?: {
    into: 'header' | 'query' | 'cookie' | 'body-json';
    key: string;
    /** Such as `Bearer {value}`. */
    format?: string;
  };
  /** In a flow: this step and those after it run again before every variant. */
  volatile?: boolean;
}

/** One of `request` and `oauth2`. */
export interface FlowStep {
  name: string;
  request?: SetupRequest;
  /** Without `extract`, its access token is sent as a bearer token. */
  oauth2?: {
    grant: 'client_credentials' | 'refresh_token';
    tokenUrl: string;
    clientId: string;
    clientSecret?: string;
    refreshToken?: string;
    scopes?: string[];
  };
  extract?: Extraction[];
}
