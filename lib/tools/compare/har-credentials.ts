import { unescape } from 'node:querystring';
import { parseCookies } from '../../base/http/http';
import { formatTree, type JsonTree, scalarOf, tryParseTree } from '../../base/json/json-tree';
import { looksSecret } from '../../base/secrets/secret-names';
import { Secrets } from '../../base/secrets/secrets';
import { findPatterns } from '../record/anonymizer/patterns';

export interface NamedValue {
  name: string;
  value: string;
}

/** A shorter value, such as a cookie that holds "1", would be found in every URL. */
const SHORTEST_CREDENTIAL = 8;

/** In a body, a bare `key` is as often the id of something that a later request names. */
const SURELY_SECRET = /token|secret|password|session|jwt|(api|access|private).?key/i;

export function pairsOf(parameters: URLSearchParams): NamedValue[] {
  return Array.from(parameters, ([name, value]) => ({ name, value }));
}

/** Or the user, where the password is empty: some APIs take their key in that place. */
function passwordIn(authorization: string): string {
  const [, encoded = ''] = /^Basic (\S+)$/i.exec(authorization) ?? [];
  return Buffer.from(encoded, 'base64')
    .toString()
    .replace(/^[^:]*:(?=.)|:$/, '');
}

/** The credentials in a HAR file, so that none is sent on under another name. */
export class HarCredentials {
  private readonly secrets = new Secrets();
  private spellings: string[] | undefined;

  learn(pairs: readonly NamedValue[], body: string | undefined): void {
    for (const { name, value } of pairs.filter((pair) => looksSecret(pair.name))) {
      const cookies = parseCookies(/^set-/i.test(name) ? value.split(';')[0] : value);
      const parts = [value, ...value.split(' '), ...cookies.values(), passwordIn(value)];
      for (const part of parts) this.add(part);
    }
    const tree = body === undefined ? undefined : tryParseTree(body);
    if (tree !== undefined) this.learnFrom(tree, false);
    else if (body) this.learn(pairsOf(new URLSearchParams(body)), undefined);
  }

  isIn(text: string): boolean {
    this.spellings ??= this.secrets.all();
    const spellings = [text, unescape(text)];
    return (
      this.spellings.some((secret) => spellings.some((one) => one.includes(secret))) ||
      findPatterns(spellings[1]!).some(({ kind }) => kind === 'secret')
    );
  }

  isSafe({ name, value }: NamedValue): boolean {
    return !looksSecret(name) && !this.isIn(value);
  }

  /** A JSON or form body without its credentials. Any other body cannot be cleaned, and gives undefined. */
  cleanBody(body: string, contentType = ''): string | undefined {
    const tree = tryParseTree(body);
    if (tree !== undefined) return formatTree(this.cleanTree(tree));
    if (!contentType.includes('urlencoded')) return undefined;
    return new URLSearchParams(
      [...new URLSearchParams(body)].filter(([name, value]) => this.isSafe({ name, value })),
    ).toString();
  }

  private cleanTree(tree: JsonTree): JsonTree {
    if (Array.isArray(tree)) return tree.map((element) => this.cleanTree(element));
    if (!(tree instanceof Map)) return this.isIn(scalarOf(tree) ?? '') ? null : tree;
    const kept = [...tree].filter(([key]) => !looksSecret(key) && !this.isIn(key));
    return new Map(kept.map(([key, value]) => [key, this.cleanTree(value)]));
  }

  private learnFrom(tree: JsonTree, isSecret: boolean): void {
    if (Array.isArray(tree)) tree.forEach((element) => this.learnFrom(element, isSecret));
    else if (tree instanceof Map)
      tree.forEach((value, key) =>
        this.learnFrom(value, SURELY_SECRET.test(key) && looksSecret(key)),
      );
    else if (isSecret) this.add(scalarOf(tree) ?? '');
  }

  private add(value: string): void {
    if (value.length >= SHORTEST_CREDENTIAL) this.secrets.add(value);
  }
}
