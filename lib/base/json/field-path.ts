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

/** A value at the end of a path of fields. */
export function nested(path: readonly string[], value: unknown): unknown {
  return path.reduceRight((inner, name) => ({ [name]: inner }), value);
}
