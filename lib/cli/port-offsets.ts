import { TapyrSimError } from '../base/errors';

/** Packages without an offset take those after the largest declared one, in the order given. */
export function assignPortOffsets(
  packages: readonly { name: string; portOffset?: number }[],
): number[] {
  const owners = new Map<number, string>();
  for (const { name, portOffset } of packages) {
    if (portOffset === undefined) continue;
    if (owners.has(portOffset)) {
      throw new TapyrSimError(
        `${owners.get(portOffset)} and ${name} both declare portOffset ${portOffset}; ` +
          'change or remove it in one sim/sim.yaml',
      );
    }
    owners.set(portOffset, name);
  }
  let largest = Math.max(-1, ...owners.keys());
  return packages.map(({ portOffset }) => portOffset ?? ++largest);
}
