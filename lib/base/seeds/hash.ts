// Users keep the values that these produce in expected files, so the arithmetic must never change.
import { borrowBytesOf } from '../http/bytes';

/** Folds a 32-bit integer into a hash. */
export function mix(hash: number, value: number): number {
  let state = (Math.imul(hash, 0x9e3779b1) + value + 0x632be5ab) | 0;
  state = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
  return (state ^ (state >>> 16)) >>> 0;
}

/** Folds in an integer of up to 53 bits. */
export function mixWide(hash: number, value: number): number {
  return mix(mix(hash, value >>> 0), Math.floor(value / 2 ** 32));
}

export function mixText(hash: number, text: string): number {
  let state = hash;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  }
  return mix(state, text.length);
}

/** Spreads a hash over [0, 1), with 53 bits so that wide ranges have no holes. */
export function toUnit(hash: number): number {
  return (hash * 2 ** 21 + (mix(hash, 1) >>> 11)) / 2 ** 53;
}

/** Tells texts apart without keeping them. It is no cryptographic digest. */
export function fingerprint(text: string): string {
  const [first, second] = mixTwice([text]);
  return first.toString(36) + second.toString(36);
}

/** A fingerprint of several texts that is quicker to make, and not fit to be shown. */
export function mapKeyOf(texts: readonly string[]): string {
  const [first, second] = mixTwice(texts);
  return String.fromCharCode(first >>> 16, first & 0xffff, second >>> 16, second & 0xffff);
}

/** `mixText` from 1 and from 2, in one pass. */
function mixTwice(texts: readonly string[]): [number, number] {
  let first = 1;
  let second = 2;
  for (const text of texts) {
    const ascii = asciiOf(text);
    for (let index = 0; index < text.length; index++) {
      const code = ascii ? ascii[index]! : text.charCodeAt(index);
      first = Math.imul(first ^ code, 0x01000193);
      second = Math.imul(second ^ code, 0x01000193);
    }
    first = mix(first, text.length) | 0;
    second = mix(second, text.length) | 0;
  }
  return [first >>> 0, second >>> 0];
}

/** A long text is read three times as fast from its bytes, where those are its character codes. */
function asciiOf(text: string): Uint8Array | undefined {
  const bytes = text.length > 500 ? borrowBytesOf(text) : undefined;
  return bytes?.length === text.length ? bytes : undefined;
}
