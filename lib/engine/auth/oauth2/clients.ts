import type { PlainReply, PlainRequest } from '../../../base/http/http';
import type { Guests } from '../any-credential';
import { basicCredentialOf, callerAt } from '../authorization';
import type { AuthAttempt } from '../scheme';
import { oauthError } from './replies';

export interface Client {
  clientId: string;
  /** A public client has none. */
  clientSecret?: string;
}

export const EXAMPLE_CLIENT: Client = { clientId: 'sim-client', clientSecret: 'sim-secret' };

/** The registered clients. Each method gives the caller's name, or the refusal. */
export class Clients {
  constructor(
    private readonly listed: readonly Client[],
    private readonly guests: Guests,
  ) {}

  /** By id alone, where no secret travels. */
  identify(id: string | null): string | AuthAttempt {
    const index = this.listed.findIndex(({ clientId }) => clientId === id);
    return this.nameAt(index) ?? this.guests(id ?? '') ?? { refusal: invalidClient() };
  }

  /** By id and secret, in the Authorization header or the form. */
  authenticate(request: PlainRequest, form: URLSearchParams): string | AuthAttempt {
    const inHeader = basicCredentialOf(request);
    const credential =
      inHeader ?? `${form.get('client_id') ?? ''}:${form.get('client_secret') ?? ''}`;
    // The RFC has both parts form-encoded inside the header. Many clients send them as they are.
    const readings = inHeader ? [formDecoded(inHeader), inHeader] : [credential];
    const index = this.listed.findIndex((client) => readings.some((one) => proves(one, client)));
    const id = inHeader === undefined ? form.get('client_id') : readings[0]!.split(':')[0];
    const caller = this.nameAt(index) ?? this.guests(id ?? '');
    if (caller !== undefined) return caller;

    const refusal = invalidClient();
    if (inHeader !== undefined) refusal.headers['www-authenticate'] = 'Basic realm="token"';
    return { refusal, credential };
  }

  /** An id that is listed twice, as while its secret is being changed, is one client. */
  nameAt(index: number): string | undefined {
    const id = this.listed[index]?.clientId;
    return callerAt(
      'client',
      this.listed.findIndex(({ clientId }) => clientId === id),
    );
  }
}

function invalidClient(): PlainReply {
  return oauthError(401, 'invalid_client', 'Unknown client, or wrong secret.');
}

function proves(pair: string, { clientId, clientSecret }: Client): boolean {
  return clientSecret === undefined
    ? pair.startsWith(`${clientId}:`)
    : pair === `${clientId}:${clientSecret}`;
}

function formDecoded(text: string): string {
  return new URLSearchParams(`=${text.replaceAll('&', '%26')}`).get('')!;
}
