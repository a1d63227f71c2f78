/** Cuts a dotted path. `\.` is a dot inside a name, as is any dot of an annotation like `@odata.count`. */
export function splitPath(path: string): string[] {
  const names = path.match(/@.*|(?:\\\.|[^.])+/g) ?? [];
  return names.map((name) => name.replaceAll('\\.', '.'));
}

export function valueAt(value: unknown, path: readonly string[]): unknown {
  return path.reduce(
    (node, name) =>
      typeof node === 'object' && node !== null && Object.hasOwn(node, name)
        ? (node as Record<string, unknown>)[name]
        : undefined,
    value,
  );
}
