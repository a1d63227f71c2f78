/** One member of a set of the synthetic inventory. */
export interface InventoryItem {
  /** The name of its set. */
  readonly name: string;
  /** Its position in the set, from 0. */
  readonly index: number;
  /** Its position under its parent, from 0. */
  readonly n: number;
  /** `<set>-<index>` */
  readonly key: string;
  readonly parent: InventoryItem | null;
}

/** A limit as the present caller sees it. */
export interface LimitState {
  max: number;
  used: number;
  remaining: number;
  /** Seconds until the reset. */
  reset: number;
  /** The reset in Unix seconds. */
  resetEpoch: number;
}

/** What a template or a response function can read. */
export interface ResponseContext {
  readonly vars: Readonly<Record<string, string>>;
  /** The first value of each parameter. */
  readonly query: Readonly<Record<string, string>>;
  readonly request: {
    readonly method: string;
    readonly path: string;
    /** The scheme, host and port that the client used. */
    readonly origin: string;
    /** By lower-case name. */
    readonly headers: Readonly<Record<string, string>>;
    /** A JSON body's value, or a form's fields. */
    readonly body: CostedRequest['body'];
  };
  readonly inventory: Readonly<Record<string, readonly InventoryItem[]>>;
  readonly limits: Readonly<Record<string, LimitState>>;
  readonly now: Date;
}

/**
 * Returns, at once or as a promise: a value to send as JSON, bytes, a stream, a Response, an async
 * iterable of events, or `undefined` for an object that does not exist.
 */
export type ResponseFunction = (
  context: ResponseContext & {
    /** Answers with another status. */
    readonly status: (status: number) => void;
  },
) => unknown;

/** A request as a cost sees it. */
export interface CostedRequest {
  readonly method: string;
  readonly path: string;
  /** The first value of each parameter. */
  readonly query: Readonly<Record<string, string>>;
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** A JSON body's value, or a form's fields. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  readonly body: any;
  /** The body as it was sent. */
  readonly text: string;
}

export type CostFunction = (context: { request: CostedRequest }) => number;

/** The `body` of an event stream is the list of its events' data. */
export type FinalCostFunction = (context: {
  request: CostedRequest;
  response: { status: number; body: CostedRequest['body'] };
}) => number;
