import type { Job } from '../collector/config/jobs';
import { pathVariablesOf } from '../collector/requests';
import type { RawPage } from '../collector/run-instance';
import { type JsonTree, tryParseTree } from '../core/json-tree';
import { errorRulesOf } from '../documents/error-semantics';
import type { ProviderSpec } from '../documents/kinds/provider';
import { headerOf, type ReplayResponse, textOf } from '../replay/response';

/** One answer, not yet anonymized. It lives in memory only. */
export interface Capture {
  job: Job;
  run: number;
  vars: Record<string, string>;
  query: URLSearchParams;
  requestBody: JsonTree | undefined;
  status: number;
  headers: Record<string, string>;
  body: JsonTree | undefined;
  /** Why there is no body. */
  skipped: string | undefined;
}

export function rateLimitHeadersOf(spec: Pick<ProviderSpec, 'limits' | 'errors'>): string[] {
  const synced = (spec.limits ?? []).flatMap(({ sync = {} }) => Object.values(sync));
  return [
    ...new Set(
      [...synced, errorRulesOf(spec).retryAfterHeader, 'retry-after'].map((name) =>
        name.toLowerCase(),
      ),
    ),
  ];
}

export function captureOf({ instance, request, response }: RawPage, run: number): Capture {
  const { job } = instance;
  const names = rateLimitHeadersOf(job.account.provider.document.spec);
  const headers = names.flatMap((name) =>
    headerOf(response, name) === undefined ? [] : [[name, headerOf(response, name)!] as const],
  );
  const body = response.truncated ? undefined : tryParseTree(textOf(response));
  return {
    job,
    run,
    vars: pathVariablesOf(instance),
    query: new URL(request.url).searchParams,
    requestBody:
      request.body === undefined ? undefined : (tryParseTree(request.body) ?? request.body),
    status: response.status,
    headers: Object.fromEntries(headers),
    body,
    skipped: body === undefined ? whyNoBody(response) : undefined,
  };
}

function whyNoBody({ error, truncated, size }: ReplayResponse): string {
  if (error !== undefined) return 'no whole answer arrived';
  if (truncated) return `the body was truncated at ${size} bytes`;
  return size === 0 ? 'the body is empty' : 'the body is not JSON';
}
