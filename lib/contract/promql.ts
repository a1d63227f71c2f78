import type * as PromQl from '@prometheus-io/lezer-promql';
import { loadLazily } from '../core/lazy-module';

export const SELF_METRIC_PREFIX = 'tapyr_';

const GRAFANA_VARIABLE = /\$\{[^}]+\}|\[\[\w+(?::\w+)?\]\]|\$\w+/g;
const STRING = /("[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|`[^`]*`)/;

/** Grafana fills in its variables before Prometheus parses a query, so each gets a value that fits. */
function withoutVariables(query: string): string {
  const fill = (code: string): string =>
    code.replace(GRAFANA_VARIABLE, (_, offset: number) => {
      const before = code.slice(0, offset);
      if (/(\[[^\]]*|\boffset\s+-?)$/.test(before)) return '5m';
      return /@\s*$/.test(before) ? '1' : `${SELF_METRIC_PREFIX}variable`;
    });
  return query
    .split(STRING)
    .map((part, index) => (index % 2 ? part : fill(part)))
    .join('');
}

/** The metrics that a query selects. Throws if it is not PromQL. */
export function metricsOfQuery(query: string): string[] {
  const { parser } = loadLazily<typeof PromQl>('@prometheus-io/lezer-promql');
  const source = withoutVariables(query);
  const metrics: string[] = [];

  parser.parse(source).iterate({
    enter({ type, from, to, node }) {
      const text = source.slice(from, to);
      if (type.isError)
        throw new Error(
          `this is not valid PromQL, near "${source.slice(Math.max(0, from - 15), to + 15)}"`,
        );
      if (type.name === 'Identifier' && node.parent?.name === 'VectorSelector') metrics.push(text);
      if (type.name === 'QuotedLabelName' && node.parent?.name === 'LabelMatchers')
        metrics.push(text.slice(1, -1));
      if (type.name === 'UnquotedLabelMatcher') metrics.push(...namesIn(text));
    },
  });
  return metrics;
}

/** The names in `__name__="a"` or `__name__=~"a|b"`. A wider pattern names none. */
function namesIn(matcher: string): string[] {
  return /^__name__\s*=~?\s*["'`]([\w:|]+)["'`]$/.exec(matcher)?.[1]!.split('|') ?? [];
}
