import { appliesTo, costOf } from '../../engine/budget/selection';
import { odditiesOf } from '../../engine/pagination/pager';
import { pageStyleOf } from '../../engine/pagination/style';
import type { PackageContents } from '../../formats/checks/context';
import { errorRulesOf } from '../../formats/error-semantics';
import type { PageOddity, RequestChoice, ScenarioStep } from '../../formats/kinds/scenario';
import type { Route } from '../../formats/kinds/simulation';
import { paginationOf } from '../../formats/route-pagination';

/** One request of the clean run, and the ways to choose it again. */
export interface Site {
  route: Route;
  /** When it arrived. */
  time: number;
  /** A fault counts only the requests that reach its stage, so the number differs by stage. */
  onArrival: RequestChoice;
  onceAuthenticated: RequestChoice;
  onceAdmitted: RequestChoice;
}

/** The step that puts a fault at a site, or undefined where the provider does not allow for it. */
type Recipe = (site: Site, contents: PackageContents) => ScenarioStep | undefined;

const WAIT_SECONDS = 30;
const PROXY_PAGE =
  '<html><head><title>502 Bad Gateway</title></head><body><h1>Bad Gateway</h1></body></html>';

function tooManyRequests(retryAfter: (site: Site) => string | undefined): Recipe {
  return (site, { provider }) => {
    const value = retryAfter(site);
    const headers =
      value === undefined ? {} : { [errorRulesOf(provider.spec).retryAfterHeader]: value };
    return { errors: { ...site.onceAdmitted, status: 429, headers } };
  };
}

function oddPage(kind: PageOddity): Recipe {
  return ({ route, ...site }, { provider, simulation, templates }) => {
    const pagination = paginationOf(route, provider.spec, templates);
    const style =
      pagination && pageStyleOf(pagination, { ...simulation.spec.paging, ...route.paging });
    return style && odditiesOf(style).includes(kind)
      ? { oddPage: { ...site.onceAdmitted, kind } }
      : undefined;
  };
}

const exhaustQuota: Recipe = ({ route, onceAuthenticated }, { provider }) => {
  const endpoint = { method: route.method ?? 'GET', path: route.path, isAuth: false };
  const quota = provider.spec.limits?.find(
    (limit) => limit.kind === 'quota' && appliesTo(limit, endpoint) && costOf(limit, endpoint) > 0,
  );
  return quota && { exhaust: { ...onceAuthenticated, limit: quota.name } };
};

const expireTokens: Recipe = ({ onArrival }, { provider }) => {
  const issuesTokens = [
    'oauth2_client_credentials',
    'oauth2_authorization_code',
    'session_login',
    'plugin',
  ].includes(provider.spec.auth?.type ?? '');
  return issuesTokens ? { tokenExpiry: onArrival } : undefined;
};

/** Later releases add faults. */
export type SweepFault =
  | '429-seconds'
  | '429-date'
  | '429-junk'
  | '429-bare'
  | 'quota-exhausted'
  | 'status-500'
  | 'status-503'
  | '502-html'
  | 'drop'
  | 'cut-body'
  | 'stall'
  | 'token-expiry'
  | 'short-page'
  | 'empty-page'
  | 'comma-in-link';

export const CATALOGUE: Record<SweepFault, Recipe> = {
  '429-seconds': tooManyRequests(() => String(WAIT_SECONDS)),
  '429-date': tooManyRequests(({ time }) => new Date(time + WAIT_SECONDS * 1000).toUTCString()),
  '429-junk': tooManyRequests(() => 'soon'),
  '429-bare': tooManyRequests(() => undefined),
  'quota-exhausted': exhaustQuota,
  'status-500': (site) => ({ errors: { ...site.onceAdmitted, status: 500 } }),
  'status-503': (site) => ({ errors: { ...site.onceAdmitted, status: 503 } }),
  '502-html': (site) => ({
    errors: { ...site.onceAdmitted, status: 502, contentType: 'text/html', body: PROXY_PAGE },
  }),
  drop: (site) => ({ drop: site.onceAdmitted }),
  'cut-body': (site) => ({ cutBody: site.onceAdmitted }),
  stall: (site) => ({ stallBody: site.onceAdmitted }),
  'token-expiry': expireTokens,
  'short-page': oddPage('short'),
  'empty-page': oddPage('empty'),
  'comma-in-link': oddPage('commaInLink'),
};
