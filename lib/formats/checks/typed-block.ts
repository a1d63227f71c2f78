import type { Place } from '../place';

function blockNameOf(type: string): string {
  return type.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** Checks a map that has a `type` and one block named after it. */
export function checkTypedBlock(
  value: { type?: string },
  place: Place,
  options: { types: readonly string[]; optional?: readonly string[] },
): void {
  const type = value.type ?? 'none';
  const wanted = blockNameOf(type);
  if (type !== 'none' && !options.types.includes(type)) return;

  if (type !== 'none' && !(wanted in value) && !options.optional?.includes(type)) {
    place.report(`type ${type} needs a "${wanted}" block`);
  }
  for (const other of options.types.filter((name) => name !== type)) {
    const block = blockNameOf(other);
    if (block in value)
      place.at(block).report(`needs type: ${other}, but the type is ${type}`, 'key');
  }
}
