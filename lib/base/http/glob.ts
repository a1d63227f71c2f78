export type PathFilter = (path: string) => boolean;

/** Matches a path against any of the globs: `*` stays in a segment, `**` is zero or more segments. */
export function compileGlobs(globs: readonly string[]): PathFilter {
  const patterns = globs.map(segmentsOf);
  return (path) => {
    const segments = segmentsOf(path);
    return patterns.some((pattern) => matchWildcards(pattern, segments, '**', matchSegment));
  };
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter((segment) => segment !== '');
}

function matchSegment(pattern: string, segment: string): boolean {
  return matchWildcards([...pattern], [...segment], '*', (left, right) => left === right);
}

/** Backtracks to the latest wildcard only, where a regular expression could take exponential time. */
function matchWildcards(
  pattern: string[],
  parts: string[],
  wildcard: string,
  matches: (expected: string, actual: string) => boolean,
): boolean {
  let inPattern = 0;
  let inParts = 0;
  let fallback: { inPattern: number; inParts: number } | undefined;

  while (inParts < parts.length) {
    const expected = pattern[inPattern];
    if (expected === wildcard) {
      fallback = { inPattern: ++inPattern, inParts };
    } else if (expected !== undefined && matches(expected, parts[inParts]!)) {
      inPattern++;
      inParts++;
    } else if (fallback) {
      inPattern = fallback.inPattern;
      inParts = ++fallback.inParts;
    } else {
      return false;
    }
  }
  return pattern.slice(inPattern).every((rest) => rest === wildcard);
}

/** The route of a GraphQL operation, such as `/graphql#Orders`, also matches by its path alone. */
export function compileRouteGlobs(globs: readonly string[]): PathFilter {
  const matches = compileGlobs(globs);
  return (route) => matches(route) || (route.includes('#') && matches(route.split('#')[0]!));
}
