import { withBuiltInPlugins } from '../../providers/auth-plugins';
import type { SetSpec } from '../backends/fixtures/inventory';
import { BOUNDS, formatCount } from '../base/bounds';
import { withoutTrailingSlash } from '../base/http/path-template';
import { isRecord } from '../base/json/json';
import { type Clock, systemClock } from '../base/time/clock';
import type { AuthPlugin } from '../engine/auth/scheme';
import { resizesOf } from '../engine/scenario/timeline';
import { checkInventorySize } from '../formats/checks/inventory';
import { Place } from '../formats/place';
import { type Problem, throwProblems } from '../formats/problems';
import { packageFromObjects, type ProviderPackage } from '../formats/provider-package';
import { defaultTokenEndpoint, parseHttpUrl, renderWithParams } from '../formats/url-template';
import { openProvider } from '../node/packages/catalog';
import type { SimulatorOptions } from './options';
import { type Scenario, selectScenario } from './select-scenario';

const DEFAULT_SEED = 42;
const OPTION_NAMES: (keyof SimulatorOptions)[] = [
  'provider',
  'providerPath',
  'scenario',
  'seed',
  'clock',
  'baseUrl',
  'inventory',
  'authPlugins',
  'maxRequests',
  'onRequest',
];

/** Where the simulator answers in process. */
export interface Address {
  origin: string;
  /** The base path, without a trailing slash. */
  prefix: string;
  /** Without a `basePath`, routes are both under the provider's base URL and at the root. */
  answersAtRoot: boolean;
  /** A token endpoint that the provider puts on another origin than `origin`. */
  foreignTokenUrl: string | undefined;
  /** Where a client of this simulator should get its tokens. */
  tokenUrl: string | undefined;
}

/** The options, checked and with their defaults. A reset changes none of this. */
export interface Setup extends Pick<SimulatorOptions, 'onRequest'> {
  contents: ProviderPackage;
  scenario: Scenario;
  seed: number;
  clock: Clock;
  address: Address;
  sets: SetSpec[];
  authPlugins: AuthPlugin[];
  maxRequests: number;
}

export function resolveSetup(options: SimulatorOptions): Setup {
  const problems: Problem[] = [];
  const place = Place.ofObject('createSimulator', problems);
  checkOptions(options, place);
  throwProblems(problems);

  const { provider, providerPath = [] } = options;
  const contents =
    typeof provider === 'string'
      ? openProvider(provider, [providerPath].flat())
      : packageFromObjects(provider);
  const scenario = selectScenario(options.scenario ?? 'default', contents);
  const sets = setsOf(contents, options.inventory ?? {}, scenario, place.at('inventory'));
  throwProblems(problems);

  return {
    contents,
    scenario,
    sets,
    seed: options.seed ?? contents.simulation.spec.inventory?.seed ?? DEFAULT_SEED,
    clock: options.clock ?? systemClock,
    address: addressOf(contents, options.baseUrl),
    authPlugins: withBuiltInPlugins(options.authPlugins),
    maxRequests: options.maxRequests ?? Infinity,
    onRequest: options.onRequest,
  };
}

function checkOptions(options: SimulatorOptions, place: Place): void {
  if (!isRecord(options)) return place.report("pass options, as in { provider: 'example-sim' }");
  for (const name of Object.keys(options)) place.refersTo(name, 'option', OPTION_NAMES);

  const { provider, seed, clock, baseUrl, maxRequests } = options;
  if (typeof provider !== 'string' && !(isRecord(provider) && 'simulation' in provider)) {
    place
      .at('provider')
      .report("must be a provider's name, a package folder, or { provider, simulation }");
  }
  if (seed !== undefined && !Number.isSafeInteger(seed))
    place.at('seed').report('must be a whole number');
  if (clock !== undefined && typeof clock?.now !== 'function') {
    place.at('clock').report('must be a clock, such as the result of createFakeClock()');
  }
  if (baseUrl !== undefined && !parseHttpUrl(baseUrl)) {
    place.at('baseUrl').report('must be a whole URL, such as https://api.example.test/v1');
  }
  if (maxRequests !== undefined && !(maxRequests >= 1))
    place.at('maxRequests').report('must be 1 or more');
}

function setsOf(
  { simulation }: ProviderPackage,
  counts: Readonly<Record<string, number>>,
  scenario: Scenario,
  place: Place,
): SetSpec[] {
  const declared = simulation.spec.inventory?.sets ?? [];
  place.entries(counts, (count, at, name) => {
    at.refersTo(
      name,
      'set',
      declared.map((set) => set.name),
    );
    if (!Number.isInteger(count) || count < 0 || count > BOUNDS.setCount) {
      at.report(`must be a whole number from 0 to the limit of ${formatCount(BOUNDS.setCount)}`);
    }
  });

  const resizes = scenario.steps.flatMap(resizesOf);
  const sets = declared.map((set) => {
    const count = Object.hasOwn(counts, set.name) ? counts[set.name]! : set.count;
    const later = resizes.filter(([name]) => name === set.name).map(([, resize]) => resize.count);
    return { ...set, count, maxCount: Math.max(count, ...later) };
  });
  checkInventorySize(
    sets.map((set) => ({ ...set, count: set.maxCount })),
    place,
  );
  return sets;
}

function addressOf(
  { provider, simulation }: ProviderPackage,
  baseUrl: string | undefined,
): Address {
  const { baseURL = '', auth } = provider.spec;
  const declared = parseHttpUrl(renderWithParams(baseURL));
  const basePath = simulation.spec.basePath ?? declared?.pathname ?? '/';
  const url = new URL(
    baseUrl ?? (declared?.origin ?? `http://${provider.metadata.name}.test`) + basePath,
  );
  const { origin } = url;
  const prefix = withoutTrailingSlash(url.pathname);
  const answersAtRoot = prefix !== '' && (baseUrl ?? simulation.spec.basePath) === undefined;
  const base = { origin, prefix, answersAtRoot };

  const token =
    auth?.oauth2ClientCredentials && defaultTokenEndpoint(auth.oauth2ClientCredentials.tokenURL);
  if (!token) return { ...base, tokenUrl: undefined, foreignTokenUrl: undefined };
  const foreignTokenUrl =
    token.origin && token.origin !== origin ? token.origin + token.path : undefined;
  const movesWithBase = token.origin === declared?.origin;
  return {
    ...base,
    foreignTokenUrl,
    tokenUrl: (!movesWithBase && foreignTokenUrl) || origin + token.path,
  };
}
