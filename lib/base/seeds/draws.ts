import alea from 'seedrandom/lib/alea.js';

/** Gives the next number in [0, 1). */
export type Draw = () => number;

/** A seeded stream. Each purpose has its own, so that drawing from one never shifts another. */
export function createDraw(seed: number, ...purpose: (string | number)[]): Draw {
  return alea([seed, ...purpose].join('\0'));
}

/** A standard normal value, by the Box-Muller transform. */
export function drawNormal(draw: Draw): number {
  return Math.sqrt(-2 * Math.log(1 - draw())) * Math.cos(2 * Math.PI * draw());
}

export function drawHex(draw: Draw, length: number): string {
  const digits = Array.from({ length }, () => Math.floor(draw() * 16).toString(16));
  return digits.join('');
}
