import { isAbsolute, join, normalize, sep } from 'node:path';
import { TapyrSimError } from '../base/errors';
import { isFile, readTextFile } from '../node/files/text-file';

/** The files under a package's `sim/` folder, or the texts that stand in for them. */
export class FixtureFiles {
  private readonly texts: Map<string, string>;

  constructor(
    private readonly directory: string | undefined,
    inline: Readonly<Record<string, string>> = {},
  ) {
    this.texts = new Map(Object.entries(inline).map(([path, text]) => [normalize(path), text]));
  }

  /** Reads a file and keeps it, so that later edits do not change a running simulator. */
  load(path: string): string {
    const text = this.read(path);
    if (text === undefined) {
      const where = this.directory === undefined ? 'in `fixtures`' : `under ${this.directory}`;
      throw new TapyrSimError(`there is no fixture "${path}" ${where}`);
    }
    this.texts.set(normalize(path), text);
    return text;
  }

  /** Undefined when there is no such file. */
  read(path: string): string | undefined {
    checkInsidePackage(path);
    const kept = this.texts.get(normalize(path));
    if (kept !== undefined || this.directory === undefined) return kept;
    const file = join(this.directory, path);
    return isFile(file) ? readTextFile(file) : undefined;
  }
}

export function checkInsidePackage(path: string): void {
  if (isAbsolute(path) || normalize(path).split(sep)[0] === '..') {
    throw new TapyrSimError(
      `"${path}" leads out of sim/; fixture paths are relative to that folder`,
    );
  }
}
