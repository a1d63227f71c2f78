import type { PlainRequest } from '../../base/http/http';
import type { PageOddity } from '../../formats/kinds/scenario';
import { ItemCursors, type JsonList } from './item-cursors';
import { Page } from './page';
import { type BadPageRequest, badPosition, type PageRequest } from './page-request';
import type { PageStyle } from './style';

/** The oddities that a style allows. A client that counts for itself stops at a short page. */
export function odditiesOf(style: PageStyle): PageOddity[] {
  const oddities: PageOddity[] = [];
  if (style.leadsClient && style.by !== 'page') oddities.push('short');
  if (style.leadsClient && style.by === 'cursor' && !style.cursorField) oddities.push('empty');
  if (style.link) oddities.push('commaInLink');
  return oddities;
}

/** Cuts the pages of one route. */
export class Pager {
  private readonly itemCursors: ItemCursors | undefined;

  constructor(readonly style: PageStyle) {
    const hasItemCursors = style.by === 'cursor' && style.cursorField;
    this.itemCursors = hasItemCursors ? new ItemCursors(style.cursorField!) : undefined;
  }

  cut(
    list: JsonList,
    asked: PageRequest,
    request: PlainRequest,
    wanted?: PageOddity,
  ): Page | BadPageRequest {
    const { style, itemCursors } = this;
    const boundary = this.boundaryOf(list, asked);
    if (boundary === undefined) return badPosition(style, asked.backwards);

    const oddity = wanted && odditiesOf(style).includes(wanted) ? wanted : undefined;
    const available = asked.backwards ? Math.min(boundary, list.length) : list.length - boundary;
    let count = Math.max(0, Math.min(asked.size, available));
    if (oddity === 'short') count = Math.ceil(count / 2);
    if (oddity === 'empty') count = 0;

    const start = asked.backwards ? available - count : boundary;
    return new Page({ style, itemCursors, list, request, asked, oddity }, start, start + count);
  }

  private boundaryOf(list: JsonList, { position, backwards }: PageRequest): number | undefined {
    if (typeof position === 'number') return position;
    const index = this.itemCursors!.indexOf(list, position);
    return index === undefined || backwards ? index : index + 1;
  }
}
