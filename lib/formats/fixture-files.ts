import { TapyrSimError } from '../base/errors';

export interface FixtureFolder {
  name: string;
  /** Undefined when there is no such file. */
  read(path: string): string | undefined;
  /** What the build has compiled of its Nunjucks templates, by their source. */
  scripts?: ReadonlyMap<string, string>;
}

/** The files under a package's `sim/` folder, or the texts that stand in for them. */
export class FixtureFiles {
  private readonly texts: Map<string, string>;

  constructor(
    readonly folder: FixtureFolder | undefined,
    inline: Readonly<Record<string, string>> = {},
  ) {
    this.texts = new Map(Object.entries(inline).map(([path, text]) => [normalize(path), text]));
  }

  /** Reads a file and keeps it, so that later edits do not change a running simulator. */
  load(path: string): string {
    const text = this.read(path);
    if (text === undefined) {
      const where = this.folder ? `under ${this.folder.name}` : 'in `fixtures`';
      throw new TapyrSimError(`there is no fixture "${path}" ${where}`);
    }
    this.texts.set(normalize(path), text);
    return text;
  }

  /** Undefined when there is no such file. */
  read(path: string): string | undefined {
    checkInsidePackage(path);
    return this.texts.get(normalize(path)) ?? this.folder?.read(path);
  }
}

export function checkInsidePackage(path: string): void {
  if (/^([a-z]:)?[\\/]/i.test(path) || normalize(path).split('/')[0] === '..') {
    throw new TapyrSimError(
      `"${path}" leads out of sim/; fixture paths are relative to that folder`,
    );
  }
}

function normalize(path: string): string {
  const segments: string[] = [];
  for (const segment of path.split(/[\\/]/)) {
    if (segment === '..' && (segments.at(-1) ?? '..') !== '..') segments.pop();
    else if (segment !== '.' && segment !== '') segments.push(segment);
  }
  return segments.join('/');
}
