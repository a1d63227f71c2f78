import { isRecord, mapValues } from '../../base/json/json';
import type { Method } from '../kinds/common';
import type { Pagination } from '../kinds/paging';
import type { ResponseFunction } from '../kinds/response-function';
import type { ShortForm } from '../kinds/short-form';
import type { Route } from '../kinds/simulation';
import type { Place } from '../place';
import type { Origins } from './expand';

const ROUTE_NAME = /^\s*(?:([A-Za-z]+)\s+)?(\/\S*)\s*$/;

/** Bytes and a Response would not survive being copied as a document, so a function gives them. */
export function withAnswersAsFunctions(form: unknown): unknown {
  if (!isRecord(form) || !isRecord(form.routes)) return form;
  const routes = mapValues(form.routes, (answer) => {
    if (ArrayBuffer.isView(answer)) return () => answer;
    return isRecord(answer) && typeof answer.clone === 'function'
      ? () => (answer as unknown as Response).clone()
      : answer;
  });
  return { ...form, routes };
}

export function expandRoutes(
  routes: NonNullable<ShortForm['routes']>,
  pagination: Pagination | undefined,
  place: Place,
  origins: Origins,
): Route[] {
  if (Array.isArray(routes)) return routes;
  return Object.entries(routes).map(([name, answer], index) => {
    for (const field of [[], ['method'], ['path'], ['response'], ['pagination']]) {
      origins.push([
        ['spec', 'routes', index, ...field],
        ['routes', name],
      ]);
    }
    const [, verb = 'GET', path = ''] = ROUTE_NAME.exec(name) ?? [];
    if (path === '')
      place
        .at(name)
        .report('a route is named by its method and path, as in "GET /orders/{id}"', 'key');

    const method = verb.toUpperCase() as Method;
    const isFunction = typeof answer === 'function';
    const route: Route = {
      method,
      path,
      response: isFunction ? { compute: answer as ResponseFunction } : { body: answer },
    };
    const mayBeList = method === 'GET' && (isFunction || Array.isArray(answer));
    return pagination && mayBeList
      ? { ...route, pagination: pagination.type, paging: { listsOnly: true } }
      : route;
  });
}
