import { type JsonTree, scalarOf } from '../../core/json-tree';
import type { ValueKind } from '../../documents/kinds/recording';
import { EVERY_ELEMENT, formatPath, type PathRule } from './path-rules';
import { kindOfWhole, looksLikeId } from './patterns';
import { Pseudonyms } from './pseudonyms';
import { type Find, findInText } from './text-finder';
import { SHORTEST_SEARCHED, ValueSearch } from './value-search';
import { type Spot, walk } from './walk';

/** How often one rule replaced something at one path. */
export interface Replacement {
  job: string;
  path: string;
  reason: string;
  count: number;
}

/** These say that there is no value. */
const PLACEHOLDER = /^\s*(|n\/a|none|null|unknown|-)\s*$/i;
/** What pseudonyms are made of is not searched for, even where an original is the same. */
const PSEUDONYM_DOMAIN = '.example.com';

/**
 * Replaces sensitive values in two passes. `learn` goes through everything first, so that `rewrite`
 * knows a value wherever it turns up, even before the place that gives it away.
 */
export class Anonymizer {
  readonly pseudonyms: Pseudonyms;
  private readonly tallies = new Map<string, Replacement>();
  private readonly credentials: ValueSearch;
  private search: ValueSearch | undefined;

  constructor(
    key: Uint8Array,
    readonly rules: readonly PathRule[],
    credentials: readonly string[],
  ) {
    this.pseudonyms = new Pseudonyms(key);
    this.credentials = new ValueSearch(credentials);
    for (const credential of credentials) this.pseudonyms.add(credential, 'secret');
  }

  get replacements(): Replacement[] {
    return [...this.tallies.values()];
  }

  learn(tree: JsonTree, spot: Spot): void {
    const note = (text: string, finds: Find[]): string => {
      for (const { value, kind } of finds) this.pseudonyms.add(value, kind);
      return text;
    };
    walk(tree, spot, this.rules, {
      scalar: (text, isNumber, at) => note(text, this.findByPlaceAndForm(text, isNumber, at)),
      key: (key, owner, at) => note(key, this.findInKey(key, owner, at)),
    });
  }

  rewrite(tree: JsonTree, spot: Spot): JsonTree {
    return walk(tree, spot, this.rules, {
      scalar: (text, isNumber, at) =>
        this.replace(
          text,
          [...this.findByPlaceAndForm(text, isNumber, at), ...this.findKnown(text, isNumber, at)],
          at,
        ),
      key: (key, owner, at) =>
        this.replace(
          key,
          [...this.findInKey(key, owner, at), ...this.findKnown(key, false, at)],
          at,
          ' (key)',
        ),
    });
  }

  /** The last check of what is about to be written: whether a credential or a replaced value is left. */
  leaks(output: JsonTree, spot: Spot): boolean {
    let leaks = false;
    const check = (text: string, isNumber: boolean, at: Spot): string => {
      leaks ||= this.findKnown(text, isNumber, at).length > 0;
      return text;
    };
    walk(output, spot, this.rules, { scalar: check, key: (key, _, at) => check(key, false, at) });
    return leaks;
  }

  private findByPlaceAndForm(
    text: string,
    isNumber: boolean,
    { ruling, isKept, isVersion }: Spot,
  ): Find[] {
    if (isKept || PLACEHOLDER.test(text)) return [];
    const byForm = ruling || isNumber ? kindOfWhole(text) : undefined;
    if (ruling) {
      const isNoPlace = ruling.kind === 'coordinate' && Number(text) === 0;
      const kind = ruling.kind === 'secret' ? 'secret' : (byForm ?? ruling.kind);
      // What stands inside the value is learned too, in case it turns up alone somewhere else.
      return isNoPlace
        ? []
        : [whole(text, kind, ruling.reason), ...(isNumber ? [] : this.findInText(text))];
    }
    // One counter in ten passes for an IMEI, so among bare numbers only an ICCID counts.
    if (isNumber) return byForm === 'iccid' ? [whole(text, byForm, 'iccid by pattern')] : [];
    return this.findInText(text).filter(({ value }) => !(isVersion && isDottedNumber(value)));
  }

  private findInText(text: string): Find[] {
    return findInText(text, (value) => this.pseudonyms.kinds.get(value));
  }

  private findInKey(key: string, owner: Map<string, JsonTree>, { isKept }: Spot): Find[] {
    if (isKept) return [];
    const { kinds } = this.pseudonyms;
    const kind = kinds.get(key);
    if (kind) {
      // A short value is taken for itself only in a map that is plainly keyed by such values.
      const entry = owner.get(key);
      const namesItself =
        entry instanceof Map && [...entry.values()].some((member) => scalarOf(member) === key);
      const isKeyedByValues =
        entry instanceof Map || Array.isArray(entry)
          ? [...owner.keys()].every((other) => kinds.has(other))
          : false;
      if (namesItself || isKeyedByValues) return [whole(key, kind, `${kind} found elsewhere`)];
    }
    const finds = this.findInText(key);
    return finds.length === 0 && looksLikeId(key) ? [whole(key, 'id', 'id by pattern')] : finds;
  }

  private findKnown(text: string, isNumber: boolean, { isKept, isVersion }: Spot): Find[] {
    const { kinds } = this.pseudonyms;
    const isSearched = (value: string): boolean =>
      value.length >= SHORTEST_SEARCHED && !PSEUDONYM_DOMAIN.includes(value.toLowerCase());
    this.search ??= new ValueSearch([...kinds.keys()].filter(isSearched));

    const replaced = isKept
      ? []
      : this.search.find(text).filter(({ value }) => !(isVersion && isDottedNumber(value)));
    const finds = [
      ...this.credentials
        .find(text)
        .map((found) => ({ ...found, kind: 'secret' as const, reason: 'credential' })),
      ...replaced.map((found) => ({
        ...found,
        kind: kinds.get(found.value)!,
        reason: `${kinds.get(found.value)} found elsewhere`,
      })),
    ];
    return isNumber ? finds.filter(({ value }) => value === text) : finds;
  }

  /** Of finds that overlap, the one that starts first, then the longest, is replaced; the rest is cut out. */
  private replace(text: string, finds: Find[], spot: Spot, suffix = ''): string {
    finds.sort((left, right) => left.start - right.start || right.end - left.end);
    let result = '';
    let done = 0;
    for (const find of finds) {
      if (find.start >= done) {
        const pseudonym = this.pseudonymOf(find);
        result +=
          text.slice(done, find.start) +
          (find.isEncoded ? encodeURIComponent(pseudonym) : pseudonym);
        this.count(spot, suffix, find.reason);
      }
      done = Math.max(done, find.end);
    }
    return result + text.slice(done);
  }

  private pseudonymOf({ value, kind }: Find): string {
    if (!this.pseudonyms.kinds.has(value)) this.pseudonyms.add(value, kind);
    return this.pseudonyms.of(
      value,
      (candidate) => this.findKnown(candidate, false, { job: '', path: [] }).length > 0,
    );
  }

  private count({ job, path: steps }: Spot, suffix: string, reason: string): void {
    const path =
      formatPath(
        steps.map((step) => (step === EVERY_ELEMENT || this.isFieldName(step) ? step : '*')),
      ) + suffix;
    const key = JSON.stringify([job, path, reason]);
    this.tallies.set(key, { job, path, reason, count: (this.tallies.get(key)?.count ?? 0) + 1 });
  }

  /** Any other key may be data, and the report shows it as `*`. */
  private isFieldName(key: string): boolean {
    const isPlain = /^\(?[A-Za-z_$@][\w-]*(\[\]|\))?$/.test(key) && !this.pseudonyms.kinds.has(key);
    return (
      isPlain &&
      this.findInText(key).length === 0 &&
      this.findKnown(key, false, { job: '', path: [] }).length === 0
    );
  }
}

function whole(text: string, kind: ValueKind, reason: string): Find {
  return { start: 0, end: text.length, value: text, kind, reason };
}

function isDottedNumber(text: string): boolean {
  return /^\d+(\.\d+)+$/.test(text);
}
