export interface Match<Target> {
  target: Target;
  vars: Readonly<Record<string, string>>;
}

/** Literal text, or a variable with any text around it. */
interface Segment {
  prefix: string;
  variable?: string;
  suffix: string;
}

const NO_VARS = Object.freeze(Object.create(null) as Record<string, string>);

/** Finds the target of a path. Where two routes match, the one with the earlier literal wins. */
export class Router<Target> {
  private readonly literal = new Map<string, Match<Target>>();
  private readonly patterns: {
    method: string;
    segments: Segment[];
    rank: string;
    target: Target;
  }[];

  constructor(routes: readonly { method: string; path: string; target: Target }[]) {
    this.patterns = routes.map(({ method, path, target }) => {
      if (!path.includes('{') && !this.literal.has(`${method} ${path}`)) {
        this.literal.set(`${method} ${path}`, { target, vars: NO_VARS });
      }
      const segments = path.split('/').map(parseSegment);
      return { method, segments, rank: segments.map(rankOf).join(''), target };
    });
    this.patterns.sort(
      (left, right) => Number(left.rank > right.rank) - Number(left.rank < right.rank),
    );
  }

  match(method: string, path: string): Match<Target> | undefined {
    const literal = this.literal.get(`${method} ${path}`);
    if (literal) return literal;

    // Split first, so that an encoded slash stays inside its segment.
    const parts = path.includes('%') ? path.split('/').map(decode) : path.split('/');
    for (const pattern of this.patterns) {
      if (pattern.method !== method || pattern.segments.length !== parts.length) continue;
      const vars = bind(pattern.segments, parts);
      if (vars) return { target: pattern.target, vars };
    }
    return method === 'HEAD' ? this.match('GET', path) : undefined;
  }
}

function parseSegment(text: string): Segment {
  const [prefix, variable, suffix = ''] = text.split(/[{}]/) as [string, string?, string?];
  return { prefix: decode(prefix) ?? prefix, variable, suffix };
}

function rankOf({ prefix, variable, suffix }: Segment): number {
  if (variable === undefined) return 0;
  return prefix + suffix === '' ? 2 : 1;
}

function decode(part: string): string | undefined {
  try {
    return decodeURIComponent(part);
  } catch {
    return undefined;
  }
}

function bind(
  segments: Segment[],
  parts: (string | undefined)[],
): Record<string, string> | undefined {
  if (!segments.every((segment, index) => fits(segment, parts[index]))) return undefined;
  const vars = Object.create(null) as Record<string, string>;
  segments.forEach(({ prefix, variable, suffix }, index) => {
    const part = parts[index]!;
    if (variable !== undefined)
      vars[variable] = part.slice(prefix.length, part.length - suffix.length);
  });
  return vars;
}

function fits({ prefix, variable, suffix }: Segment, part: string | undefined): boolean {
  if (variable === undefined || part === undefined) return part === prefix;
  return (
    part.length > prefix.length + suffix.length && part.startsWith(prefix) && part.endsWith(suffix)
  );
}
