export const OAUTH = {
  provider: {
    auth: {
      type: 'oauth2_client_credentials',
      oauth2ClientCredentials: {
        tokenURL: 'https://login.shop.test/token',
        clientId: { secret: 'id' },
        clientSecret: { secret: 'secret' },
      },
    },
  },
  simulation: { auth: { accept: { clients: [{ clientId: 'app', clientSecret: 'app-secret' }] } } },
};

export function requestToken(sim, fields = {}) {
  const form = { grant_type: 'client_credentials', client_id: 'app', client_secret: 'app-secret' };
  return sim.fetch(sim.tokenUrl, {
    method: 'POST',
    body: new URLSearchParams({ ...form, ...fields }),
  });
}

export const tokensFrom = async (sim, fields) => (await requestToken(sim, fields)).json();

export function sessions(apply = { header: 'Authorization', format: 'Bearer {token}' }) {
  const sessionLogin = {
    request: { path: '/login' },
    token: 'response.body.token',
    apply,
    logout: { path: '/logout' },
  };
  return {
    provider: { auth: { type: 'session_login', sessionLogin } },
    simulation: { auth: { accept: { logins: [{ username: 'admin', password: 'open-sesame' }] } } },
  };
}

export function logIn(sim, password = 'open-sesame') {
  const body = JSON.stringify({ user: 'admin', pass: password });
  return sim.fetch(`${sim.baseUrl}/login`, { method: 'POST', body });
}
