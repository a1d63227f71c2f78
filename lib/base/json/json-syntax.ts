import type * as Jsonc from 'jsonc-parser';
import { endOfString } from './raw-json';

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

/** Where text, JSON or not, is first nested deeper than the limit. The parsers would run out of stack. */
export function offsetPastDepth(text: string, limit: number): number | undefined {
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = endOfString(text, index) - 1;
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > limit + 1) return index;
  }
  return undefined;
}
