export const LOGIN = 'https://login.shop.test';
export const BACK = 'https://app.test/back';

/** The specs of an API with the authorization-code and device flows. */
export function consenting({ block = {}, client = {}, auth = {} } = {}) {
  const oauth2AuthorizationCode = {
    authorizeURL: `${LOGIN}/authorize`,
    tokenURL: `${LOGIN}/token`,
    deviceAuthorizationURL: `${LOGIN}/device`,
    redirectURL: BACK,
    clientId: { secret: 'id' },
    clientSecret: { secret: 'secret' },
    refreshToken: { secret: 'refresh' },
    ...block,
  };
  const authorizationCode = [
    {
      clientId: 'app',
      clientSecret: 'app-secret',
      refreshTokens: ['first-refresh'],
      rotate: true,
      ...client,
    },
    { clientId: 'public' },
  ];
  return {
    provider: { auth: { type: 'oauth2_authorization_code', oauth2AuthorizationCode } },
    simulation: { auth: { accept: { authorizationCode }, ...auth } },
  };
}
