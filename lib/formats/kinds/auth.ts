import type { SecretValue, HeaderName, Method, Path, Cel, DurationText } from './common';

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

export interface Login {
  username: string;
  password: string;
}

/**
 * One of `header`, `query` and `cookie`.
 * @title credential place
 */
export interface CredentialPlace {
  header?: HeaderName;
  /** @minLength 1 */
  query?: string;
  cookie?: HeaderName;
  /** What surrounds the credential, as in `Bearer {value}`. */
  format?: string;
}

export interface SimulatedAuth {
  accept?: {
    /** Any credential that is not empty passes, and each is a caller of its own. */
    any?: boolean;
    bearer?: string[];
    /** Values before the provider's `format` is applied. */
    header?: string[];
    basic?: Login[];
    clients?: { clientId: string; clientSecret: string }[];
    logins?: Login[];
    /** Read by the auth plugin. */
    plugin?: Record<string, unknown>;
  };
  /** Other places in which the same key or token is accepted. */
  alsoIn?: CredentialPlace[];
  /** Authorization schemes that may carry a bearer token, in any letter case. Default: Bearer. */
  schemes?: HeaderName[];
  /** Default: 10m. */
  tokenLifetime?: DurationText;
  /** A fixture for the answer to a login, with `{token}`, `{expiresIn}` and `{username}` replaced. */
  loginResponse?: string;
  /** A fixture for the answer to a logout. */
  logoutResponse?: string;
  /** Turns on the OAuth2 refresh grant. */
  refresh?: { rotate?: boolean; lifetime?: DurationText };
}
