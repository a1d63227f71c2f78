import { fieldsOf, JsonNumber, type JsonTree, scalarOf, treeAt } from '../core/json-tree';
import type { Pagination } from '../documents/kinds/provider';
import type { PageFact, Paging } from '../documents/kinds/simulation';
import { parametersOf } from '../documents/route-pagination';
import { fieldsHolding, itemsOf } from '../record/lists';
import type { RecordedList, RecordedRoute } from './recorded-routes';

/** What is known of one recorded page, to tell which fields of its envelope change with it. */
interface Sighting {
  body: JsonTree;
  items: JsonTree[];
  offset: number;
  total: number;
  /** The position that the client sent for the page after it. */
  nextPosition: string | undefined;
  isLast: boolean;
}

const isCount = (value: JsonTree | undefined, count: number): boolean =>
  value instanceof JsonNumber && Number(value.digits) === count;
const isUrl = (value: JsonTree | undefined): boolean =>
  typeof value === 'string' && /^(https?:)?\/.*\?/.test(value);

const EVIDENCE: [PageFact, (value: JsonTree | undefined, page: Sighting) => boolean][] = [
  ['hasMore', (value, { isLast }) => value === !isLast],
  ['count', (value, { items }) => isCount(value, items.length)],
  ['offset', (value, { offset }) => isCount(value, offset)],
  ['remaining', (value, { offset, items, total }) => isCount(value, total - offset - items.length)],
  [
    'nextCursorOrEmpty',
    (value, { isLast, nextPosition }) => value === (isLast ? '' : nextPosition),
  ],
  ['nextCursor', (value, { isLast, nextPosition }) => (isLast ? !value : value === nextPosition)],
  ['nextUrl', (value, { isLast }) => (isLast ? !value : isUrl(value))],
];

/** How to serve a recorded list in pages again. Expressions are dropped: they read the old envelope. */
export function pagingOf({
  job,
  lists,
}: RecordedRoute): { pagination: Pagination; paging?: Paging } | undefined {
  const { pagination: recorded, itemsField } = job;
  if (!recorded || itemsField === undefined || ['none', 'expression'].includes(recorded.type))
    return undefined;

  const { offset, page, cursor } = recorded;
  const pagination: Pagination = {
    ...recorded,
    offset: offset && { ...offset, stop: undefined, total: undefined },
    page: page && { ...page, stop: undefined, total: undefined },
    cursor: cursor && { ...cursor, cursor: undefined },
    // A full last page takes one more request to be known as the last.
    maxPages: Math.max(recorded.maxPages ?? 100, ...lists.map(({ items }) => items.length + 1)),
  };
  const { position, pageSize } = parametersOf(recorded);
  const sightings = lists.flatMap((list) => sightingsOf(list, itemsField, position));
  const followed = sightings.filter(({ isLast }) => !isLast);

  const paging: Paging = {};
  const envelope = envelopeOf(followed, sightings, cursor?.cursor);
  if (Object.keys(envelope).length > 0) paging.envelope = envelope;
  if (pageSize === undefined && followed[0]?.items.length)
    paging.defaultSize = followed[0].items.length;
  if (cursor && followed[0]?.nextPosition !== undefined) {
    paging.cursorField = fieldsHolding(followed[0].items.slice(-1), [
      followed[0].nextPosition,
    ])[0]?.join('.');
  }
  return { pagination, paging: Object.values(paging).some(Boolean) ? paging : undefined };
}

function sightingsOf(
  { pages, items: all }: RecordedList,
  itemsField: string,
  position = '',
): Sighting[] {
  let end = 0;
  return pages.map(({ body }, index) => {
    const items = itemsOf(body, itemsField);
    const offset = end;
    end += items.length;
    const nextPosition = [pages[index + 1]?.page.query[position]].flat()[0];
    return { body, items, offset, total: all.length, nextPosition, isLast: end === all.length };
  });
}

/** A field is computed if some fact explains it on every page. One page alone proves nothing. */
function envelopeOf(
  followed: Sighting[],
  all: Sighting[],
  cursorExpression = '',
): Record<string, PageFact> {
  if (!followed[0]) {
    const path = /^(?:default\()?response\.body\.([\w.]*(?:cursor|token|next)\w*)/i.exec(
      cursorExpression,
    )?.[1];
    if (path === undefined) return {};
    return {
      [path]:
        scalarOf(treeAt(all[0]!.body, path.split('.'))) === '' ? 'nextCursorOrEmpty' : 'nextCursor',
    };
  }
  const explained = fieldsOf(followed[0].body).flatMap(([path]) => {
    const found = EVIDENCE.find(([, fits]) =>
      all.every((page) => fits(treeAt(page.body, path), page)),
    );
    return found ? [[path.join('.'), found[0]] as const] : [];
  });
  return Object.fromEntries(explained);
}
