import { isRecord } from '../../base/json/json';
import type { OpenApiSpec } from '../kinds/openapi';
import type { ShortForm } from '../kinds/short-form';

/** Stands where a parsed document was. That is too large to copy, and is not checked as ours are. */
const PARSED = 'openapi';

/** Takes a parsed document out of the short form. One may also be given in its place. */
export function withoutParsedDocument(form: unknown): { form: unknown; parsed?: object } {
  if (!isRecord(form)) return { form };
  if ('paths' in form && ('openapi' in form || 'swagger' in form)) {
    return { form: { openapi: PARSED }, parsed: form };
  }
  const { openapi } = form;
  if (!isRecord(openapi) || typeof openapi.document === 'string') return { form };
  if (!isRecord(openapi.document)) return { form: { ...form, openapi: PARSED }, parsed: openapi };
  return { form: { ...form, openapi: { ...openapi, document: PARSED } }, parsed: openapi.document };
}

/** The short form's pagination is for the document's lists too. */
export function expandOpenApi(
  { openapi, paging }: ShortForm,
  pagination: OpenApiSpec['pagination'],
): OpenApiSpec | undefined {
  if (openapi === undefined) return undefined;
  const own = typeof openapi === 'string' ? { document: openapi } : (openapi as OpenApiSpec);
  return { pagination, paging, ...own };
}
