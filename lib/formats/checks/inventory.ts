import { BOUNDS, formatCount } from '../../base/bounds';
import { suggest } from '../../base/text/suggest';
import type { InventorySpec } from '../kinds/simulation';
import type { Place } from '../place';

type Sets = NonNullable<InventorySpec['sets']>;

export function checkSets(sets: Sets | undefined, place: Place): void {
  const above: string[] = [];
  place.needsDistinct(sets, (set) => set.name);
  place.each(sets, ({ name, parent }, at) => {
    if (parent !== undefined && !above.includes(parent)) {
      at.at('parent').report(`"${parent}" is not declared above it ${suggest(parent, above)}`);
    }
    above.push(name);
  });
  place.check(() => checkInventorySize(sets ?? [], place));
}

export function checkInventorySize(sets: Sets, place: Place): void {
  const sizes = new Map<string | undefined, number>();
  let total = 0;
  for (const { name, parent, count } of sets) {
    const size = count * (sizes.get(parent) ?? 1);
    sizes.set(name, size);
    total += size;
  }
  if (total > BOUNDS.inventoryItems) {
    place.report(
      `the inventory would hold ${formatCount(total)} items, past the limit of ` +
        `${formatCount(BOUNDS.inventoryItems)}; a count is per item of the parent set`,
    );
  }
}

export function ancestorsOf(name: string, sets: Sets): string[] {
  const position = sets.findIndex((set) => set.name === name);
  const parent = sets[position]?.parent;
  return parent === undefined ? [] : [parent, ...ancestorsOf(parent, sets.slice(0, position))];
}
