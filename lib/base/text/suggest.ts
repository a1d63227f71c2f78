import { distance } from 'fastest-levenshtein';

const MOST_LISTED = 12;

function closest(name: string, known: readonly string[]): string | undefined {
  const typed = name.toLowerCase();
  const tolerance = Math.max(2, Math.floor(typed.length / 3));
  const ranked = known
    .map((candidate) => ({ candidate, edits: distance(typed, candidate.toLowerCase()) }))
    .sort((left, right) => left.edits - right.edits);
  const nearest = ranked[0];
  if (nearest && nearest.edits <= tolerance && nearest.edits < typed.length) {
    return nearest.candidate;
  }
  return known.find((candidate) => typed.length > 2 && candidate.toLowerCase().startsWith(typed));
}

/** The way out of a wrong name, in parentheses: the likely spelling, or else the choices. */
export function suggest(name: string, choices: Iterable<string>): string {
  const known = [...choices];
  const likely = closest(name, known);
  if (likely !== undefined) return `(did you mean "${likely}"?)`;
  if (known.length === 0) return '(there are none)';
  const more = known.length > MOST_LISTED ? ', …' : '';
  return `(known: ${known.slice(0, MOST_LISTED).join(', ')}${more})`;
}
