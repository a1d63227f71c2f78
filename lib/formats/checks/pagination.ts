import type { Pagination } from '../kinds/paging';
import type { Place } from '../place';
import { checkTypedBlock } from './typed-block';

export function checkPagination(pagination: Pagination | undefined, place: Place): void {
  if (!pagination) return;
  place.check(() => {
    checkTypedBlock(pagination, place, {
      types: ['offset', 'page', 'link_header', 'cursor', 'expression'],
      optional: ['link_header'],
    });
    if (pagination.cursor) place.at('cursor').needsOneOf(pagination.cursor, ['param', 'header']);
  });
}
