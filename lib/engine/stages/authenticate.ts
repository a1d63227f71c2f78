import { lowerCaseNames, type PlainReply } from '../../base/http/http';
import type { AuthAttempt, AuthEndpoint } from '../auth/scheme';
import type { Call } from '../call';
import type { World } from '../world';

/** Finds out who is calling, or gives the answer to wrong credentials. */
export function authenticate(world: World, call: Call): PlainReply | undefined {
  const { scheme, answers } = world;
  const { request } = call;
  const endpoint = call.target!.auth;
  let caller: string | undefined;

  if (endpoint) {
    const attempt = endpoint.check(request);
    if ('refusal' in attempt) return refuse(world, call, attempt);
    caller = attempt.caller;
  } else {
    call.credential = scheme.credentialOf(request);
    caller = scheme.callerOf(call.credential);
    if (caller === undefined) {
      return answers.failure(call.credential === undefined ? 'authMissing' : 'authFailed', request);
    }
  }
  const provider = world.setup.contents.provider.metadata.name;
  call.requester = {
    provider,
    account: caller,
    target: caller,
    credential: caller,
    vars: call.entry.vars,
  };
  return undefined;
}

export function grant(world: World, call: Call, endpoint: AuthEndpoint): Call {
  // Checked again, since another request may have spent the same refresh token during the latency.
  const attempt = endpoint.check(call.request);
  if ('refusal' in attempt) return call.end('auth_failed', refuse(world, call, attempt));

  const reply = attempt.grant();
  if (endpoint.purpose === 'logout') {
    world.totals.loggedOut++;
  } else {
    const canLogOut = world.scheme.endpoints!.some(({ purpose }) => purpose === 'logout');
    call.notes.grant = { validTokens: world.accessTokens.countValid(attempt.caller), canLogOut };
  }
  return call.end('served', copyOf(reply));
}

function refuse(
  world: World,
  call: Call,
  attempt: Extract<AuthAttempt, { refusal: unknown }>,
): PlainReply {
  const { refusal } = attempt;
  call.credential = attempt.credential;
  call.notes.staleRefreshToken = attempt.staleRefreshToken;
  return typeof refusal === 'string'
    ? world.answers.failure(refusal, call.request)
    : copyOf(refusal);
}

/** A plugin may hand out one reply again and again, and headers are added to it later. */
function copyOf(reply: PlainReply): PlainReply {
  return { ...reply, headers: lowerCaseNames(reply.headers) };
}
