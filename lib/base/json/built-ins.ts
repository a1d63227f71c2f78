interface BuiltIns {
  Map: Map<unknown, unknown>;
  Set: Set<unknown>;
  Date: Date;
  ArrayBuffer: ArrayBuffer;
  Response: Response;
  Generator: Generator<unknown>;
}

/** Unlike `instanceof`, this also knows a value from the other side of a test runner's sandbox. */
export function isBuiltIn<Name extends keyof BuiltIns>(
  value: unknown,
  name: Name,
): value is BuiltIns[Name] {
  return Object.prototype.toString.call(value) === `[object ${name}]`;
}
