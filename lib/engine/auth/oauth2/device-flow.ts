import type { PlainReply, PlainRequest } from '../../../base/http/http';
import { SECOND_MS } from '../../../base/time/duration';
import { defaultTokenEndpoint } from '../../../formats/url-template';
import type { AuthAttempt, AuthEndpoint } from '../scheme';
import { recentEntries } from '../token-store';
import { CODE_LIFETIME_MS, type FlowServices } from './flow-services';
import { oauthError, refuse, tokenReply } from './replies';
import type { Grant } from './token-endpoint';
import type { Consent } from './token-families';

export const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';

/** The least that clients accept, so that a test in real time is soon over. */
const POLL_INTERVAL_SECONDS = 1;

interface WaitingDevice {
  consent: Consent;
  expiresAt: number;
  isApproved: boolean;
}

/** RFC 8628, with a user who approves between the first poll and the second. */
export class DeviceFlow implements Grant {
  readonly needs = ['device_code'];
  readonly endpoint: AuthEndpoint;
  private readonly devices = recentEntries<WaitingDevice>();

  constructor(
    url: string,
    private readonly verificationPath: string,
    private readonly services: FlowServices,
  ) {
    const { path } = defaultTokenEndpoint(url);
    const check = (request: PlainRequest): AuthAttempt => this.authorize(request);
    this.endpoint = { purpose: 'authorize', method: 'POST', path, fromRoot: true, check };
  }

  check(form: URLSearchParams, caller: string): AuthAttempt {
    const code = form.get('device_code')!;
    const device = this.devices.get(code);
    if (device?.consent.caller !== caller)
      return refuse('invalid_grant', 'The device code is unknown or used.', code);
    if (this.services.now() >= device.expiresAt)
      return refuse('expired_token', 'The device code has expired.', code);
    return { caller, grant: () => this.poll(code, device) };
  }

  private poll(code: string, device: WaitingDevice): PlainReply {
    if (!device.isApproved) {
      device.isApproved = true;
      return oauthError(400, 'authorization_pending', 'The user has not approved yet.');
    }
    this.devices.delete(code);
    return this.services.families.found(device.consent);
  }

  private authorize(request: PlainRequest): AuthAttempt {
    const { clients, consentTo } = this.services;
    const form = new URLSearchParams(request.body);
    // Many servers ask only for the id here. A secret that is sent must still be right.
    const hasSecret = form.has('client_secret') || request.headers.authorization !== undefined;
    const caller = hasSecret
      ? clients.authenticate(request, form)
      : clients.identify(form.get('client_id'));
    if (typeof caller !== 'string') return caller;
    return { caller, grant: () => this.issue(consentTo(caller, form), request.origin) };
  }

  private issue(consent: Consent, origin: string): PlainReply {
    const { newCode, now } = this.services;
    const code = newCode();
    this.devices.set(code, { consent, expiresAt: now() + CODE_LIFETIME_MS, isApproved: false });
    const digits = newCode().slice(-8).toUpperCase();
    return tokenReply(200, {
      device_code: code,
      user_code: `${digits.slice(0, 4)}-${digits.slice(4)}`,
      verification_uri: origin + this.verificationPath,
      expires_in: CODE_LIFETIME_MS / SECOND_MS,
      interval: POLL_INTERVAL_SECONDS,
    });
  }
}
