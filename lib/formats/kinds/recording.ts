import type { Auth } from './auth';
import type { Count, Method, Name, Path } from './common';
import type { Limit } from './limits';
import type { Pagination } from './paging';
import type { ErrorSemantics } from './provider';

/** What a value is taken for, which decides the form of its pseudonym. */
export type ValueKind =
  | 'id'
  | 'name'
  | 'serial'
  | 'mac'
  | 'imei'
  | 'imsi'
  | 'iccid'
  | 'ip'
  | 'hostname'
  | 'email'
  | 'phone'
  | 'coordinate'
  | 'address'
  | 'secret';

/**
 * A dotted path into a body, with `[*]` for every element and `*` for every key. A path that ends
 * in `*~` means the keys themselves. `(query)`, `(variables)` and `(request)` lead into the request.
 * @title body path
 * @pattern ^(\[\*\]|[^.\[\]]+)(\[\*\]|\.[^.\[\]]+)*$
 */
export type BodyPath = string;

/** The file that `record --anonymize` reads. */
export interface AnonymizeRules {
  replace?: { path: BodyPath; as: ValueKind | 'ipv4' | 'ipv6' }[];
  /** Values that stay as they are. A credential is replaced even here. */
  keep?: BodyPath[];
}

/** A recording's `index.yaml`. */
export interface RecordingIndex {
  apiVersion: 'tapyr/v1alpha1';
  kind: 'Recording';
  provider: {
    name: Name;
    auth: Exclude<Auth['type'], undefined>;
    /** The header's name, for the auth type `header`. */
    authHeader?: string;
    basePath?: Path;
    errors?: ErrorSemantics;
    limits?: Limit[];
  };
  jobs: RecordedJob[];
  /** Keys in the bodies that are pseudonyms, and could be taken for the names of fields. */
  replacedKeys?: string[];
  pages: RecordedPage[];
}

export interface RecordedJob {
  name: Name;
  /** The job whose items this one fans out over. */
  parent?: Name;
  pagination?: Pagination;
  /** The dotted path of the items in a body: empty for a bare list, absent for no list. */
  itemsField?: string;
  /** How many of its runs failed. */
  failures?: Count;
}

export interface RecordedPage {
  job: Name;
  /** Pages with the same job and run are one list, in order. */
  run: Count;
  method: Method;
  path: Path;
  /** The path's variables, and the parameters that the account or a parent's item filled. */
  vars: Record<string, string>;
  query: Record<string, string | string[]>;
  /** A POST's body. */
  body?: string;
  status: Count;
  /** The provider's rate-limit headers, and no others. */
  headers: Record<string, string>;
  /**
   * @title recorded file
   * @pattern ^[a-z0-9][a-z0-9-]*\/\d+\.json$
   */
  file?: string;
  /** Why there is no file. */
  skipped?: string;
}
