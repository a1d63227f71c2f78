import { hex } from './literals';
import { formatTime, RFC3339_NANO } from './time-layout';
import { type GoMap, kindOf, numberOf, sortedEntries } from './values';

/** Go's `json.Marshal`: keys are sorted, and characters that matter in HTML are escaped. */
export function encodeJson(value: unknown): string {
  switch (kindOf(value)) {
    case 'nil':
      return 'null';
    case 'string':
      return JSON.stringify(value).replace(
        /[<>&\u2028\u2029]/g,
        (character) => `\\u${hex(character.charCodeAt(0), 4)}`,
      );
    case 'float':
      if (!Number.isFinite(numberOf(value))) throw new Error('JSON has no infinity and no NaN');
      return String(numberOf(value));
    case 'time':
      return `"${formatTime(RFC3339_NANO, value as Date)}"`;
    case 'list':
      return `[${(value as unknown[]).map(encodeJson).join(',')}]`;
    case 'map': {
      const entries = sortedEntries(value as GoMap);
      const members = entries.map(([key, member]) => `${encodeJson(key)}:${encodeJson(member)}`);
      return `{${members.join(',')}}`;
    }
    default:
      return String((value as number | boolean).valueOf());
  }
}
