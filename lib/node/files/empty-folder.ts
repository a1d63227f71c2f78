import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TapyrSimError } from '../../base/errors';
import { isDirectory } from './text-file';

/** Refuses a place where writing could replace something. */
export function checkIsEmpty(directory: string): void {
  if (!existsSync(directory)) return;
  if (!isDirectory(directory))
    throw new TapyrSimError(`${directory} is a file; name a new or empty folder`);
  if (readdirSync(directory).length > 0) {
    throw new TapyrSimError(
      `${directory} is not empty, and nothing is overwritten; name a new or empty folder`,
    );
  }
}

/** Writes texts by their relative paths, in order. It replaces no file. */
export function writeFiles(directory: string, files: Iterable<[path: string, text: string]>): void {
  for (const [path, text] of files) {
    const file = join(directory, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: 'wx' });
  }
}
