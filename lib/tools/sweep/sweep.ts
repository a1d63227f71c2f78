import { isDeepStrictEqual } from 'node:util';
import { messageOf, TapyrSimError } from '../../base/errors';
import { suggest } from '../../base/text/suggest';
import type { FakeClock } from '../../clock/fake-clock';
import { StuckRunError } from '../../clock/stuck-run';
import { Engine } from '../../engine/engine';
import type { Setup } from '../../engine/policy';
import type { JournalEntry } from '../../engine/verdict/exchange';
import type { Finding } from '../../engine/verdict/finding';
import type { ScenarioStep } from '../../formats/kinds/scenario';
import { createFakeClock } from '../../node/clock/node-clock';
import { NODE_HOST } from '../../node/node-host';
import type { SimulatorOptions } from '../../simulator/options';
import { resolveSetup } from '../../simulator/setup';
import { type Simulator, withDoors } from '../../simulator/simulator';
import { CATALOGUE, type SweepFault } from './catalogue';
import { chooseSites, type Position } from './sites';

export interface SweepOptions<Result = unknown> extends SimulatorOptions {
  /** The job under test. It builds a new client for this simulator, and returns its result. */
  run: (sim: Simulator, clock: FakeClock) => Result | Promise<Result>;
  /** Only these faults, so that a fault added later cannot fail the test. */
  only?: readonly SweepFault[];
}

export interface SweepResult<Result = unknown> {
  fault: SweepFault;
  /** Which request of the clean run it struck. */
  at: Position;
  /** That request, such as `GET /items #2`: the second request to its route. */
  request: string;
  /** `different` is a wrong result with no error, which is the worst. */
  outcome: 'same' | 'threw' | 'hung' | 'different';
  findings: Finding[];
  /** Pass this to `createSimulator` to reproduce the run. */
  scenario: { steps: ScenarioStep[] };
  /** What the job returned, unless it threw or hung. */
  result?: Result;
  /** What it threw, or what it was waiting for. */
  error?: unknown;
}

type Trial<Result = unknown> = Pick<SweepResult<Result>, 'findings' | 'result' | 'error'> & {
  ending: 'returned' | 'threw' | 'hung';
};

const CLEAN_RUN_CEILING = 100_000;
const RUN_LIMITS = { timerLimit: 200_000, patience: 200 };

/**
 * Runs a job once without faults, then once under each fault at its first, middle and last request,
 * and compares the results. Each run has a new simulator and an installed fake clock.
 *
 * @example
 * ```ts
 * const results = await sweep({ provider: 'github', run: (sim) => listRepos(sim) });
 * console.log(formatSweep(results));
 * ```
 */
export async function sweep<Result>({
  run,
  only,
  ...options
}: SweepOptions<Result>): Promise<SweepResult<Result>[]> {
  if (typeof run !== 'function')
    throw new TapyrSimError(
      'sweep needs `run`: a function that does the job and returns its result',
    );
  const faults = faultsOf(only);
  const setup = resolveSetup(options, NODE_HOST);
  const start = options.clock && new Date(options.clock.now());
  const cleanSteps = [...setup.scenario.steps, { freezeData: true }];

  const journal: JournalEntry[] = [];
  const clean = await runTrial(run, start, cleanSteps, {
    ...setup,
    maxRequests: options.maxRequests ?? CLEAN_RUN_CEILING,
    onRequest: (entry) => (journal.push(entry), options.onRequest?.(entry)),
  });
  const sites = chooseSites(journal, setup.contents.simulation.spec.routes);
  checkCleanRun(clean, sites.length);

  const maxRequests = options.maxRequests ?? 1000 + 10 * journal.length;
  const results: SweepResult<Result>[] = [];
  for (const fault of faults) {
    for (const site of sites) {
      const step = CATALOGUE[fault](site, setup.contents);
      if (!step) continue;
      const steps = [...cleanSteps, step];
      const { ending, ...trial } = await runTrial(run, start, steps, { ...setup, maxRequests });
      const comparison = isDeepStrictEqual(trial.result, clean.result) ? 'same' : 'different';
      results.push({
        fault,
        at: site.at,
        request: `${site.entry.method} ${site.route.path} #${site.onceAdmitted.nth}`,
        outcome: ending === 'returned' ? comparison : ending,
        scenario: { steps },
        ...trial,
      });
    }
  }

  const outcomes = new Set(results.map(({ outcome }) => outcome));
  if (outcomes.size === 0) {
    throw new TapyrSimError(
      `none of the faults (${faults.join(', ')}) can strike this job's requests`,
    );
  }
  if (outcomes.has('different') && !outcomes.has('same')) {
    checkRepeats(clean, await runTrial(run, start, cleanSteps, { ...setup, maxRequests }));
  }
  return results;
}

function faultsOf(only: readonly SweepFault[] | undefined): readonly SweepFault[] {
  const known = Object.keys(CATALOGUE) as SweepFault[];
  const unknown = only?.find((fault) => !known.includes(fault));
  if (unknown !== undefined)
    throw new TapyrSimError(`there is no fault "${unknown}" ${suggest(String(unknown), known)}`);
  return only ?? known;
}

async function runTrial<Result>(
  run: SweepOptions<Result>['run'],
  start: Date | undefined,
  steps: ScenarioStep[],
  setup: Setup,
): Promise<Trial<Result>> {
  const clock = createFakeClock({ start });
  const engine = new Engine({ ...setup, clock, scenario: { name: 'sweep', steps } });
  const sim = withDoors(engine, NODE_HOST);
  try {
    const result = await clock.run(() => run(sim, clock), { ...RUN_LIMITS, seed: setup.seed });
    return { ending: 'returned', result, findings: sim.findings() };
  } catch (error) {
    if (error instanceof StuckRunError && error.waitsForChild) throw error;
    const findings = sim.findings();
    const neverEnds =
      error instanceof StuckRunError || findings.some(({ rule }) => rule === 'request-ceiling');
    return { ending: neverEnds ? 'hung' : 'threw', error, findings };
  } finally {
    // A job that hangs never gets to close its own.
    await Promise.all(Array.from(engine.servers, (server) => server.close()));
  }
}

function checkCleanRun({ ending, error, result }: Trial, siteCount: number): void {
  if (ending !== 'returned') {
    throw new TapyrSimError(`the job ${ending} without any fault: ${messageOf(error)}`, {
      cause: error,
    });
  }
  if (siteCount === 0) {
    throw new TapyrSimError(
      "no request of the job was served: give its client the run's sim.fetch and sim.baseUrl",
    );
  }
  if (result === undefined) {
    throw new TapyrSimError(
      'the job returned nothing, so no run could differ: return its result from `run`',
    );
  }
}

function checkRepeats(clean: Trial, again: Trial): void {
  if (isDeepStrictEqual(again.result, clean.result)) return;
  throw new TapyrSimError(
    "the job's result changes from run to run without any fault: at the start of `run`, " +
      'reset what the client or a response function remembers',
  );
}
