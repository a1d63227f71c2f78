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
  total: number;
  /** The position that the client sent for the page after it. */
  nextPosition: string | undefined;
  isLast: boolean;
}

interface Evidence {
  fact: PageFact;
  /** What such a field is called. A field that never changed must also have the name. */
  name: RegExp;
  fits: (value: JsonTree | undefined, page: Sighting) => boolean;
}

const isUrl = (value: JsonTree | undefined): boolean =>
  typeof value === 'string' && /^(https?:)?\/.*\?/.test(value);

function counting(fact: PageFact, name: RegExp, countOf: (page: Sighting) => number): Evidence {
  return {
    fact,
    name,
    fits: (value, page) => value instanceof JsonNumber && Number(value.digits) === countOf(page),
  };
}

function evidenceFor(pageSize: number, firstPage: number): Evidence[] {
  const cursor = /^(next (page )?(cursor|token)|cursor)$/;
  return [
    { fact: 'hasMore', name: /more|has next/, fits: (value, { isLast }) => value === !isLast },
    counting('count', /^(count|returned)$/, ({ items }) => items.length),
    counting('offset', /^(offset|start|skip)$/, ({ offset }) => offset),
    counting(
      'remaining',
      /^remaining$/,
      ({ offset, items, total }) => total - offset - items.length,
    ),
    counting('page', /^(current )?page( number)?$/, ({ index }) => index + firstPage),
    counting('pageSize', /^(limit|per page|page size)$/, () => pageSize),
    counting('pageCount', /^((total )?pages|page count|last page)$/, ({ total }) =>
      Math.ceil(total / pageSize),
    ),
    {
      fact: 'nextCursorOrEmpty',
      name: cursor,
      fits: (value, { isLast, nextPosition }) => value === (isLast ? '' : nextPosition),
    },
    {
      fact: 'nextCursor',
      name: cursor,
      fits: (value, { isLast, nextPosition }) => (isLast ? !value : value === nextPosition),
    },
    {
      fact: 'nextUrl',
      name: /^next( page)?( (url|link))?$/,
      fits: (value, { isLast }) => (isLast ? !value : isUrl(value)),
    },
    {
      fact: 'previousUrl',
      name: /^prev(ious)?( page)?( (url|link))?$/,
      fits: (value, { index }) => (index === 0 ? !value : isUrl(value)),
    },
  ];
}

/** A field is computed if one fact explains it on every page. `unexplained` ones changed, and are not. */
export function envelopeOf(
  sightings: Sighting[],
  { itemsField, pageSize, firstPage }: { itemsField: string; pageSize: number; firstPage: number },
): { envelope: Record<string, PageFact>; unexplained: string[] } {
  const evidence = evidenceFor(pageSize, firstPage);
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
    const words = wordsOf(path.at(-1) ?? '').join(' ');
    const found = evidence.find(
      ({ name, fits }) =>
        (changes || name.test(words)) && sightings.every((page, at) => fits(values[at], page)),
    );
    if (found) explained.push([field, found.fact]);
    else if (changes) unexplained.push(field);
  }
  return { envelope: Object.fromEntries(explained), unexplained };
}
