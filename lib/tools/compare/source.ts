import type { Focus, Observation } from './observation';

/** One request of a source, with no credentials, and what it was answered with. */
export interface SourceEndpoint {
  method: string;
  /** With `{name}` for each variable. */
  path: string;
  vars: Record<string, string>;
  query: [name: string, value: string][];
  headers: Record<string, string>;
  body: string | undefined;
  observed: Observation;
}

/** A recording or a HAR file, reduced to one request for each endpoint. */
export interface Source {
  endpoints: SourceEndpoint[];
  focus: Focus;
  /** What goes before an endpoint's path, given the URL of a target. */
  prefixFor(target: string, path: string): string;
  /** What was left out, for the user. */
  notes: string[];
}

/** Keeps the first request of each endpoint, or its first successful one if there is any. */
export function oneForEachEndpoint<T extends { method: string; path: string; status: number }>(
  requests: readonly T[],
): T[] {
  const chosen = new Map<string, T>();
  for (const request of requests) {
    const key = `${request.method} ${request.path}`;
    const earlier = chosen.get(key);
    if (!earlier || (earlier.status >= 300 && request.status < 300)) chosen.set(key, request);
  }
  return [...chosen.values()];
}
