import { unescape } from 'node:querystring';
import type { ValueKind } from '../../documents/kinds/recording';
import { kindOfKey } from './key-rules';
import { findPatterns, kindOfWhole, looksLikeId } from './patterns';

/** A sensitive value inside a text. */
export interface Find {
  start: number;
  end: number;
  /** Decoded, if it stands in a URL. */
  value: string;
  kind: ValueKind;
  reason: string;
  isEncoded?: boolean;
}

type KindOf = (value: string) => ValueKind | undefined;

const URL_IN_TEXT =
  /\b[a-z][a-z\d+.-]{1,15}:\/\/[^\s"'<>]+|(?<![^\s"'(])\/[\w%.~-]+[/?][^\s"'<>]*/gi;
const URL_PARTS = /^(?:[^:/]+:\/\/(?:([^/?#]*)@)?(\[[^\]]*\]|[^/?#:]*)[^/?#]*)?([^?#]*)(.*)$/ds;
const ASSIGNMENT = /(?<![\w.[\]%-])([\w.[\]%-]{1,64})=([^\s&#;,"']+)/dg;

/** Everything in a text that its form, or its place in a URL, marks as sensitive. */
export function findInText(text: string, kindOfKnown: KindOf): Find[] {
  const byPattern = findPatterns(text).map((found) => ({
    ...found,
    value: text.slice(found.start, found.end),
    reason: `${found.kind} by pattern`,
  }));
  const inUrls = [...text.matchAll(URL_IN_TEXT)].flatMap(({ 0: url, index }) =>
    findInUrl(url.replace(/[.,;:!?)]+$/, ''), kindOfKnown).map((find) => ({
      ...find,
      start: find.start + index,
      end: find.end + index,
    })),
  );
  return [...findAssigned(text), ...inUrls, ...byPattern];
}

function part(raw: string, start: number, kindOf: KindOf, reason: string): Find[] {
  const value = unescape(raw);
  const kind = value === '' ? undefined : kindOf(value);
  if (!kind) return [];
  return [
    {
      start,
      end: start + raw.length,
      value,
      kind: kindOfWhole(value) ?? kind,
      reason,
      isEncoded: value !== raw,
    },
  ];
}

/** The user, the host, and the segments of the path that are ids. */
function findInUrl(url: string, kindOfKnown: KindOf): Find[] {
  const match = URL_PARTS.exec(url)!;
  const [, user, host, path] = match;
  const startOf = (group: number): number => match.indices![group]![0];
  const kindOfSegment: KindOf = (segment) =>
    kindOfKnown(segment) ??
    kindOfWhole(segment) ??
    (/^\d+$/.test(segment) || looksLikeId(segment) ? 'id' : undefined);
  const kindOfHost: KindOf = (name) =>
    /^(localhost|[\d.]+|\[.*\])$/.test(name) ? undefined : 'hostname';

  return [
    ...(user === undefined ? [] : part(user, startOf(1), () => 'secret', 'user in a URL')),
    ...(host === undefined ? [] : part(host, startOf(2), kindOfHost, 'host in a URL')),
    ...[...path!.matchAll(/[^/]+/g)].flatMap(({ 0: segment, index }) =>
      part(segment, startOf(3) + index, kindOfSegment, 'id in a URL'),
    ),
  ];
}

/** `name=value`, in a query or in free text. */
function findAssigned(text: string): Find[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap((match) => {
    const kindOf: KindOf = (value) => kindOfParameter(unescape(match[1]!), value);
    return part(match[2]!, match.indices![2]![0], kindOf, 'value of a parameter');
  });
}

export function kindOfParameter(name: string, value: string): ValueKind | undefined {
  // A parameter that holds a whole URL is encoded once more, which would hide what is inside it.
  const isOpaque = looksLikeId(value) || findPatterns(value).length > 0;
  return kindOfKey(name) ?? (isOpaque ? 'id' : undefined);
}
