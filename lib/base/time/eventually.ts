/** A value that is there at once costs no promise. */
export type Eventually<Value> = Value | Promise<Value>;

export function isPending<Value>(value: Eventually<Value>): value is Promise<Value> {
  return typeof (value as { then?: unknown } | null | undefined)?.then === 'function';
}

export function whenReady<From, To>(
  value: Eventually<From>,
  next: (value: From) => Eventually<To>,
): Eventually<To> {
  return isPending(value) ? value.then(next) : next(value);
}
