const VARIABLE = /\{([A-Za-z_]\w*)\}/g;

export function variablesOf(template: string): string[] {
  return Array.from(template.matchAll(VARIABLE), (match) => match[1]!);
}

/** Replaces each `{name}` once, so that a value is never read as a placeholder itself. */
export function fillPlaceholders(
  template: string,
  valueOf: (name: string) => string | undefined,
): string {
  return template.replace(VARIABLE, (placeholder, name: string) => valueOf(name) ?? placeholder);
}

/** Fills placeholders from a map's own keys, and leaves the others as they are. */
export function fillFrom(template: string, values: Readonly<Record<string, string>>): string {
  return fillPlaceholders(template, (name) =>
    Object.hasOwn(values, name) ? values[name] : undefined,
  );
}

/** Two templates with one shape match the same paths, whatever their variables are called. */
export function shapeOf(template: string): string {
  return template.replace(VARIABLE, '{}');
}

export function withoutTrailingSlash(path: string): string {
  return path.endsWith('/') ? path.slice(0, -1) : path;
}
