// Parsing and checking a package's YAML takes longer than all the rest of a process's start, so the
// build does it once for the built-in packages.
import { basename, join } from 'node:path';
import { type ProviderPackage } from '../../formats/provider-package';
import { PACKAGE_ROOT } from '../files/package-root';
import { isFile, readTextFile } from '../files/text-file';
import { yamlFilesIn, loadPackage, fixturesOf } from './package-folder';

interface Prebuilt {
  /** The YAML that it was built from, so that an edit counts before the next build. */
  source: string;
  documents: Omit<ProviderPackage, 'files'>;
}

function sourceOf(directory: string): string {
  const folders = ['.', 'templates', 'sim', 'sim/scenarios'];
  const files = folders.flatMap((folder) => yamlFilesIn(join(directory, folder)));
  return files.map((file) => readTextFile(file)).join('\n');
}

export function prebuiltFileOf(directory: string): string {
  return join(PACKAGE_ROOT, 'dist', 'prebuilt', `${basename(directory)}.json`);
}

export function prebuild(directory: string): Prebuilt {
  const { provider, simulation, templates, scenarios } = loadPackage(directory);
  return { source: sourceOf(directory), documents: { provider, simulation, templates, scenarios } };
}

export function loadBuiltIn(directory: string): ProviderPackage {
  const file = prebuiltFileOf(directory);
  const prebuilt = isFile(file) ? (JSON.parse(readTextFile(file)) as Prebuilt) : undefined;
  if (prebuilt?.source !== sourceOf(directory)) return loadPackage(directory);
  return { ...prebuilt.documents, files: fixturesOf(join(directory, 'sim')) };
}
