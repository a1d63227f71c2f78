// What one recorded answer says of the pages after it.
import LinkHeader from 'http-link-header';
import { fieldsOf, type JsonTree, scalarOf } from '../../base/json/json-tree';
import {
  HAS_MORE_NAME,
  isPageUrl,
  nameOfField,
  NEXT_NAME,
  PAGE_COUNT_NAME,
  TOTAL_NAME,
} from '../recorded/envelope';
import type { HarCall } from './calls';

/** The values of a body that stand outside its lists. */
export function envelopeFieldsOf({ body = null }: HarCall): [path: string[], value: JsonTree][] {
  return fieldsOf(body).filter(([, value]) => !Array.isArray(value));
}

/** The URLs of its Link header, by relation. */
export function linksOf({ headers }: HarCall): Map<string, string> {
  try {
    return new Map(LinkHeader.parse(headers.link ?? '').refs.map(({ rel, uri }) => [rel, uri]));
  } catch {
    return new Map();
  }
}

/** The query of the next page, where the answer links to one. */
export function nextQueryOf(call: HarCall): Record<string, string> | undefined {
  const inBody = envelopeFieldsOf(call).find(
    ([path, value]) => isPageUrl(value) && /next/i.test(path.slice(-2).join()),
  );
  const url = linksOf(call).get('next') ?? scalarOf(inBody?.[1]);
  const search = url?.split('#')[0]!.split('?')[1];
  return search === undefined ? undefined : Object.fromEntries(new URLSearchParams(search));
}

/**
 * Whether the answer says that a page follows. `seen` counts what there was up to its end. Without
 * it, only the plainest signs count: an order has `items` and a `total` too.
 */
export function promisesMore(call: HarCall, seen?: { pages: number; items: number }): boolean {
  const fields = envelopeFieldsOf(call).map(([path, value]) => ({
    name: nameOfField(path),
    value,
  }));
  const flag = fields.find(
    ({ name, value }) => HAS_MORE_NAME.test(name) && typeof value === 'boolean',
  );
  if (flag) return flag.value === true;
  if (nextQueryOf(call)) return true;

  const inHeaders = Object.entries(call.headers).map(([name, value]) => ({
    name: nameOfField([name.replace(/^x-(wp-)?/, '')]),
    value,
  }));
  return [...fields, ...inHeaders].some(({ name, value }) => {
    const text = scalarOf(value) ?? '';
    if (!seen) return /^next (page )?(cursor|token)$/.test(name) && text !== '';
    if (TOTAL_NAME.test(name)) return Number(text) > seen.items;
    if (PAGE_COUNT_NAME.test(name)) return Number(text) > seen.pages;
    return NEXT_NAME.test(name) && text !== '';
  });
}
