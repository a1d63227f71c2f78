import { messageOf } from '../base/errors';
import { isRecord } from '../base/json/json';
import { suggest } from '../base/text/suggest';
import type { Problem } from './problems';

export type FieldPath = readonly (string | number)[];

/** Where a document came from, and where its problems go. */
export interface Source {
  file: string;
  problems: Problem[];
  /** Paths whose value the schema rejected. Checks that rely on its shape keep quiet there. */
  malformed: FieldPath[];
  /** For a document that was expanded from another: the field that the user wrote. */
  asWritten?(path: FieldPath): FieldPath;
  locate?(path: FieldPath, part: 'key' | 'value'): { line: number; column: number };
}

/** A value together with the place where it was written. */
export interface Located<T> {
  value: T;
  place: Place;
}

/** A spot in a document that problems can be reported at. */
export class Place {
  constructor(
    readonly source: Source,
    readonly path: FieldPath = [],
  ) {}

  static ofObject(name: string, problems: Problem[]): Place {
    return new Place({ file: name, problems, malformed: [] });
  }

  at(...steps: FieldPath): Place {
    return new Place(this.source, [...this.path, ...steps]);
  }

  report(message: string, part: 'key' | 'value' = 'value'): void {
    const { file, problems, malformed } = this.source;
    if (malformed.some((path) => startsWith(this.path, path))) return;
    const written = this.source.asWritten?.(this.path) ?? this.path;
    const field = written.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
    const prefix = field.length > 0 ? `${field.join('').replace(/^\./, '')}: ` : '';
    problems.push({ file, ...this.source.locate?.(written, part), message: prefix + message });
  }

  /**
   * Runs a check that trusts the document's types. Checks also run on documents that failed the
   * schema, so that everything is reported at once, and there they may trip over a reported value.
   */
  check(inspect: () => void): void {
    try {
      inspect();
    } catch (error) {
      if (this.source.problems.length === 0) throw error;
    }
  }

  /** Checks each element of a list. */
  each<T>(list: readonly T[] | undefined, inspect: (element: T, place: Place) => void): void {
    if (!Array.isArray(list)) return;
    (list as readonly T[]).forEach((element, index) => {
      this.check(() => inspect(element, this.at(index)));
    });
  }

  /** Checks each member of a map. */
  entries<T>(
    map: Readonly<Record<string, T>> | undefined,
    inspect: (value: T, place: Place, key: string) => void,
  ): void {
    if (!isRecord(map)) return;
    for (const [key, value] of Object.entries(map)) {
      this.check(() => inspect(value, this.at(key), key));
    }
  }

  /** Reports what `read` throws. */
  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.report(messageOf(error));
      return undefined;
    }
  }

  /** Reports a name that is not among the known ones. */
  refersTo(name: string, what: string, known: readonly string[]): boolean {
    if (known.includes(name)) return true;
    this.report(`there is no ${what} "${name}" ${suggest(name, known)}`);
    return false;
  }

  /** Reports unless exactly one of the fields is set. */
  needsOneOf<T extends object>(value: T, fields: readonly (keyof T & string)[]): void {
    const present = fields.filter((field) => value[field] !== undefined);
    // A misspelt choice has been reported, with its suggestion.
    if (present.length === 0 && !this.holdsMalformed())
      this.report(`needs one of ${fields.join(', ')}`);
    if (present.length > 1) this.report(`has ${present.join(' and ')}; keep one of them`);
  }

  /** Reports each element of a list whose name an earlier one has. */
  needsDistinct<T>(list: readonly T[] | undefined, nameOf: (element: T) => string): void {
    const seen = new Set<string>();
    this.each(list, (element, place) => {
      const name = nameOf(element);
      if (seen.has(name) && !place.holdsMalformed()) place.report(`"${name}" is declared twice`);
      seen.add(name);
    });
  }

  private holdsMalformed(): boolean {
    return this.source.malformed.some((path) => startsWith(path, this.path));
  }
}

export function startsWith(path: FieldPath, prefix: FieldPath): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}
