import { messageOf, TapyrSimError } from '../../base/errors';
import { suggest } from '../../base/text/suggest';
import type { PackageContents } from '../../formats/checks/context';
import { admitGuests, type Guests, NO_GUESTS, welcoming } from './any-credential';
import { authorizationCodeScheme } from './oauth2/authorization-code';
import { clientCredentialsScheme } from './oauth2/client-credentials';
import { alsoLookingIn } from './places';
import type { AuthPlugin, AuthScheme, SchemeServices } from './scheme';
import { sessionScheme } from './session';
import { basicScheme, bearerScheme, closedScheme, headerScheme, openScheme } from './static-keys';

/** The scheme that a package declares. Loading has checked that the blocks it needs are there. */
export function selectScheme(
  contents: PackageContents,
  services: SchemeServices,
  plugins: readonly AuthPlugin[],
): AuthScheme {
  const { accept, alsoIn = [] } = contents.simulation.spec.auth ?? {};
  const guests = accept?.any ? admitGuests() : NO_GUESTS;
  const declared = declaredScheme(contents, { ...services, guests }, plugins);
  return alsoLookingIn(alsoIn, welcoming(guests, declared));
}

function declaredScheme(
  { provider, simulation, files }: PackageContents,
  services: SchemeServices & { guests: Guests },
  plugins: readonly AuthPlugin[],
): AuthScheme {
  const { auth = {} } = provider.spec;
  const simulated = simulation.spec.auth ?? {};
  const { accept = {}, alsoIn = [], loginResponse, logoutResponse } = simulated;

  switch (auth.type ?? 'none') {
    case 'none':
      return alsoIn[0] ? closedScheme(alsoIn[0]) : openScheme;
    case 'bearer':
      return bearerScheme(accept.bearer ?? [], services, simulated.schemes?.[0]);
    case 'header':
      return headerScheme(auth.header!, accept.header ?? []);
    case 'basic':
      return basicScheme(accept.basic ?? []);
    case 'oauth2_client_credentials':
      return clientCredentialsScheme(auth.oauth2ClientCredentials!, simulated, services);
    case 'oauth2_authorization_code':
      return authorizationCodeScheme(auth.oauth2AuthorizationCode!, simulated, services);
    case 'session_login':
      return sessionScheme(
        auth.sessionLogin!,
        accept.logins ?? [],
        services,
        loginResponse && files.load(loginResponse),
        logoutResponse && files.load(logoutResponse),
      );
    case 'plugin': {
      const { name, config = {} } = auth.plugin!;
      const plugin = findPlugin(name, plugins);
      try {
        return plugin.simulate({ ...services, config, accept: accept.plugin ?? {} });
      } catch (cause) {
        throw new TapyrSimError(`auth plugin "${name}": ${messageOf(cause)}`, { cause });
      }
    }
  }
}

export function findPlugin(name: string, plugins: readonly AuthPlugin[]): AuthPlugin {
  const plugin = plugins.find((candidate) => candidate.name === name);
  if (plugin) return plugin;
  const known = plugins.map((candidate) => candidate.name);
  throw new TapyrSimError(
    `there is no auth plugin "${name}" ${suggest(name, known)}; ` +
      'pass yours in the authPlugins option, or to the CLI with --auth-plugin FILE',
  );
}
