import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { FixtureError, toCompactJson } from '../../backends/fixtures/fixture-error';
import { isTemplatePath, Templates } from '../../backends/fixtures/templates';
import { messageOf } from '../../base/errors';
import { variablesOf } from '../../base/http/path-template';
import { compileClientDocuments } from '../../client/collector/config/providers';
import type { AuthPlugin } from '../../engine/auth/scheme';
import type { RouteResponse } from '../../formats/kinds/simulation';
import { DocumentError, type Problem, throwProblems } from '../../formats/problems';
import { type ProviderPackage } from '../../formats/provider-package';
import { isDirectory, isFile, readTextFile } from '../../node/files/text-file';
import { findProvider } from '../../node/packages/catalog';
import { readClientDocuments, loadPackage } from '../../node/packages/package-folder';
import { runContract } from './contract-run';
import { checkDashboards } from './dashboards';
import { diffExpositions, formatExposition, parseExposition } from './exposition';

export interface LintOptions {
  /** Writes `tests/expected.prom`, in place of comparing with it. */
  update?: boolean;
  authPlugins?: readonly AuthPlugin[];
}

export interface LintSummary {
  provider: string;
  templates: number;
  dashboards: number;
  /** How many series the contract run gave. A package with no job templates and no `tests/` has none. */
  series: number;
}

const MOST_DIFF_LINES = 60;

/**
 * What `tapyr-sim provider lint` does: checks a package's documents, templates, CEL and dashboards,
 * then runs its contract test. Rejects with a `DocumentError` that lists what is wrong.
 *
 * @example
 * ```ts
 * test('the package keeps its contract', () => lintProvider('./providers/my-api'));
 * ```
 */
export async function lintProvider(
  nameOrFolder: string,
  options: LintOptions = {},
): Promise<LintSummary> {
  const directory = findProvider(nameOrFolder);
  const problems: Problem[] = [];
  const contents = loadOrReport(directory, problems);
  if (contents) checkFixtures(contents, join(directory, 'sim'), problems);

  const client = readClientDocuments(directory, problems);
  const templates = compileClientDocuments(client)?.templates.values() ?? [];
  const metrics = [...templates]
    .flatMap(({ definition }) => [...definition.metrics, ...definition.post])
    .map(({ name }) => name);
  const dashboards = checkDashboards(join(directory, 'dashboards'), metrics, problems);
  throwProblems(problems);

  const summary = {
    provider: contents!.provider.metadata.name,
    templates: client.templates.length,
    dashboards,
  };
  const isSimulatorOnly = summary.templates === 0 && !isDirectory(join(directory, 'tests'));
  if (isSimulatorOnly) return { ...summary, series: 0 };

  const samples = await runContract(
    /[\\/]/.test(directory) ? directory : resolve(directory),
    contents!,
    options.authPlugins,
  );
  const expectedFile = join(directory, 'tests', 'expected.prom');
  if (options.update) writeFileSync(expectedFile, formatExposition(samples));
  else compare(expectedFile, formatExposition(samples));
  return { ...summary, series: samples.length };
}

function loadOrReport(directory: string, problems: Problem[]): ProviderPackage | undefined {
  try {
    return loadPackage(directory);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    problems.push(...error.problems);
    return undefined;
  }
}

/** Compiles every fixture that is named, since the contract run may not reach them all. */
function checkFixtures(
  { simulation, scenarios, files }: ProviderPackage,
  simFolder: string,
  problems: Problem[],
): void {
  const responses = simulation.spec.routes.map(({ response }) => response as RouteResponse);
  const replacements = scenarios
    .flatMap(({ spec }) => spec.steps ?? [])
    .flatMap((step) => Object.values(step.fixtures ?? {}));
  const templates = [
    ...responses.flatMap(({ template, items }) => [template, items?.template]),
    ...replacements.filter(isTemplatePath),
  ];
  const jsonFiles = [...responses.map(({ file }) => file), ...replacements].filter((path) =>
    path?.endsWith('.json'),
  );

  function check(paths: (string | undefined)[], compile: (path: string) => unknown): void {
    for (const path of paths) {
      try {
        if (path !== undefined && variablesOf(path).length === 0) compile(path);
      } catch (error) {
        const { line, reason } =
          error instanceof FixtureError ? error : { line: undefined, reason: messageOf(error) };
        problems.push({ file: join(simFolder, path!), line, message: reason });
      }
    }
  }
  check(templates, (path) => Templates.of(files).get(path));
  check(jsonFiles, (path) => toCompactJson(files.load(path), path, false));
}

function compare(file: string, actual: string): void {
  if (!isFile(file))
    throw new DocumentError([{ file, message: 'there is no such file; --update writes it' }]);
  const problems: Problem[] = [];
  const lines = diffExpositions(
    parseExposition(readTextFile(file), file, problems),
    parseExposition(actual, 'the run', problems),
  );
  throwProblems(problems);
  if (lines.length === 0) return;

  const shown = lines.slice(0, MOST_DIFF_LINES);
  if (lines.length > shown.length) shown.push(`… and ${lines.length - shown.length} more lines`);
  const heading =
    'the series differ (- expected, + produced); if that is intended, run again with --update';
  throw new DocumentError([{ file, message: [heading, ...shown].join('\n') }]);
}
