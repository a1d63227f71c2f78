import { fingerprint } from '../core/hash';
import { JSON_TYPE, lowerCaseNames, type PlainReply } from '../core/http';
import { getRawJson, splitJson } from '../core/raw-json';
import type { PackageContents } from '../documents/checks/context';
import type { PageOddity } from '../documents/kinds/scenario';
import type { Route, RouteResponse } from '../documents/kinds/simulation';
import { paginationOf, routeName } from '../documents/route-pagination';
import {
  type DocumentFixture,
  documentFixture,
  type FixtureServices,
  type RenderedDocument,
} from '../fixtures/document-fixture';
import { FixtureError } from '../fixtures/fixture-error';
import { ItemFixture } from '../fixtures/item-fixture';
import type { Occasion } from '../fixtures/reads';
import type { RenderCache } from '../fixtures/render-cache';
import { isTemplatePath } from '../fixtures/templates';
import { Envelope, splitPath } from '../pagination/envelope';
import type { JsonList } from '../pagination/item-cursors';
import type { Page } from '../pagination/page';
import { BadPageRequest, type PageRequest } from '../pagination/page-request';
import { Pager } from '../pagination/pager';
import { type PageStyle, pageStyleOf } from '../pagination/style';
import type { PageMark } from '../verdict/exchange';

export function styleOfRoute(
  route: Route,
  { provider, simulation, templates }: PackageContents,
): PageStyle | undefined {
  const pagination = paginationOf(route, provider.spec, templates);
  return pagination && pageStyleOf(pagination, { ...simulation.spec.paging, ...route.paging });
}

interface Source {
  /** What an error calls it. */
  name: string;
  document: DocumentFixture;
  items?: ItemFixture;
  /** Whether one URL gets one reply, for as long as the renders behind it hold. */
  isReusable: boolean;
}

interface RouteServices extends FixtureServices {
  replies: RenderCache;
}

/** Many requests may share one. */
export interface RouteReply extends Readonly<PlainReply> {
  readonly etag: string | undefined;
  readonly page: Omit<PageMark, 'list'> | undefined;
}

export interface RouteCall {
  occasion: Occasion;
  asked: PageRequest | BadPageRequest | undefined;
  /** A scenario's fixture, in place of the route's own. */
  fixturePath: string | undefined;
  oddity: PageOddity | undefined;
}

/** A route of the API: its fixture, then its page. */
export class ServedRoute {
  readonly name: string;
  readonly pager: Pager | undefined;
  private readonly hasEtag: boolean;
  private readonly response: RouteResponse;
  private readonly headers: Record<string, string>;
  private readonly sources = new Map<string | undefined, Source>();
  /** Each render is taken apart once, however many pages are cut from it. */
  private readonly parts = new WeakMap<RenderedDocument, { envelope: Envelope; list?: JsonList }>();

  constructor(
    readonly route: Route,
    contents: PackageContents,
    private readonly services: RouteServices,
  ) {
    const style = styleOfRoute(route, contents);
    this.name = routeName(route);
    this.pager = style && new Pager(style);
    this.hasEtag = route.etag ?? contents.simulation.spec.etag ?? false;
    this.response = route.response as RouteResponse;
    this.headers = { 'content-type': JSON_TYPE, ...lowerCaseNames(this.response.headers) };
  }

  /** Throws ObjectNotFound or FixtureError. */
  serve(call: RouteCall): RouteReply | BadPageRequest {
    const source = this.sourceFor(call.fixturePath);
    if (!source.isReusable || call.oddity) return this.compose(source, call);

    const { origin, path, query } = call.occasion.request;
    const url = `${origin}${path}?${query.toString()}`;
    const kept = this.services.replies.render(source, url, call.occasion, () => {
      const reply = this.compose(source, call);
      return { reply, size: reply instanceof BadPageRequest ? 0 : reply.body.length };
    });
    return kept.reply;
  }

  private compose(
    source: Source,
    { occasion, asked, oddity }: RouteCall,
  ): RouteReply | BadPageRequest {
    const document = source.document(occasion);
    const status = document.status ?? this.response.status ?? 200;
    const isList = (this.pager ?? source.items) && (document.status === undefined || status < 300);
    if (!isList) return this.replyOf(status, document.body);

    const { envelope, list = source.items!.listOn(occasion) } = this.takeApart(document, source);
    if (asked instanceof BadPageRequest) return asked;
    const page = asked && this.pager!.cut(list, asked, occasion.request, oddity);
    if (page instanceof BadPageRequest) return page;

    const entries = page?.entries ?? list.slice(0, list.length);
    const body = envelope.fill([`[${entries.join(',')}]`, ...(page?.facts() ?? [])]);
    return this.replyOf(status, body, page);
  }

  private replyOf(status: number, body: string, page?: Page): RouteReply {
    const headers = { ...this.headers };
    page?.addHeadersTo(headers);
    const etag = this.hasEtag && status === 200 ? `"${fingerprint(body)}"` : undefined;
    return { status, headers, body, etag, page: page && markOf(page) };
  }

  private takeApart(
    document: RenderedDocument,
    source: Source,
  ): { envelope: Envelope; list?: JsonList } {
    let parts = this.parts.get(document);
    if (!parts) {
      const { itemsField = '' } = this.response;
      const computed = this.pager?.style.envelope.map(([path]) => path) ?? [];
      parts = { envelope: new Envelope(document.body, [itemsField, ...computed]) };
      if (!source.items) parts.list = listIn(document.body, itemsField, source.name);
      this.parts.set(document, parts);
    }
    return parts;
  }

  private sourceFor(fixturePath: string | undefined): Source {
    let source = this.sources.get(fixturePath);
    if (!source) {
      const response = fixturePath === undefined ? this.response : this.replacedBy(fixturePath);
      const name = response.file ?? response.template ?? this.name;
      const isJson = /[/+]json\b/.test(this.headers['content-type']!);
      const style = this.pager?.style;
      source = {
        name,
        document: documentFixture(response, { name, isJson }, this.services),
        items: response.items && new ItemFixture(response.items, this.services),
        isReusable: !response.compute && !style?.inBody && !style?.positionHeader,
      };
      this.sources.set(fixturePath, source);
    }
    return source;
  }

  /** Where the route's own template has no telling extension, neither need its replacement. */
  private replacedBy(path: string): RouteResponse {
    const { template } = this.response;
    const isTemplate =
      isTemplatePath(path) || (template !== undefined && !isTemplatePath(template));
    return isTemplate ? { template: path } : { file: path };
  }
}

function markOf({ start, end, total, context }: Page): RouteReply['page'] {
  const linksToLast = context.style.link?.relations.includes('last') ?? false;
  return { start, received: { end, total, linksToLast } };
}

function listIn(json: string, itemsField: string, fixtureName: string): JsonList {
  const list = getRawJson(json, splitPath(itemsField));
  if (list?.startsWith('[')) return splitJson(list);
  const reason =
    itemsField === ''
      ? 'a paginated fixture is a JSON array; if its list is inside an object, set response.itemsField'
      : `there is no list at "${itemsField}", which response.itemsField names`;
  throw new FixtureError(fixtureName, reason);
}
