import { mixWide } from '../core/hash';

// A cursor is an offset behind a checksum, so that a client which builds or damages one gets a 400.
const CURSOR = /^([0-9a-f]{8})([0-9a-z]{1,10})(_?)$/;

function checksum(offset: number): number {
  return mixWide(0x63757273, offset);
}

/** In halves, since a number past 2^31 takes ten times as long to print. */
function toHex(word: number): string {
  return (
    (word >>> 16).toString(16).padStart(4, '0') + (word & 0xffff).toString(16).padStart(4, '0')
  );
}

/** `isRepeat` gives another spelling, for an empty page that leads back to the same offset. */
export function encodeCursor(offset: number, isRepeat = false): string {
  return toHex(checksum(offset)) + offset.toString(36) + (isRepeat ? '_' : '');
}

export function decodeCursor(cursor: string): number | undefined {
  const match = CURSOR.exec(cursor);
  if (!match) return undefined;
  const offset = parseInt(match[2]!, 36);
  return checksum(offset) === parseInt(match[1]!, 16) ? offset : undefined;
}
