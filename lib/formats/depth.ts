import { BOUNDS } from '../base/bounds';

export const TOO_DEEP = `the document is nested past the limit of ${BOUNDS.documentDepth} levels`;

/** Also ends the walk through an alias that contains itself. */
export function checkDepth(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth >= BOUNDS.documentDepth) throw new Error(TOO_DEEP);
  for (const member of Object.values(value)) checkDepth(member, depth + 1);
}
