import { isRecord } from '../../base/json/json';
import type { Auth, SimulatedAuth } from '../kinds/auth';
import type { ShortAuth } from '../kinds/short-form';
import type { Place } from '../place';

/** Splits what a client declares from what only the simulator knows. */
export function expandAuth(
  auth: ShortAuth | undefined,
  place: Place,
): { declared?: Auth; simulated?: SimulatedAuth } {
  if (!auth) return {};
  const {
    accept,
    alsoIn,
    schemes,
    tokenLifetime,
    loginResponse,
    logoutResponse,
    refresh,
    oauth2,
    ...blocks
  } = auth;
  const simulated: SimulatedAuth = {
    accept,
    alsoIn,
    schemes,
    tokenLifetime,
    loginResponse,
    logoutResponse,
    refresh,
  };
  if (auth.type !== undefined) return { declared: blocks as Auth, simulated };

  place.needsOneOf(auth, ['bearer', 'header', 'basic', 'oauth2', 'type']);
  const accepting = (
    declared: Auth,
    own: SimulatedAuth['accept'],
  ): ReturnType<typeof expandAuth> => ({
    declared,
    simulated: { ...simulated, accept: { ...own, ...accept } },
  });
  const text = (value: unknown, ...field: string[]): string => {
    if (typeof value !== 'string')
      place.at(...field).report('must be the text that the simulator accepts');
    return value as string;
  };

  const { bearer, header, basic } = auth;
  if (bearer !== undefined) {
    const keys = [bearer].flat().map((key) => text(isRecord(key) ? key.token : key, 'bearer'));
    return accepting({ type: 'bearer', bearer: { token: keys[0] ?? '' } }, { bearer: keys });
  }
  if (header)
    return accepting(
      { type: 'header', header },
      { header: [text(header.value, 'header', 'value')] },
    );
  if (basic) {
    const login = {
      username: text(basic.username, 'basic', 'username'),
      password: text(basic.password, 'basic', 'password'),
    };
    return accepting({ type: 'basic', basic }, { basic: [login] });
  }
  if (!oauth2) return {};
  const { tokenPath: tokenURL = '/oauth/token', ...client } = oauth2;
  return accepting(
    { type: 'oauth2_client_credentials', oauth2ClientCredentials: { tokenURL, ...client } },
    { clients: [client] },
  );
}
