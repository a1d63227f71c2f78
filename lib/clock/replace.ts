import { REPLACED } from '../base/time/real-time';

export type Restore = () => void;

/** Puts stand-ins on an object, until the returned function is called. */
export function replace(target: object, members: Record<PropertyKey, unknown>): Restore {
  const originals = Reflect.ownKeys(members).map((key) => {
    const original = Object.getOwnPropertyDescriptor(target, key);
    Object.defineProperty(target, key, { value: members[key], configurable: true, writable: true });
    return { key, original };
  });
  return () => {
    for (const { key, original } of originals) {
      if (original) Object.defineProperty(target, key, original);
      else Reflect.deleteProperty(target, key);
    }
  };
}

/** Lets a copy of this library that loads under an installed clock find the real function. */
export function standingFor<T extends object>(real: unknown, standIn: T): T {
  return Object.assign(standIn, { [REPLACED]: real });
}

/** Undoes the last change first, since it may lie on top of an earlier one. */
export function restoreAll(restores: Restore[]): Restore {
  return () => restores.toReversed().forEach((restore) => restore());
}
