import { mapValues } from '../../base/json/json';
import type { Secrets } from '../../base/secrets/secrets';
import type { Instance } from './bindings';
import type { JobRunner } from './job-runner';
import { type Sample, seriesOf } from './samples';

/** One run of one instance of a job. */
export interface JobRun {
  job: string;
  /** Empty for an account without targets. */
  target: string;
  vars: Record<string, string>;
  /** When it ended, in epoch milliseconds. */
  time: number;
  /** Why it failed. It holds no secret. */
  error?: string;
}

export interface CollectorResult {
  /** The latest of each series. An instance that failed keeps those of its last good run. */
  samples: Sample[];
  /** The latest 1,000 failed runs. */
  errors: (JobRun & { error: string })[];
  runs: number;
  failedRuns: number;
  /** Every attempt, retries and logins included. */
  requests: number;
}

const MOST_ERRORS = 1000;

export function describeRun({ job, target, vars, error }: JobRun): string {
  const details = [target, ...Object.entries(vars).map((pair) => pair.join('='))].filter(Boolean);
  return `${job}${details.length > 0 ? ` (${details.join(', ')})` : ''}: ${error ?? 'ok'}`;
}

/** Adds up one run of the collector. */
export class Tally {
  requests = 0;
  private runs = 0;
  private failedRuns = 0;
  private readonly errors: CollectorResult['errors'] = [];

  constructor(
    private readonly secrets: Secrets,
    private readonly onRun: ((run: JobRun) => void) | undefined,
  ) {}

  add(
    { job, target, vars }: Pick<Instance, 'job' | 'target' | 'vars'>,
    failure: string | undefined,
    time: number,
  ): void {
    this.runs++;
    if (failure === undefined && !this.onRun) return;
    const run = {
      job: job.name,
      target: target.name,
      vars: mapValues(vars, (value) => this.secrets.redact(value)),
      time,
    };
    if (failure === undefined) return this.onRun?.(run);
    this.failedRuns++;
    const failed = this.keep(run, failure);
    this.onRun?.(failed);
  }

  result(runners: readonly JobRunner[], time: number): CollectorResult {
    const series = new Map<string, Sample>();
    const types = new Map<string, string>();
    for (const { job, samples } of runners) {
      const conflicts = new Map<string, string>();
      for (const sample of samples) {
        const { name, type } = sample;
        const key = seriesOf(sample);
        if (series.has(key))
          conflicts.set(
            name,
            `two samples are the series ${key}; add a label that tells them apart`,
          );
        else if ((types.get(name) ?? type) !== type)
          conflicts.set(name, `${name} is both a gauge and a counter`);
        else series.set(key, sample);
        if (!types.has(name)) types.set(name, type);
      }
      for (const conflict of conflicts.values())
        this.keep({ job: job.name, target: '', vars: {}, time }, conflict);
    }
    const { errors, runs, failedRuns, requests } = this;
    return { samples: [...series.values()], errors, runs, failedRuns, requests };
  }

  private keep(run: JobRun, failure: string): JobRun {
    const failed = { ...run, error: this.secrets.redact(failure) };
    if (this.errors.push(failed) > MOST_ERRORS) this.errors.shift();
    return failed;
  }
}
