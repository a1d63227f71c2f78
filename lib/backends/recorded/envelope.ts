import { fieldsOf, formatTree, JsonNumber, type JsonTree, treeAt } from '../../base/json/json-tree';
import { wordsOf } from '../../base/secrets/secret-names';
import type { PageFact } from '../../formats/kinds/paging';

/** What is known of one recorded page, to tell which fields of its envelope change with it. */
export interface Sighting {
  body: JsonTree;
  items: JsonTree[];
  /** From 0. */
  index: number;
  offset: number;
  /** The size that was asked for, and that of a full page, which may be less. */
  sizes: number[];
  /** Unknown for a list that was cut short. */
  total: number | undefined;
  /** The position that the client sent for the page after it. */
  nextPosition: string | undefined;
  isLast: boolean;
}

type Field = JsonTree | undefined;

interface Evidence {
  fact: PageFact;
  /** What such a field is called. A field that never changed must also have the name. */
  name: RegExp;
  /** Where a page does not show what the value should be, the name decides. */
  fits: (value: Field, page: Sighting, isNamed: boolean) => boolean;
}

export const TOTAL_NAME =
  /^(count|total( (count|items|results|records|entries|elements|rows|size|hits))?)$/;
export const PAGE_COUNT_NAME = /^((total )?pages|page count|last page)$/;
export const HAS_MORE_NAME = /more|has next/;
export const NEXT_NAME =
  /^(next( page)?( (cursor|token|marker|url|link))?|(end |last )?cursor|after|marker|continuation( token)?|odata next link)$/;
const CURSOR_NAME = /^(next (page )?(cursor|token)|cursor)$/;

export const nameOfField = (path: readonly string[]): string =>
  wordsOf(path.at(-1) ?? '').join(' ');

export const isPageUrl = (value: Field): value is string =>
  typeof value === 'string' && /^(https?:)?\/.*\?/.test(value);

function counting(
  fact: PageFact,
  name: RegExp,
  countOf: (page: Sighting) => number | number[] | undefined,
): Evidence {
  function fits(value: Field, page: Sighting, isNamed: boolean): boolean {
    if (!(value instanceof JsonNumber)) return false;
    const count = countOf(page);
    return count === undefined ? isNamed : [count].flat().includes(Number(value.digits));
  }
  return { fact, name, fits };
}

/** Whether it is the cursor of a page that follows, which the client may not have asked for. */
function leadsOn(value: Field, { nextPosition }: Sighting, isNamed: boolean): boolean {
  if (nextPosition !== undefined) return value === nextPosition;
  return typeof value === 'string' && value !== '' && !isPageUrl(value) && isNamed;
}

function evidenceFor(firstPage: number): Evidence[] {
  return [
    { fact: 'hasMore', name: HAS_MORE_NAME, fits: (value, { isLast }) => value === !isLast },
    counting('count', /^(count|returned)$/, ({ items }) => items.length),
    counting('offset', /^(offset|start|skip|start at)$/, ({ offset }) => offset),
    counting('remaining', /^remaining$/, ({ offset, items, total }) =>
      total === undefined ? undefined : total - offset - items.length,
    ),
    counting('page', /^(current )?page( number)?$/, ({ index }) => index + firstPage),
    counting('pageSize', /^(limit|per page|page size|max results)$/, ({ sizes }) => sizes),
    counting(
      'pageCount',
      PAGE_COUNT_NAME,
      ({ total, sizes }) => total && sizes.map((size) => Math.ceil(total / size)),
    ),
    // The true total would promise items that are not there.
    counting('total', TOTAL_NAME, ({ total }) => total),
    {
      fact: 'nextCursorOrEmpty',
      name: CURSOR_NAME,
      fits: (value, page) => (page.isLast ? value === '' : value === page.nextPosition),
    },
    {
      fact: 'nextCursor',
      name: CURSOR_NAME,
      fits: (value, page, isNamed) => (page.isLast ? !value : leadsOn(value, page, isNamed)),
    },
    {
      fact: 'nextUrl',
      name: /^(odata )?next( page)?( (url|link))?$/,
      fits: (value, { isLast }, isNamed) =>
        isPageUrl(value) ? !isLast || isNamed : isLast && !value,
    },
    {
      fact: 'previousUrl',
      name: /^prev(ious)?( page)?( (url|link))?$/,
      fits: (value, { index }) => (index === 0 ? !value : isPageUrl(value)),
    },
    {
      // Some APIs give a cursor with the last page too.
      fact: 'nextCursor',
      name: new RegExp(`${NEXT_NAME.source}|^last id$`),
      fits: (value, page, isNamed) =>
        isNamed && !(value instanceof JsonNumber) && (page.isLast || leadsOn(value, page, isNamed)),
    },
  ];
}

/** A field is computed if one fact explains it on every page. `unexplained` ones changed, and are not. */
export function envelopeOf(
  sightings: Sighting[],
  { itemsField, firstPage }: { itemsField: string; firstPage: number },
): { envelope: Record<string, PageFact>; unexplained: string[] } {
  const evidence = evidenceFor(firstPage);
  const paths = new Map(
    sightings.flatMap(({ body }) => fieldsOf(body)).map(([path]) => [path.join('.'), path]),
  );
  paths.delete(itemsField);

  const explained: [string, PageFact][] = [];
  const unexplained: string[] = [];
  for (const [field, path] of paths) {
    const values = sightings.map(({ body }) => treeAt(body, path));
    const texts = values.map((value) => formatTree(value ?? null));
    const changes = sightings.some(({ index }, at) => index > 0 && texts[at] !== texts[at - 1]);
    const found = evidence.find(({ name, fits }) => {
      const isNamed = name.test(nameOfField(path));
      return (changes || isNamed) && sightings.every((page, at) => fits(values[at], page, isNamed));
    });
    // A key with a dot in it has no dotted path.
    if (found && !path.some((key) => key.includes('.'))) explained.push([field, found.fact]);
    else if (changes || found) unexplained.push(field);
  }
  return { envelope: Object.fromEntries(explained), unexplained };
}
