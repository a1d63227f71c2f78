import { headerOf, type Reply } from '../../base/http/reply';
import type { PageOddity } from '../../formats/kinds/scenario';

/** Spells a Link header in another way that RFC 8288 allows. It works on the answer of any backend. */
export function rewriteLinks(reply: Reply, oddity: PageOddity, origin: string): void {
  const links = headerOf(reply, 'link');
  if (links === undefined) return;
  if (oddity === 'relativeLink') reply.headers.link = links.replaceAll(`<${origin}/`, '</');
  if (oddity === 'linkAttributes') {
    const relation = /(<[^>]*>)(\s*;\s*rel=(?:"[^"]*"|[^\s,;]+))/g;
    reply.headers.link = links.replace(relation, '$1; type="application/json"$2; title="More"');
  }
}
