import { JSON_TYPE, type PlainReply, type PlainRequest } from '../../base/http/http';
import { fillFrom } from '../../base/http/path-template';
import { mapStrings, mapValues, tryParseJson } from '../../base/json/json';
import type { SessionLogin, Login } from '../../formats/kinds/auth';
import type { Guests } from './any-credential';
import { callerAt } from './authorization';
import { challengeOf, isUsable, placeReader, tokenHeaders } from './places';
import type { AuthAttempt, AuthEndpoint, AuthScheme, SchemeServices } from './scheme';
import { EXAMPLE_LOGIN } from './static-keys';

const DEFAULT_LOGIN_RESPONSE = '{"token":"{token}","expiresIn":{expiresIn}}';
const DEFAULT_LOGOUT_RESPONSE = '{"success":true}';

export function sessionScheme(
  session: SessionLogin,
  logins: Login[],
  { accessTokens, guests }: SchemeServices & { guests: Guests },
  loginResponse = DEFAULT_LOGIN_RESPONSE,
  logoutResponse = DEFAULT_LOGOUT_RESPONSE,
): AuthScheme {
  const { cookie, format = '{token}' } = session.apply;
  const read = placeReader(session.apply);

  /** A value in another format is no session of this API, and counts as none. */
  function credentialOf(request: PlainRequest): string | undefined {
    const token = read(request);
    return isUsable(token) ? token : undefined;
  }

  function checkLogin(request: PlainRequest): AuthAttempt {
    const values: string[] = [];
    mapStrings(tryParseJson(request.body), (text) => (values.push(text), text));
    const index = logins.findIndex((login) => carriesBoth(values, login));
    const caller = callerAt('user', index) ?? guests(values.join('\n'));
    if (caller === undefined) return { refusal: 'loginFailed', credential: request.body };
    return { caller, grant: () => logIn(caller, logins[index]?.username ?? caller) };
  }

  function logIn(caller: string, username: string): PlainReply {
    const token = accessTokens.issue(caller);
    const body = fillFrom(loginResponse.trim(), {
      token,
      expiresIn: String(accessTokens.lifetimeSeconds),
      username: JSON.stringify(username).slice(1, -1),
    });
    const headers: Record<string, string> = { 'content-type': JSON_TYPE };
    if (cookie)
      headers['set-cookie'] = `${cookie}=${fillFrom(format, { token })}; Path=/; HttpOnly`;
    return { status: 200, headers, body };
  }

  function checkLogout(request: PlainRequest): AuthAttempt {
    const token = credentialOf(request);
    const caller = accessTokens.callerOf(token ?? '');
    if (caller === undefined) return { refusal: 'authFailed', credential: token };
    return {
      caller,
      grant() {
        accessTokens.revoke(token!);
        return { status: 200, headers: { 'content-type': JSON_TYPE }, body: logoutResponse.trim() };
      },
    };
  }

  const { request, logout } = session;
  const example = {
    headers: { 'Content-Type': 'application/json' },
    body: exampleBody(session, logins[0] ?? EXAMPLE_LOGIN),
  };
  const endpoints: AuthEndpoint[] = [
    {
      purpose: 'token',
      method: request.method ?? 'POST',
      path: request.path,
      check: checkLogin,
      example,
    },
  ];
  if (logout) {
    endpoints.push({
      purpose: 'logout',
      method: logout.method ?? 'POST',
      path: logout.path,
      check: checkLogout,
    });
  }
  return {
    credentialOf,
    callerOf: (token = '') => accessTokens.callerOf(token),
    challenge: challengeOf(session.apply),
    endpoints,
    exampleHeaders: tokenHeaders(session.apply, '$TOKEN'),
  };
}

/** Each needs a value of its own: the username of admin/admin must not pass for its password. */
function carriesBoth(values: string[], { username, password }: Login): boolean {
  const usernameAt = values.indexOf(username);
  return usernameAt !== -1 && values.some((value, at) => value === password && at !== usernameAt);
}

function exampleBody({ request }: SessionLogin, login: Login): string {
  const fields = Object.keys(request.body ?? {});
  const passwordField = fields.find((field) => /pass|pwd|secret/i.test(field));
  if (passwordField === undefined || fields.length !== 2) return JSON.stringify(login);
  return JSON.stringify(
    mapValues(request.body!, (_, field) =>
      field === passwordField ? login.password : login.username,
    ),
  );
}
