import { randomBytes } from 'node:crypto';
import { stringify } from 'yaml';
import type { Instance } from '../collector/bindings';
import { type CollectorOptions, JobCollector, jobsOf } from '../collector/collector';
import type { Job } from '../collector/config/jobs';
import type { CollectorResult } from '../collector/tally';
import { checkIsEmpty, writeFiles } from '../core/empty-folder';
import { TapyrSimError } from '../core/errors';
import { API_VERSION } from '../documents/documents';
import * as validators from '../documents/generated/validators';
import type { AnonymizeRules, RecordedJob, RecordingIndex } from '../documents/kinds/recording';
import { readSingleDocument } from '../documents/single-document';
import { type AnonymousPage, anonymizePages, anonymousPath } from './anonymize-pages';
import { Anonymizer } from './anonymizer/anonymizer';
import { compileRules } from './anonymizer/path-rules';
import { SHORTEST_SEARCHED } from './anonymizer/value-search';
import { type Capture, captureOf } from './capture';
import { findJoins } from './joins';
import { findItemsField } from './lists';
import { formatReport } from './report';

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
  /** Rules that matched nothing. */
  warnings: string[];
}

/** A recording is made by a person who is waiting for it. */
const DEFAULT_MAX_WAIT = '15m';

/** Runs jobs once against a real API, and writes the answers, anonymized. Nothing raw reaches the disk. */
export async function record(options: RecordOptions): Promise<RecordResult> {
  const { out, anonymize = {}, key = randomBytes(32) } = options;
  checkIsEmpty(out);
  const rules = compileRules(
    readSingleDocument<AnonymizeRules>(anonymize, 'anonymize', validators.Anonymize).value,
  );
  const jobs = jobsOf(options);
  checkOneProvider(jobs);
  // Written first: it proves that the folder is writable before any quota is spent.
  writeFiles(out, [['.gitignore', '*\n']]);

  const { captures, errors, credentials } = await captureAll(jobs, options);
  const itemsFields = new Map(jobs.map((job) => [job, itemsFieldOf(job, captures)]));
  const joins = findJoins(captures, itemsFields, rules);
  const anonymizer = new Anonymizer(key, [...rules, ...joins.rules], credentials);
  const pages = anonymizePages(captures, anonymizer, joins.keptVariables);

  const index: RecordingIndex = {
    apiVersion: API_VERSION,
    kind: 'Recording',
    provider: describeProvider(jobs[0]!, anonymizer),
    jobs: jobs.map((job) => describeJob(job, itemsFields.get(job), errors)),
    pages: pages.map(({ page }) => page),
  };
  const bodies = pages.flatMap(({ page, json }) =>
    json === undefined ? [] : [[page.file!, json] as [string, string]],
  );
  const files = new Map([
    ...bodies,
    ['index.yaml', stringify(index, { aliasDuplicateObjects: false, lineWidth: 0 })],
    ['report.txt', formatReport(anonymizer, index.pages)],
  ]);
  checkNoCredential(files, credentials);
  writeFiles(out, files);

  const unmatched = rules.filter(({ hasMatched }) => !hasMatched);
  const warnings = unmatched.map(
    ({ text }) => `the rule for ${text} matched nothing; check it against the recorded files`,
  );
  return { files: bodies.length, failures: failuresOf(errors, pages), warnings };
}

function checkOneProvider(jobs: Job[]): void {
  const names = new Set(jobs.map(({ account }) => account.provider.document.metadata.name));
  if (names.size > 1)
    throw new TapyrSimError(
      `a recording is of one provider, and these jobs use ${[...names].join(' and ')}; choose with --job`,
    );
}

async function captureAll(
  jobs: Job[],
  options: RecordOptions,
): Promise<{ captures: Capture[]; errors: CollectorResult['errors']; credentials: string[] }> {
  const captures: Capture[] = [];
  const runs = new Map<Instance, number>();
  const collector = new JobCollector(
    jobs,
    { maxWait: DEFAULT_MAX_WAIT, ...options },
    {
      isRecording: true,
      onPage(page) {
        if (!runs.has(page.instance)) runs.set(page.instance, runs.size + 1);
        captures.push(captureOf(page, runs.get(page.instance)!));
        options.log?.(
          `${page.instance.job.name}: answered ${page.response.status} (page ${captures.length})`,
        );
      },
    },
  );
  const { errors } = await collector.runOnce();
  captures.sort(
    (left, right) => jobs.indexOf(left.job) - jobs.indexOf(right.job) || left.run - right.run,
  );
  return { captures, errors, credentials: collector.secrets.all() };
}

function itemsFieldOf(job: Job, captures: Capture[]): string | undefined {
  const { body } =
    captures.find((one) => one.job === job && one.status < 300 && one.body !== undefined) ?? {};
  const { declared, pagination } = job.definition;
  const isPaginated = (pagination?.declared.type ?? 'none') !== 'none';
  return body === undefined ? undefined : findItemsField(body, declared.extract.items, isPaginated);
}

/** Without prose and links, which in a private provider may name the company. */
function describeProvider({ account }: Job, anonymizer: Anonymizer): RecordingIndex['provider'] {
  const { metadata, spec } = account.provider.document;
  const { pathname } = new URL(account.targets[0]!.baseUrl);
  return {
    name: metadata.name,
    auth: spec.auth?.type ?? 'none',
    authHeader: spec.auth?.header?.name,
    basePath: anonymousPath(pathname, '(provider)', (tree, spot) => anonymizer.rewrite(tree, spot)),
    errors: spec.errors,
    limits: spec.limits?.map((limit) => ({
      ...limit,
      description: undefined,
      source: limit.source && { kind: limit.source.kind },
    })),
  };
}

function describeJob(
  { name, parent, definition }: Job,
  itemsField: string | undefined,
  errors: CollectorResult['errors'],
): RecordedJob {
  const failures = errors.filter(({ job }) => job === name).length;
  return {
    name,
    parent: parent?.name,
    pagination: definition.pagination?.declared,
    itemsField,
    failures: failures || undefined,
  };
}

function checkNoCredential(files: Map<string, string>, credentials: string[]): void {
  const searched = credentials.filter(({ length }) => length >= SHORTEST_SEARCHED);
  for (const [path, text] of files) {
    if (!searched.some((credential) => text.includes(credential) || path.includes(credential)))
      continue;
    throw new TapyrSimError(
      "nothing was written: a credential is part of a job's name or of the provider's documents",
    );
  }
}

/** Without the variables, which are real ids. */
function failuresOf(errors: CollectorResult['errors'], pages: AnonymousPage[]): string[] {
  const withheld = pages
    .filter(({ isWithheld }) => isWithheld)
    .map(({ page }) => `${page.job}: ${page.skipped}`);
  return [...new Set([...errors.map(({ job, error }) => `${job}: ${error}`), ...withheld])];
}
