import { jsonReply, type PlainReply } from '../../../base/http/http';
import type { AuthAttempt } from '../scheme';

/** An answer of a token endpoint, which RFC 6749 forbids caches to keep. */
export function tokenReply(status: number, body: object): PlainReply {
  const reply = jsonReply(status, body);
  reply.headers['cache-control'] = 'no-store';
  return reply;
}

export function oauthError(status: number, error: string, description: string): PlainReply {
  return tokenReply(status, { error, error_description: description });
}

/** A 400. `credential` is what was presented, so that a client which repeats it can be told. */
export function refuse(error: string, description: string, credential?: string): AuthAttempt {
  return { refusal: oauthError(400, error, description), credential };
}

export function grantReply(
  accessToken: string,
  lifetimeSeconds: number,
  refreshToken?: string,
): PlainReply {
  return tokenReply(200, {
    access_token: accessToken,
    token_type: 'Bearer',
    expires_in: lifetimeSeconds,
    refresh_token: refreshToken,
  });
}
