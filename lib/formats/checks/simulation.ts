import { parseDuration } from '../../base/time/duration';
import type { SimulatedAuth } from '../kinds/auth';
import type { Place } from '../place';
import type { PackageContents } from './context';
import { checkHeaderNames, checkLimitHeaders } from './headers';
import { checkSets } from './inventory';
import { namesOf } from './provider';
import { checkRoutes } from './routes';

const ACCEPT_LIST_OF: Record<string, keyof NonNullable<SimulatedAuth['accept']>> = {
  bearer: 'bearer',
  header: 'header',
  basic: 'basic',
  oauth2_client_credentials: 'clients',
  session_login: 'logins',
};

export function checkSimulation(contents: PackageContents, root: Place): void {
  const { spec } = contents.simulation;
  const place = root.at('spec');
  const limitNames = namesOf(contents.provider.spec.limits);

  checkSets(spec.inventory?.sets, place.at('inventory', 'sets'));
  place.check(() => checkAuth(contents, place.at('auth')));
  checkLimitHeaders(spec.headers, place.at('headers'), limitNames);
  place.at('limits').entries(spec.limits, ({ headers, refusal }, at, name) => {
    at.refersTo(name, 'limit', limitNames);
    checkLimitHeaders(headers, at.at('headers'), limitNames);
    checkHeaderNames(refusal?.headers, at.at('refusal', 'headers'));
  });
  place.at('errors').entries({ ...spec.errors }, (answer, at) => {
    checkHeaderNames(answer.headers, at.at('headers'));
  });
  checkRoutes(contents, place.at('routes'));
}

function checkAuth({ provider, simulation, files }: PackageContents, place: Place): void {
  const { accept, tokenLifetime } = simulation.spec.auth ?? {};
  const type = provider.spec.auth?.type ?? 'none';
  const list = ACCEPT_LIST_OF[type];
  if (list !== undefined && Object.keys(accept?.[list] ?? []).length === 0) {
    place
      .at('accept')
      .report(`the provider's auth is ${type}, so list what is accepted under "${list}"`);
  }
  for (const field of ['loginResponse', 'logoutResponse'] as const) {
    const path = simulation.spec.auth?.[field];
    if (path !== undefined) place.at(field).attempt(() => files.load(path));
  }
  if (tokenLifetime !== undefined && parseDuration(tokenLifetime) < 1000) {
    place.at('tokenLifetime').report('must be at least 1s');
  }
}
