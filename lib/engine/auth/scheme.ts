import type { PlainReply, PlainRequest } from '../../base/http/http';
import type { Tokens } from './token-store';

/** The server's side of one way to authenticate. */
export interface AuthScheme {
  /** What the request presents, if anything. */
  credentialOf(request: PlainRequest): string | undefined;
  /**
   * Who is behind a credential; undefined if it is not valid. The name shows in `/_sim/status`, so
   * it holds no secret, and it stays the same across tokens, since quotas are counted by it.
   */
  callerOf(credential: string | undefined): string | undefined;
  /** The WWW-Authenticate header of a 401, such as `Bearer`. */
  challenge?: string;
  endpoints?: AuthEndpoint[];
  /** Headers that get a request through, for the CLI's curl line. `$TOKEN` stands for a token. */
  exampleHeaders?: Record<string, string>;
  /** The same, for a key that travels in the query. */
  exampleQuery?: string;
}

/** A token, login or logout endpoint, or one where a user authorizes a client. */
export interface AuthEndpoint {
  purpose: 'token' | 'logout' | 'authorize';
  method: string;
  /** Under the base path, unless `fromRoot` is set. */
  path: string;
  fromRoot?: boolean;
  /** Checks the credentials and spends nothing: a limit may still refuse the request. */
  check(request: PlainRequest): AuthAttempt;
  /** A request that succeeds, for the CLI's curl line. */
  example?: { query?: string; headers?: Record<string, string>; body?: string };
}

export type AuthAttempt =
  | {
      caller: string;
      /** Called once the limits have let the request through. */
      grant(): PlainReply;
    }
  | {
      /** An answer, or the name of one of the package's `errors`. */
      refusal: PlainReply | 'authFailed' | 'loginFailed';
      /** What was presented, so that a client which repeats it can be told. */
      credential?: string;
      /** The request presented a refresh token that an earlier refresh had replaced. */
      staleRefreshToken?: boolean;
    };

/** What the simulator gives every scheme. */
export interface SchemeServices {
  accessTokens: Tokens;
  refreshTokens: Tokens;
  /** The token of an Authorization header, under any of the simulation's `schemes`. */
  bearerTokenOf: (request: PlainRequest) => string | undefined;
  /** A seeded one-time code, which is blanked like a token wherever it would be shown. */
  newCode: () => string;
  /** The simulated time, in epoch milliseconds. */
  now: () => number;
}

/** The client's side of a scheme whose tokens must be fetched and renewed. */
export interface TokenSource {
  /** A token that the account was configured with, used until it is refused. */
  initialToken?: string;
  /** The longest that `initialToken` can still be valid. It is renewed in time for that. */
  initialLifetimeMs?: number;
  obtain(): Promise<{ token: string; lifetimeMs?: number }>;
  /** `obtain` uses up a stored credential, such as a rotating refresh token. Recording never calls it. */
  spendsCredential?: boolean;
  /** How long before its expiry a token is renewed. Default: 30 seconds. */
  refreshBeforeMs?: number;
  /** Default: an Authorization header with a bearer token. */
  headersFor?(token: string): Record<string, string>;
  /** Ends the session of a token that is no longer needed. */
  release?(token: string): Promise<void>;
}

/** What the collector gives every token source. */
export interface ClientServices {
  /** Without a trailing slash. */
  baseUrl: string;
  /** Sends an auth request through the budget, with retries. */
  send: (request: {
    method: string;
    url: string;
    headers?: Record<string, string>;
    body?: string;
  }) => Promise<PlainReply>;
  /** Keeps a value out of every log, error and recording. */
  conceal: (secret: string) => void;
  /** Conceals a refresh token that has replaced the last one, and hands it to `onRefreshToken`. */
  keepRefreshToken: (token: string) => Promise<void>;
}

/** A way to authenticate that the documents cannot declare. A provider names it in `auth.plugin`. */
export interface AuthPlugin {
  name: string;
  /** Called for each simulator, and again at each reset. Throw to reject `config` or `accept`. */
  simulate(
    context: SchemeServices & {
      /** The provider's `auth.plugin.config`, as written. */
      config: Readonly<Record<string, unknown>>;
      /** The simulation's `auth.accept.plugin`. */
      accept: Readonly<Record<string, unknown>>;
    },
  ): AuthScheme;
  /** Called by the collector for each account. Secrets in `config` are resolved to text. */
  connect?(context: ClientServices & { config: Readonly<Record<string, unknown>> }): TokenSource;
}
