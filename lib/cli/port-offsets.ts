import { TapyrSimError } from '../base/errors';

interface Served {
  name: string;
  portOffset?: number;
  isBuiltIn: boolean;
}

/**
 * Packages without an offset take those after the largest declared one, in the order given. After
 * them come the built-in ones whose offset a user's package has taken.
 */
export function assignPortOffsets(packages: readonly Served[]): number[] {
  const owners = new Map<number, Served>();
  const displaced: Served[] = [];
  for (const one of packages.toSorted((a, b) => Number(a.isBuiltIn) - Number(b.isBuiltIn))) {
    if (one.portOffset === undefined) continue;
    const owner = owners.get(one.portOffset);
    if (!owner) owners.set(one.portOffset, one);
    else if (one.isBuiltIn && !owner.isBuiltIn) displaced.push(one);
    else {
      throw new TapyrSimError(
        `${owner.name} and ${one.name} both declare portOffset ${one.portOffset}; ` +
          'change or remove it in one sim/sim.yaml',
      );
    }
  }
  const first = Math.max(-1, ...owners.keys()) + 1;
  const atEnd = [...packages.filter(({ portOffset }) => portOffset === undefined), ...displaced];
  return packages.map((one) =>
    atEnd.includes(one) ? first + atEnd.indexOf(one) : one.portOffset!,
  );
}
