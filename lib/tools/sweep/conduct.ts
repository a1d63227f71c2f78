import { isDeepStrictEqual } from 'node:util';
import { isLoopback } from '../../backends/own/url-upstream';
import { messageOf, TapyrSimError } from '../../base/errors';
import { suggest } from '../../base/text/suggest';
import { mapConcurrently } from '../../base/time/pool';
import type { Setup } from '../../engine/policy';
import type { ScenarioStep } from '../../formats/kinds/scenario';
import type { SimulatorOptions } from '../../simulator/options';
import { type Case, casesOf, faultsOf, isChosen, type SweepChoice } from './cases';
import { CHANGE_FAULTS, type SweepLevel } from './catalogue';
import { runClean } from './clean-run';
import { coverageOf } from './coverage';
import { type Baseline, comparedPartOf, judge, type Judged } from './judge';
import { pairsOf } from './pairs';
import { showProgress } from './progress';
import { diffOf } from './report/diff';
import { quickSites, type Site, thoroughSites } from './sites';
import { unsteadyFields } from './state';
import { type Runner, runTrial, type Trial, type TrialPlan } from './trial';

/** How far a sweep goes. */
export interface SweepScope {
  /**
   * `quick` is fifteen faults at three requests. `thorough` is every fault on every route. `deep`
   * adds a second fault on the requests that a recovery makes.
   */
  level?: SweepLevel;
  /** Only these faults, so that a fault added later cannot fail the test; or single runs, by their names. */
  only?: readonly SweepChoice[];
  /** Also add and remove items while the job reads a list. */
  changes?: boolean;
  /** The most pairs that a deep sweep runs. Default: 300. */
  maxPairs?: number;
  /** False lets the data follow the clock, for a job that waits for it to change. */
  freezeData?: boolean;
  /** Lets a sweep repeat the job's writes against a `backend` URL that is not loopback. */
  allowRemoteBackend?: boolean;
}

/** A finished sweep. */
export interface Swept<Result = unknown> {
  runs: Judged<Result>[];
  baseline: Baseline;
  /** The routes that the job used, and no fault struck. */
  unstruck: string[];
  /** What else was not tried, as sentences. */
  gaps: string[];
}

const LEVELS: SweepLevel[] = ['quick', 'thorough', 'deep'];
const DEFAULT_PAIRS = 300;

/** The one sweep: a clean run, and then a run for each fault at each site. */
export async function conduct<Result>(
  runner: Runner<Result>,
  setup: Setup,
  scope: SweepScope & Pick<SimulatorOptions, 'backend' | 'maxRequests'> & { level: SweepLevel },
): Promise<Swept<Result>> {
  const { level, only, maxPairs = DEFAULT_PAIRS, freezeData = true } = scope;
  checkScope(scope);
  const faults = faultsOf(scope);
  const isQuick = level === 'quick';
  const wantsKeys = faults.some((fault) => (CHANGE_FAULTS as readonly string[]).includes(fault));
  const { clean, steps } = await runClean(runner, setup, {
    steps: setup.scenario.steps,
    freezeData,
    maxRequests: scope.maxRequests,
    wantsKeys,
  });
  const sites = isQuick ? quickSites(clean.sightings) : thoroughSites(clean.sightings);
  checkCleanRun(clean, sites, runner.isRealTime);

  const { issuedKeys } = clean;
  const run = (extra: ScenarioStep[], plan: Partial<TrialPlan> = {}): Promise<Trial<Result>> => {
    const maxRequests =
      scope.maxRequests ?? (plan.lasts ? 300 : 1000) + 10 * clean.sightings.length;
    return runTrial(runner, setup, {
      steps: [...steps, ...extra],
      maxRequests,
      issuedKeys,
      ...plan,
    });
  };
  const shifted =
    Object.keys(clean.state).length > 0 ? await run([], { isShifted: true }) : undefined;
  const unsteady = shifted?.ending === 'returned' ? unsteadyFields(clean.state, shifted.state) : [];
  const baseline = {
    clean,
    steps,
    unsteady,
    isQuick,
    isRealTime: runner.isRealTime,
    redact: setup.policy.redact,
  };
  const checkRepeats = async (): Promise<void> => checkAreAlike(await run([]), baseline, runner);
  if (!isQuick || runner.isRealTime) await checkRepeats();

  const context = { policy: setup.policy, pace: runner.pace, isQuick };
  const cases = casesOf(faults, sites, context).filter((one) => isChosen(one, only));
  if (cases.length === 0) {
    throw new TapyrSimError(
      `none of the faults (${(only ?? faults).join(', ')}) can strike this job's requests`,
    );
  }

  async function tryCase(plan: Case): Promise<Judged<Result>> {
    const trial = await run(plan.steps, { lasts: plan.lasts });
    const fromStart = plan.change && {
      change: { ...plan.site.onceAdmitted, ...plan.change, nth: 1 },
    };
    return judge(plan, trial, baseline, fromStart && (await run([fromStart])));
  }
  const runs = await runAll(cases, tryCase, runner);
  const pairs =
    level === 'deep'
      ? pairsOf(runs, clean, context).filter((pair) => isPairChosen(pair, only))
      : [];
  runs.push(...(await runAll(pairs.slice(0, maxPairs), tryCase, runner)));

  const outcomes = new Set(runs.map(({ result }) => result.outcome));
  if (isQuick && outcomes.has('different') && !outcomes.has('same')) await checkRepeats();
  return {
    runs,
    baseline,
    ...coverageOf(runs, baseline, { ...scope, pairsLeft: Math.max(0, pairs.length - maxPairs) }),
  };
}

function isPairChosen({ name, after }: Case, only: readonly string[] | undefined): boolean {
  return only?.some((choice) => choice === name || choice === after!.fault) ?? true;
}

/** In real time, what a busy machine could have caused counts only if it happens again. */
async function runAll<Result>(
  cases: Case[],
  tryCase: (plan: Case) => Promise<Judged<Result>>,
  runner: Runner<Result>,
): Promise<Judged<Result>[]> {
  const progress = showProgress(cases.length);
  // Those that take longest start first.
  const order =
    runner.jobs > 1
      ? cases.toSorted((one, other) => Number(other.lasts ?? false) - Number(one.lasts ?? false))
      : cases;
  try {
    const runs = await mapConcurrently(order, runner.jobs, async (plan) => {
      const judged = await tryCase(plan);
      progress.add(judged.result);
      return judged;
    });
    const doubted = runner.isRealTime ? runs.filter(({ result }) => !result.ok) : [];
    const again = await mapConcurrently(doubted, Math.ceil(runner.jobs / 4), ({ plan }) =>
      tryCase(plan),
    );
    const byCase = new Map([...runs, ...again].map((judged) => [judged.plan, judged]));
    return cases.map((plan) => byCase.get(plan)!);
  } finally {
    progress.end();
  }
}

function checkScope({
  level,
  maxPairs,
  backend,
  allowRemoteBackend,
}: Parameters<typeof conduct>[2]): void {
  if (!LEVELS.includes(level))
    throw new TapyrSimError(`there is no level "${level}" ${suggest(String(level), LEVELS)}`);
  if (maxPairs !== undefined && !(Number.isInteger(maxPairs) && maxPairs >= 0)) {
    throw new TapyrSimError('maxPairs must be a whole number from 0');
  }
  const url =
    typeof backend === 'string' || (backend && 'href' in backend) ? new URL(backend) : undefined;
  if (url && !isLoopback(url) && !allowRemoteBackend) {
    throw new TapyrSimError(
      `a sweep repeats the job's writes many times, and ${url.origin} is not this machine. ` +
        'If that server may take them, pass allowRemoteBackend: true (--allow-remote-backend)',
    );
  }
}

function checkCleanRun(
  { outputs, state, sightings }: Trial,
  sites: Site[],
  isCommand: boolean,
): void {
  if (sites.length === 0) {
    const [first] = sightings;
    const wayOut = isCommand
      ? 'send them to $TAPYR_SIM_URL or {url}'
      : "give its client the run's sim.fetch and sim.baseUrl";
    const why = first
      ? `the first ended in ${first.entry.outcome}${first.entry.cause ? ` (${first.entry.cause})` : ''}`
      : wayOut;
    throw new TapyrSimError(`no request of the job was served: ${why}`);
  }
  if (
    outputs?.result === undefined &&
    outputs?.observed === undefined &&
    Object.keys(state).length === 0
  ) {
    throw new TapyrSimError(
      isCommand
        ? 'the command printed and wrote nothing, so no run could differ: print its result, or write it to $TAPYR_SIM_OUT'
        : 'the job returned nothing, so no run could differ: return its result from `run`, or read it in `observe`',
    );
  }
}

function checkAreAlike(again: Trial, { clean, unsteady, redact }: Baseline, runner: Runner): void {
  const [first, second] = [comparedPartOf(clean, unsteady), comparedPartOf(again, unsteady)];
  if (isDeepStrictEqual(first, second)) return;
  const difference =
    again.ending === 'returned'
      ? diffOf(first, second).join('\n')
      : `The second run ${again.ending}: ${messageOf(again.error)}`;
  throw new TapyrSimError(redact(runner.explainChange(difference)));
}
