import type { Place } from '../place';
import { checkSimulatedAuth } from './auth';
import type { PackageContents } from './context';
import { checkHeaderNames, checkLimitHeaders } from './headers';
import { checkSets } from './inventory';
import { namesOf } from './provider';
import { checkRoutes } from './routes';

export function checkSimulation(contents: PackageContents, root: Place): void {
  const { spec } = contents.simulation;
  const place = root.at('spec');
  const limitNames = namesOf(contents.provider.spec.limits);

  checkSets(spec.inventory?.sets, place.at('inventory', 'sets'));
  place.check(() => checkSimulatedAuth(contents, place.at('auth')));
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
