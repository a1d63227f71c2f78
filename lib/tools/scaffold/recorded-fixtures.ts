import { fillFrom, variablesOf } from '../../base/http/path-template';
import { formatTree, type JsonTree, treeAt } from '../../base/json/json-tree';
import { arePortablePaths, fileNameOf } from '../../base/text/file-names';
import type { RouteResponse } from '../../formats/kinds/simulation';
import { itemsPathOf } from '../record/lists';
import type { RecordedList, RecordedRoute } from './recorded-routes';

export interface RouteFixtures {
  response: Pick<RouteResponse, 'file' | 'template'>;
  /** By their paths under `sim/`. */
  files: [path: string, text: string][];
}

/**
 * A file for each list. Only a path can choose a file, and only by a value that every system takes
 * as a name. Any other route gets a template that holds all of its lists.
 */
export function fixturesOf(route: RecordedRoute, isPaged: boolean): RouteFixtures {
  const { job, path, selectors, lists } = route;
  const jsonOf = (list: RecordedList): string =>
    `${formatTree(joinedBody(list, job.itemsField, isPaged), '  ')}\n`;

  const stem = `fixtures/${fileNameOf(job.name)}`;
  const inPath = variablesOf(path);
  const paths = lists.map(({ vars }) => inPath.map((name) => vars[name]!));
  if (selectors.length === 0 && arePortablePaths(paths)) {
    const folders = inPath.map((name) => `/{${name}}`);
    const file = `${stem}${folders.join('')}.json`;
    return {
      response: { file },
      files: lists.map((list) => [fillFrom(file, list.vars), jsonOf(list)]),
    };
  }

  // A recording may come from a stranger. A Go template runs no code, and the data opens no action.
  const template = `${stem}.json.tmpl`;
  const cases = lists.map(
    (list) =>
      `{{- if ${conditionOf(route, list)} }}{{ $found = true }}\n` +
      `${jsonOf(list).replace(/\{(?=\{)/g, '\\u007b')}{{- end }}\n`,
  );
  const text = [
    '{{- $found := false }}\n',
    ...cases,
    '{{- if not $found }}{{ notFound }}{{ end }}\n',
  ];
  return { response: { template }, files: [[template, text.join('')]] };
}

function conditionOf({ path, selectors }: RecordedRoute, { vars }: RecordedList): string {
  const test = (place: string, name: string, value: string): string =>
    `eq (print (index ${place} ${JSON.stringify(name)})) ${JSON.stringify(value)}`;
  const tests = [
    ...variablesOf(path).map((name) => test('.vars', name, vars[name]!)),
    ...selectors.map(({ name, variable, isInQuery }) =>
      test(isInQuery ? '.query' : '.request.body', name, vars[variable]!),
    ),
  ];
  return tests.length === 1 ? tests[0]! : `and (${tests.join(') (')})`;
}

/** One page's envelope around the items of every page. Only the last one says that no more follow. */
function joinedBody(
  { pages, items }: RecordedList,
  itemsField: string | undefined,
  isPaged: boolean,
): JsonTree {
  if (itemsField === undefined) return pages[0]!.body;
  const copy = (tree: JsonTree | undefined, [key, ...rest]: string[]): JsonTree =>
    key === undefined
      ? items
      : new Map(tree instanceof Map ? tree : []).set(key, copy(treeAt(tree, [key]), rest));
  return copy(pages.at(isPaged ? 0 : -1)!.body, itemsPathOf(itemsField));
}
