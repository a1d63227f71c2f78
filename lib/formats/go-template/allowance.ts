import { BOUNDS, formatCount, formatMebibytes } from '../../base/bounds';
import { TapyrSimError } from '../../base/errors';

/** What one rendering may still spend, in any dialect. */
export class Allowance {
  private iterations = 0;
  private depth = 0;

  iterate(count: number): void {
    this.iterations += count;
    checkIterations(this.iterations);
  }

  nested<T>(call: () => T): T {
    if (++this.depth > BOUNDS.templateDepth) {
      throw new TapyrSimError(`calls are nested past the limit of ${BOUNDS.templateDepth} levels`);
    }
    try {
      return call();
    } finally {
      this.depth--;
    }
  }
}

export function checkIterations(count: number): void {
  if (count <= BOUNDS.templateIterations) return;
  const limit = formatCount(BOUNDS.templateIterations);
  throw new TapyrSimError(`loops run past the limit of ${limit} iterations`);
}

export const OUTPUT_TOO_LONG = `the output is past the limit of ${formatMebibytes(BOUNDS.templateOutputChars)}`;

export function checkOutputLength(length: number): void {
  if (length > BOUNDS.templateOutputChars) throw new TapyrSimError(OUTPUT_TOO_LONG);
}
