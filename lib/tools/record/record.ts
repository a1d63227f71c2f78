import { randomBytes } from 'node:crypto';
import { accessSync, constants, mkdirSync } from 'node:fs';
import { codeOf, TapyrSimError } from '../../base/errors';
import type { Instance } from '../../client/collector/bindings';
import { type CollectorOptions, JobCollector, jobsOf } from '../../client/collector/collector';
import type { Job } from '../../client/collector/config/jobs';
import type { CollectorResult } from '../../client/collector/tally';
import * as validators from '../../formats/generated/validators';
import type { AnonymizeRules } from '../../formats/kinds/recording';
import { checkIsEmpty, writeFiles } from '../../node/files/empty-folder';
import { readSingleDocument } from '../../node/files/single-document';
import { compileRules } from './anonymizer/path-rules';
import { type Capture, captureOf } from './capture';
import { anonymize, type Take } from './files';
import { literalCredentialsOf } from './literal-credentials';

export interface RecordOptions extends Omit<CollectorOptions, 'onRun'> {
  /** A new or empty folder. */
  out: string;
  /** More rules and exceptions, or the path of their YAML file. */
  anonymize?: string | AnonymizeRules;
  /** The key that pseudonyms are made with. Default: random, and never written. */
  key?: Uint8Array;
}

export interface RecordResult {
  /** How many bodies were written. */
  files: number;
  /** Why the recording is not whole, if it is not. */
  failures: string[];
  /** Rules that matched nothing, and names that were not written. */
  warnings: string[];
}

/** A recording is made by a person who is waiting for it. */
const DEFAULT_MAX_WAIT = '15m';

/**
 * Runs jobs once against a real API, and writes the answers, anonymized. Nothing raw reaches the disk.
 *
 * @example
 * ```ts
 * const { failures } = await record({ config: './config', jobs: ['devices'], out: './recording' });
 * ```
 */
export async function record(options: RecordOptions): Promise<RecordResult> {
  const { out, anonymize: ruleSource = {}, key = randomBytes(32) } = options;
  checkIsEmpty(out);
  const rules = compileRules(
    readSingleDocument<AnonymizeRules>(ruleSource, 'anonymize', validators.Anonymize).value,
  );
  const jobs = jobsOf(options);
  checkOneProvider(jobs);
  makeFolder(out);

  const { errors, ...take } = await captureAll(jobs, options);
  const { bodies, index, report, withheld, renamed } = anonymize(take, rules, key);
  writeFiles(out, [
    ['.gitignore', '*\n'],
    ...bodies,
    ['report.txt', report],
    ['index.yaml', index],
  ]);

  // Without the variables of the runs, which are real ids.
  const failures = new Set([
    ...errors.map(({ job, error }) => `${job}: ${error}`),
    ...withheld.map(({ page }) => `${page.job}: ${page.skipped}`),
  ]);
  const warnings = [
    ...rules
      .filter(({ hasMatched }) => !hasMatched)
      .map(
        ({ text }) => `the rule for ${text} matched nothing; check it against the recorded files`,
      ),
    ...Array.from(
      renamed.values(),
      (standIn) => `a name in your documents holds a replaced value, and is written as ${standIn}`,
    ),
  ];
  return { files: bodies.size, failures: [...failures], warnings };
}

function checkOneProvider(jobs: Job[]): void {
  const names = new Set(jobs.map(({ account }) => account.provider.document.metadata.name));
  if (names.size > 1)
    throw new TapyrSimError(
      `a recording is of one provider, and these jobs use ${[...names].join(' and ')}; choose with --job`,
    );
}

/** Before any quota is spent. It stays empty, so that an interrupted command can be run again. */
function makeFolder(out: string): void {
  try {
    mkdirSync(out, { recursive: true });
    accessSync(out, constants.W_OK);
  } catch (cause) {
    throw new TapyrSimError(`${out} cannot be written to (${codeOf(cause)}); name another folder`, {
      cause,
    });
  }
}

async function captureAll(
  jobs: Job[],
  options: RecordOptions,
): Promise<Take & Pick<CollectorResult, 'errors'>> {
  const captures: Capture[] = [];
  const runs = new Map<Instance, number>();
  const collector = new JobCollector(
    jobs,
    { ...options, maxWait: options.maxWait ?? DEFAULT_MAX_WAIT },
    {
      isRecording: true,
      onPage(page) {
        const { instance, response } = page;
        if (!runs.has(instance)) runs.set(instance, runs.size + 1);
        captures.push(captureOf(page, runs.get(instance)!));
        options.log?.(
          `page ${captures.length}: ${instance.job.name}, ${response.status || 'no answer'}`,
        );
      },
    },
  );
  for (const literal of jobs.flatMap(literalCredentialsOf)) collector.secrets.add(literal);
  const { errors } = await collector.runOnce();
  captures.sort(
    (left, right) => jobs.indexOf(left.job) - jobs.indexOf(right.job) || left.run - right.run,
  );
  const failedJobs = errors.map(({ job }) => job);
  return { jobs, captures, errors, failedJobs, credentials: collector.secrets.all() };
}
