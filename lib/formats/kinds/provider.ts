import type { Auth } from './auth';
import type { DurationText, HeaderName, Identifier, Metadata, Status } from './common';
import type { Limit } from './limits';
import type { Pagination } from './paging';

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
