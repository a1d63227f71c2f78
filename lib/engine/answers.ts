import { STATUS_CODES } from 'node:http';
import { JSON_TYPE, lowerCaseNames, type PlainReply, type PlainRequest } from '../base/http/http';
import { fillFrom } from '../base/http/path-template';
import { mapStrings, mapValues, stringifyJson } from '../base/json/json';
import type { ErrorRules } from '../formats/error-semantics';
import type { Answer } from '../formats/kinds/common';
import type { Refusal } from '../formats/kinds/limits';
import type { ErrorAnswers } from '../formats/kinds/simulation';

const STANDARD = {
  authFailed: { error: 'unauthorized', message: 'The credentials are wrong or have expired.' },
  authMissing: { error: 'unauthorized', message: 'The request has no credentials.' },
  loginFailed: { error: 'unauthorized', message: 'Wrong username or password.' },
  notFound: { error: 'not_found', message: 'There is no such route.' },
  objectNotFound: { error: 'not_found', message: 'There is no such object.' },
  badRequest: { error: 'bad_request', message: 'The request is malformed.' },
  badCursor: { error: 'bad_request', message: 'The cursor is not valid.' },
};

export type Situation = keyof typeof STANDARD;

const FALLBACK: Partial<Record<Situation, Situation>> = {
  authMissing: 'authFailed',
  loginFailed: 'authFailed',
  objectNotFound: 'notFound',
  badCursor: 'badRequest',
};

/** A narrower answer over a wider one. A new body does not keep the content type of the old. */
function layer<T extends Answer>(wide: T | undefined, narrow: T | undefined): T {
  const contentType =
    narrow?.contentType ?? (narrow?.body === undefined ? wide?.contentType : undefined);
  const headers = { ...lowerCaseNames(wide?.headers), ...lowerCaseNames(narrow?.headers) };
  return { ...wide, ...narrow, contentType, headers } as T;
}

/** Words failures as the package declares them, or else in the simulator's own form. */
export class Answers {
  constructor(
    private readonly declared: ErrorAnswers,
    private readonly rules: ErrorRules,
  ) {}

  failure(
    situation: Situation,
    request: PlainRequest,
    details: Record<string, string> = {},
  ): PlainReply {
    const { error, message } = STANDARD[situation];
    const answer = layer(this.declared[FALLBACK[situation] ?? situation], this.declared[situation]);
    const status = { unauthorized: this.rules.authFailed[0]!, not_found: 404 }[error] ?? 400;
    return compose({ status, ...answer }, error, request, { message, ...details });
  }

  refusalOf(own: Refusal | undefined): Refusal {
    return { status: this.rules.rateLimited[0]!, ...layer(this.declared.rateLimited, own) };
  }

  refusal(
    refusal: Refusal,
    request: PlainRequest,
    details: { limit: string; retryAfter: string },
  ): PlainReply {
    const message = `The limit "${details.limit}" is used up.`;
    return compose(refusal, 'rate_limited', request, { message, ...details });
  }

  injected(action: Answer, request: PlainRequest): PlainReply {
    const status = action.status ?? this.declared.injected?.status ?? this.rules.retryable[0]!;
    const wide = (status === 429 && this.declared.rateLimited) || this.declared.injected;
    const message = STATUS_CODES[status] ?? 'Error';
    return compose({ ...layer<Answer>(wide, action), status }, 'injected_error', request, {
      message,
    });
  }
}

function compose(
  answer: Answer,
  error: string,
  request: PlainRequest,
  details: Record<string, string>,
): PlainReply {
  const status = answer.status!;
  const values = { status: String(status), method: request.method, path: request.path, ...details };
  const fill = (text: string): string => fillFrom(text, values);

  const body = mapStrings(
    answer.body === undefined ? { error, message: '{message}' } : answer.body,
    fill,
  );
  const isText = typeof body === 'string';
  const contentType = answer.contentType ?? (isText ? 'text/plain; charset=utf-8' : JSON_TYPE);
  return {
    status,
    headers: { 'content-type': contentType, ...mapValues(answer.headers ?? {}, fill) },
    body: isText ? body : stringifyJson(body),
  };
}
