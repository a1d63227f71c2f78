import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../../base/json/json';
import type { Place } from '../../formats/place';
import type { Problem } from '../../formats/problems';
import { readJsonFile } from '../../node/files/json-file';
import { isDirectory } from '../../node/files/text-file';
import { metricsOfQuery } from './promql';

const SELF_METRIC_PREFIX = 'tapyr_';

/** Grafana's own sources, which are the same in every installation. */
const BUILT_IN_SOURCE = /^(-- (Grafana|Mixed|Dashboard) --|grafana|__expr__)$/;

interface Rules {
  metrics: readonly string[];
  sourceVariables: string[];
}

export function checkDashboards(
  directory: string,
  metrics: readonly string[],
  problems: Problem[],
): number {
  const names = isDirectory(directory)
    ? readdirSync(directory).filter((name) => /^[^.].*\.json$/i.test(name))
    : [];
  for (const name of names.sort()) {
    const dashboard = readJsonFile(join(directory, name), problems);
    if (dashboard) checkDashboard(dashboard.value, dashboard.place, metrics);
  }
  return names.length;
}

function checkDashboard(dashboard: unknown, place: Place, metrics: readonly string[]): void {
  const list =
    isRecord(dashboard) && isRecord(dashboard.templating) ? dashboard.templating.list : undefined;
  const variables = Array.isArray(list) ? (list as unknown[]) : [];
  const sourceVariables = variables.flatMap((one) =>
    isRecord(one) && one.type === 'datasource' ? [String(one.name)] : [],
  );
  if (sourceVariables.length === 0)
    place.report(
      'add a variable of type "datasource" under templating.list, so that users can choose theirs',
    );

  const rules = { metrics, sourceVariables };
  visit(dashboard, place, rules);
  place.at('templating', 'list').each(variables, (variable, at) => {
    if (isRecord(variable) && variable.type === 'query')
      checkVariableQuery(variable.query, at.at('query'), rules);
  });
}

function visit(value: unknown, place: Place, rules: Rules): void {
  if (Array.isArray(value)) return place.each(value, (element, at) => visit(element, at, rules));
  if (!isRecord(value)) return;
  if (value.datasource) checkSource(value.datasource, place.at('datasource'), rules);
  if (typeof value.expr === 'string' && value.expr.trim() !== '')
    checkQuery(value.expr, place.at('expr'), rules);

  const targets = Array.isArray(value.targets) ? (value.targets as unknown[]) : [];
  if (
    !value.datasource &&
    targets.some((target) => isRecord(target) && target.expr && !target.datasource)
  ) {
    place.report(
      'this panel has no datasource, and would query the default one; set it to the datasource variable',
    );
  }
  place.entries(value, (member, at) => visit(member, at, rules));
}

function checkSource(source: unknown, place: Place, { sourceVariables }: Rules): void {
  const named = isRecord(source) ? source.uid : source;
  const uid = typeof named === 'string' ? named : '';
  const isVariable = sourceVariables.some((name) => uid === `$${name}` || uid === `\${${name}}`);
  if (isVariable || BUILT_IN_SOURCE.test(uid) || sourceVariables.length === 0) return;
  const fault = uid ? `"${uid}" is a fixed datasource` : 'this names no datasource';
  place.report(`${fault}; use the variable, "\${${sourceVariables[0]}}"`);
}

function checkVariableQuery(query: unknown, place: Place, rules: Rules): void {
  const text = String(isRecord(query) ? query.query : query);
  const match = /^\s*(?:label_values\((.*),\s*\w+\s*\)|query_result\((.*)\))\s*$/s.exec(text);
  if (match) checkQuery(match[1] ?? match[2]!, place, rules);
}

function checkQuery(query: string, place: Place, { metrics }: Rules): void {
  for (const name of place.attempt(() => metricsOfQuery(query)) ?? []) {
    if (!name.startsWith(SELF_METRIC_PREFIX))
      place.refersTo(name, 'metric in the templates called', metrics);
  }
}
