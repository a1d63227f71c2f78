/** Cuts a dotted path. `\.` is a dot inside a name, as is that of an annotation like `@odata.count`. */
export function splitPath(path: string): string[] {
  const names = path === '' ? [] : path.split(/(?<!\\|@odata)\./);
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
