import { DEFAULT_PAGE_SIZE } from '../../engine/pagination/style';
import type { Pagination, Paging } from '../../formats/kinds/paging';
import { parametersOf } from '../../formats/route-pagination';
import { fieldsHolding, itemsOf } from '../record/lists';
import { envelopeOf, type Sighting } from './recorded-envelope';
import type { RecordedList, RecordedRoute } from './recorded-routes';

export interface RecordedPaging {
  pagination: Pagination;
  paging: Paging | undefined;
  /** Fields of the envelope that changed from page to page, and that the simulator cannot compute. */
  unexplained: string[];
}

/** How the client asked for a second page, where its pagination does not declare that. */
interface Turn {
  param: string;
  by: 'cursor' | 'page' | 'offset';
  size: number;
  sizeParam: string | undefined;
}

/** As in `data[size(data) - 1].id`. */
const FIELD_OF_LAST_ITEM = /-\s*1\]\.([\w.]+)/;

/** How to serve a recorded list in pages again. */
export function pagingOf({ job, lists }: RecordedRoute): RecordedPaging | undefined {
  const { pagination: recorded, itemsField } = job;
  if (!recorded || recorded.type === 'none' || itemsField === undefined) return undefined;
  const turn = turnOf(lists, itemsField);
  const style = recorded.type === 'expression' ? turn && styleOf(turn) : declaredStyle(recorded);
  if (!style) return undefined;

  const { position = turn?.param, pageSize: askedSize, start } = parametersOf(style);
  // A server may cut a page down to less than was asked for.
  const pageSize = turn?.size ?? askedSize ?? DEFAULT_PAGE_SIZE;
  const sightings = lists.flatMap((list) => sightingsOf(list, itemsField, position));
  const firstPage = style.page ? start : 1;
  const { envelope, unexplained } = envelopeOf(sightings, { itemsField, pageSize, firstPage });

  const isLinked = style.type === 'link_header';
  const hasCursors = style.type === 'cursor' || (isLinked && turn?.by === 'cursor');
  const paging: Paging = {
    defaultSize: askedSize === undefined ? turn?.size : undefined,
    maxSize:
      askedSize !== undefined && (isLinked || hasCursors) && pageSize < askedSize
        ? pageSize
        : undefined,
    envelope: Object.keys(envelope).length > 0 ? envelope : undefined,
    cursorField: hasCursors ? cursorFieldOf(sightings, recorded) : undefined,
    link: isLinked && turn ? { param: turn.param, by: turn.by } : undefined,
  };
  // A full last page takes one more request to be known as the last.
  const maxPages = Math.max(...lists.map(({ items }) => Math.ceil(items.length / pageSize) + 1));
  return {
    pagination: { ...style, maxPages: maxPages > 100 ? maxPages : undefined },
    paging: Object.values(paging).some(Boolean) ? paging : undefined,
    unexplained,
  };
}

/** Without its expressions, which may read what the simulator does not send. */
function declaredStyle({ type, offset, page, cursor, linkHeader }: Pagination): Pagination {
  return {
    type,
    offset: offset && { ...offset, stop: undefined, total: undefined },
    page: page && { ...page, stop: undefined, total: undefined },
    cursor: cursor && { ...cursor, cursor: undefined },
    linkHeader,
  };
}

function styleOf({ param, by, size: pageSize, sizeParam }: Turn): Pagination {
  if (by === 'page') return { type: by, page: { pageParam: param, sizeParam, pageSize } };
  if (by === 'cursor') return { type: by, cursor: { param, pageSizeParam: sizeParam, pageSize } };
  return { type: by, offset: { offsetParam: param, limitParam: sizeParam ?? 'limit', pageSize } };
}

function turnOf(lists: RecordedList[], itemsField: string): Turn | undefined {
  const [first, second] = lists.find(({ pages }) => pages.length > 1)?.pages ?? [];
  if (!first || !second) return undefined;
  const size = itemsOf(first.body, itemsField).length;
  const { query } = second.page;
  const names = Object.keys(query);
  const changed = names.filter((name) => String(query[name]) !== String(first.page.query[name]));
  // A link may also add the size of a page, which the first request left out.
  const param = changed.find((name) => !/size|limit|per.?page/i.test(name));
  if (param === undefined || size === 0) return undefined;

  const isPage = query[param] === '2' && (size !== 2 || /page/i.test(param));
  const isOffset = query[param] === String(size);
  return {
    param,
    by: isPage ? 'page' : isOffset ? 'offset' : 'cursor',
    size,
    sizeParam: names.find((name) => name !== param && query[name] === String(size)),
  };
}

function cursorFieldOf(sightings: Sighting[], { cursor }: Pagination): string | undefined {
  const followed = sightings.find(({ nextPosition }) => nextPosition !== undefined);
  if (!followed) return FIELD_OF_LAST_ITEM.exec(cursor?.cursor ?? '')?.[1];
  return fieldsHolding(followed.items.slice(-1), [followed.nextPosition!])[0]?.join('.');
}

function sightingsOf(list: RecordedList, itemsField: string, position = ''): Sighting[] {
  const { pages, items: all, isCutShort } = list;
  let end = 0;
  const sightings = pages.map(({ body }, index) => {
    const items = itemsOf(body, itemsField);
    const offset = end;
    end += items.length;
    const nextPosition = [pages[index + 1]?.page.query[position]].flat()[0];
    const isLast = !isCutShort && end === all.length;
    return { body, items, index, offset, total: all.length, nextPosition, isLast };
  });
  // The position after the last page that arrived is not known.
  return isCutShort && pages.length > 1 ? sightings.slice(0, -1) : sightings;
}
