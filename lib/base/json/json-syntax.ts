import type * as Jsonc from 'jsonc-parser';

export function loadJsonc(): typeof Jsonc {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('jsonc-parser') as typeof Jsonc;
}

/** Where and why text is not JSON. `JSON.parse` gives no position for most mistakes. */
export function findJsonMistake(text: string): { offset: number; cause: string } {
  const jsonc = loadJsonc();
  const errors: Jsonc.ParseError[] = [];
  jsonc.parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return { offset: 0, cause: 'invalid syntax' };
  const cause = jsonc.printParseErrorCode(first.error).replace(/\B[A-Z](?=[a-z])|EOF/g, ' $&');
  return { offset: first.offset, cause: cause.toLowerCase() };
}
