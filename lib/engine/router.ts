import { escapeRegExp } from '../base/text/regexp';

export interface Match<Target> {
  target: Target;
  vars: Readonly<Record<string, string>>;
}

interface End<Target> {
  target: Target;
  names: string[];
  /** A digit for each segment, lower the more literal it is. */
  rank: string;
  order: number;
}

/** The routes that share their first segments. */
class Branch<Target> {
  readonly literals = new Map<string, Branch<Target>>();
  /** Segments such as `{name}.json`, by the source of their pattern. */
  readonly partials = new Map<string, { pattern: RegExp; branch: Branch<Target> }>();
  variable: Branch<Target> | undefined;
  /** The routes that end here, by method. */
  readonly ends = new Map<string, End<Target>>();
}

const VARIABLE = /\{([^{}]+)\}/;
const NO_VARS = Object.freeze(Object.create(null) as Record<string, string>);

/**
 * Finds the target of a path, at a cost that grows with the path and not with the routes. Where two
 * routes match, the one with the earlier literal wins, and then the one that was given first.
 */
export class Router<Target> {
  private readonly root = new Branch<Target>();

  constructor(routes: Iterable<{ method: string; path: string; target: Target }>) {
    let order = 0;
    for (const { method, path, target } of routes) {
      const segments = path.split('/');
      const { ends } = segments.reduce(branchFor<Target>, this.root);
      const names = path.split(VARIABLE).filter((_, index) => index % 2);
      const rank = segments.map(rankOf).join('');
      if (!ends.has(method)) ends.set(method, { target, names, rank, order: order++ });
    }
  }

  match(method: string, path: string): Match<Target> | undefined {
    const isEncoded = path.includes('%');
    const text = isEncoded ? normalize(path) : path;
    if (text === undefined) return undefined;

    const values: string[] = [];
    const end = search(this.root, text, 0, method, values);
    if (!end) return method === 'HEAD' ? this.match('GET', path) : undefined;
    if (values.length === 0) return { target: end.target, vars: NO_VARS };

    const vars = Object.create(null) as Record<string, string>;
    end.names.forEach((name, index) => {
      vars[name] = isEncoded ? decodeURIComponent(values[index]!) : values[index]!;
    });
    return { target: end.target, vars };
  }
}

function rankOf(segment: string): number {
  if (!segment.includes('{')) return 0;
  return segment.replace(VARIABLE, '') === '' ? 2 : 1;
}

function beats(one: End<unknown>, other: End<unknown>): boolean {
  return one.rank === other.rank ? one.order < other.order : one.rank < other.rank;
}

function branchFor<Target>(parent: Branch<Target>, segment: string): Branch<Target> {
  const pieces = segment.split(VARIABLE).map((piece) => normalize(piece) ?? piece);
  if (pieces.length === 1) {
    const [literal = ''] = pieces;
    if (!parent.literals.has(literal)) parent.literals.set(literal, new Branch());
    return parent.literals.get(literal)!;
  }

  const source = pieces
    .map((piece, index) => (index % 2 ? '([^/]+)' : escapeRegExp(piece)))
    .join('');
  if (source === '([^/]+)') return (parent.variable ??= new Branch());
  if (!parent.partials.has(source)) {
    parent.partials.set(source, { pattern: new RegExp(`^${source}$`), branch: new Branch() });
  }
  return parent.partials.get(source)!.branch;
}

/** Follows the path from the segment at `start`, and leaves the variables' values in `values`. */
function search<Target>(
  branch: Branch<Target>,
  path: string,
  start: number,
  method: string,
  values: string[],
): End<Target> | undefined {
  if (start > path.length) return branch.ends.get(method);
  const slash = path.indexOf('/', start);
  const segment = path.slice(start, slash === -1 ? undefined : slash);
  const next = start + segment.length + 1;
  const known = values.length;

  const literal = branch.literals.get(segment);
  let end = literal && search(literal, path, next, method, values);
  if (end) return end;

  for (const partial of branch.partials.values()) {
    const found = partial.pattern.exec(segment);
    if (!found) continue;
    const own = [...values.slice(0, known), ...found.slice(1)];
    const rival = search(partial.branch, path, next, method, own);
    if (!rival || (end && beats(end, rival))) continue;
    end = rival;
    values.splice(0, values.length, ...own);
  }
  if (end) return end;

  if (!branch.variable || segment === '') return undefined;
  values.push(segment);
  end = search(branch.variable, path, next, method, values);
  if (!end) values.length = known;
  return end;
}

/** Decodes all but `/` and `%`, so that a slash stays in its segment. Undefined if malformed. */
export function normalize(path: string): string | undefined {
  try {
    return decodeURIComponent(
      path.replace(/%(2f|25)/gi, (escape) => `%25${escape.slice(1).toUpperCase()}`),
    );
  } catch {
    return undefined;
  }
}
