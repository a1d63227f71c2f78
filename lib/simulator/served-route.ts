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
import { isTemplatePath } from '../fixtures/templates';
import { Envelope, splitPath } from '../pagination/envelope';
import type { JsonList } from '../pagination/item-cursors';
import type { Page } from '../pagination/page';
import { BadPageRequest, type PageRequest } from '../pagination/page-request';
import { Pager } from '../pagination/pager';
import { type PageStyle, pageStyleOf } from '../pagination/style';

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
  readonly hasEtag: boolean;
  private readonly response: RouteResponse;
  private readonly headers: Record<string, string>;
  private readonly sources = new Map<string | undefined, Source>();
  /** Each render is taken apart once, however many pages are cut from it. */
  private readonly parts = new WeakMap<RenderedDocument, { envelope: Envelope; list?: JsonList }>();
  /** The entries of a per-item page are one array for as long as they are cached. */
  private readonly joined = new WeakMap<string[], string>();

  constructor(
    readonly route: Route,
    contents: PackageContents,
    private readonly services: FixtureServices,
  ) {
    const style = styleOfRoute(route, contents);
    this.name = routeName(route);
    this.pager = style && new Pager(style);
    this.hasEtag = route.etag ?? contents.simulation.spec.etag ?? false;
    this.response = route.response as RouteResponse;
    this.headers = { 'content-type': JSON_TYPE, ...lowerCaseNames(this.response.headers) };
  }

  /** Throws ObjectNotFound or FixtureError. */
  serve({
    occasion,
    asked,
    fixturePath,
    oddity,
  }: RouteCall): { reply: PlainReply; page?: Page } | BadPageRequest {
    const source = this.sourceFor(fixturePath);
    const document = source.document(occasion);
    const status = document.status ?? this.response.status ?? 200;
    // Not a spread: V8 is several times slower to add properties to the copy that a spread makes.
    const reply = { status, headers: Object.assign({}, this.headers), body: document.body };
    const isList = (this.pager ?? source.items) && (document.status === undefined || status < 300);
    if (!isList) return { reply };

    const { envelope, list = source.items!.listOn(occasion) } = this.takeApart(document, source);
    if (asked instanceof BadPageRequest) return asked;
    const page = asked && this.pager!.cut(list, asked, occasion.request, oddity);
    if (page instanceof BadPageRequest) return page;

    const entries = page?.entries ?? list.slice(0, list.length);
    reply.body = envelope.fill([
      source.items ? this.joinOnce(entries) : toJsonList(entries),
      ...(page?.facts() ?? []),
    ]);
    page?.addHeadersTo(reply.headers);
    return { reply, page };
  }

  private joinOnce(entries: string[]): string {
    let json = this.joined.get(entries);
    if (json === undefined) this.joined.set(entries, (json = toJsonList(entries)));
    return json;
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
      source = {
        name,
        document: documentFixture(response, { name, isJson }, this.services),
        items: response.items && new ItemFixture(response.items, this.services),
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

function toJsonList(entries: string[]): string {
  return `[${entries.join(',')}]`;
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
