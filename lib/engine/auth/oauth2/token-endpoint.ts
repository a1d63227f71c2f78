import { basicAuthorization, FORM_TYPE, type PlainRequest } from '../../../base/http/http';
import { defaultTokenEndpoint } from '../../../formats/url-template';
import type { AuthAttempt, AuthEndpoint } from '../scheme';
import type { Client, Clients } from './clients';
import { refuse } from './replies';

/** One `grant_type`. */
export interface Grant {
  /** The parameters without which a request is malformed. */
  needs?: string[];
  check(form: URLSearchParams, caller: string): AuthAttempt;
}

/** Extensions such as `resource` may repeat, and the parameters of the grants may not. */
const SINGLE = [
  'grant_type',
  'client_id',
  'client_secret',
  'code',
  'code_verifier',
  'redirect_uri',
  'refresh_token',
  'device_code',
];

export function tokenEndpoint(
  tokenURL: string,
  clients: Clients,
  grants: ReadonlyMap<string, Grant>,
  example: AuthEndpoint['example'],
): AuthEndpoint {
  function check(request: PlainRequest): AuthAttempt {
    const form = new URLSearchParams(request.body);
    const type = form.get('grant_type');
    if (!type) return refuse('invalid_request', 'Send grant_type in a form-encoded body.');
    const repeated = SINGLE.find((name) => form.getAll(name).length > 1);
    if (repeated) return refuse('invalid_request', `Send ${repeated} only once.`);

    const caller = clients.authenticate(request, form);
    if (typeof caller !== 'string') return caller;
    const grant = grants.get(type);
    if (!grant) return refuse('unsupported_grant_type', 'This grant type is not supported.');
    const missing = grant.needs?.find((name) => !form.get(name));
    return missing ? refuse('invalid_request', `Send ${missing}.`) : grant.check(form, caller);
  }
  const { path } = defaultTokenEndpoint(tokenURL);
  return { purpose: 'token', method: 'POST', path, fromRoot: true, check, example };
}

export function exampleGrant(
  { clientId, clientSecret = '' }: Client,
  fields: Record<string, string>,
): AuthEndpoint['example'] {
  return {
    headers: {
      Authorization: basicAuthorization(clientId, clientSecret),
      'Content-Type': FORM_TYPE,
    },
    body: new URLSearchParams(fields).toString(),
  };
}
