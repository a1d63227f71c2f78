import { statusTextOf } from '../../base/http/reply';
import type { Answer } from '../../formats/kinds/common';

/** What a proxy in front of the API answers for it. */
export function proxyPage(status: number, text = statusTextOf(status)): Answer {
  const title = status < 300 ? text : `${status} ${text}`;
  return {
    status,
    contentType: 'text/html',
    body: `<html><head><title>${title}</title></head><body><h1>${text}</h1></body></html>`,
  };
}
