import { escapeRegExp } from '../base/text/regexp';

export interface Match<Target> {
  target: Target;
  vars: Readonly<Record<string, string>>;
}

interface Pattern<Target> {
  method: string;
  regExp: RegExp;
  /** A digit for each segment, lower the more literal it is. */
  rank: string;
  target: Target;
}

const NO_VARS = Object.freeze(Object.create(null) as Record<string, string>);

/** Finds the target of a path. Where two routes match, the one with the earlier literal wins. */
export class Router<Target> {
  private readonly patterns: Pattern<Target>[];

  constructor(routes: readonly { method: string; path: string; target: Target }[]) {
    this.patterns = routes.map(({ method, path, target }) => {
      const rank = path.split('/').map(rankOf).join('');
      return { method, regExp: regExpOf(path), rank, target };
    });
    this.patterns.sort(
      (left, right) => Number(left.rank > right.rank) - Number(left.rank < right.rank),
    );
  }

  match(method: string, path: string): Match<Target> | undefined {
    const isEncoded = path.includes('%');
    const text = isEncoded ? normalize(path) : path;
    if (text === undefined) return undefined;

    for (const pattern of this.patterns) {
      const found = pattern.method === method && pattern.regExp.exec(text);
      if (!found) continue;
      const { groups } = found;
      if (isEncoded) for (const name in groups) groups[name] = decodeURIComponent(groups[name]!);
      return { target: pattern.target, vars: groups ?? NO_VARS };
    }
    return method === 'HEAD' ? this.match('GET', path) : undefined;
  }
}

function regExpOf(template: string): RegExp {
  const pieces = template
    .split(/\{(\w+)\}/)
    .map((piece, index) =>
      index % 2 ? `(?<${piece}>[^/]+)` : escapeRegExp(normalize(piece) ?? piece),
    );
  return new RegExp(`^${pieces.join('')}$`);
}

function rankOf(segment: string): number {
  if (!segment.includes('{')) return 0;
  return /^\{\w+\}$/.test(segment) ? 2 : 1;
}

/** Decodes all but `/` and `%`, so that a slash stays in its segment. Undefined if malformed. */
function normalize(path: string): string | undefined {
  try {
    return decodeURIComponent(
      path.replace(/%(2f|25)/gi, (escape) => `%25${escape.slice(1).toUpperCase()}`),
    );
  } catch {
    return undefined;
  }
}
