// Small APIs for the plain server. Each takes a URL and gives `{ headers, body }` or
// `{ events, errorEvent }`. Lists have three pages of ten, as they do in the sweeps.
const PAGE_SIZE = 10;
const ITEMS = Array.from({ length: 3 * PAGE_SIZE }, (_, index) => ({ id: String(index + 1) }));

export const WORDS = 'One two three four five six seven eight nine ten eleven twelve.'.match(
  / ?\S+/g,
);

/** The cursor is the id of the last item that was read, in the parameter `name`. */
export function pagesAfter(name, envelopeOf) {
  return (url) => {
    const start = Number(url.searchParams.get(name));
    const items = ITEMS.slice(start, start + PAGE_SIZE);
    const hasMore = start + PAGE_SIZE < ITEMS.length;
    const nextUrl = hasMore ? `${url.origin}${url.pathname}?${name}=${items.at(-1).id}` : undefined;
    return { body: envelopeOf({ items, hasMore }), nextUrl };
  };
}

export function linkedPages(url) {
  const { body, nextUrl } = pagesAfter('after', ({ items }) => items)(url);
  return { body, headers: nextUrl && { link: `<${nextUrl}>; rel="next"` } };
}

export const writes = (body) => () => ({ body, isWrite: true });

export const events = (events, errorEvent) => () => ({ events, errorEvent });
