import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

/** A bundle of its own, since the code cache cannot hold an `import()`. */
export function importFile(file: string): Promise<Record<string, unknown>> {
  return import(pathToFileURL(resolve(file)).href) as Promise<Record<string, unknown>>;
}
