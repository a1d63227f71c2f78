import { formatTable } from '../../base/text/table';
import type { SweepResult } from './sweep';

const OUTCOMES: SweepResult['outcome'][] = ['same', 'threw', 'hung', 'different'];

function distinct<T>(values: T[]): T[] {
  return [...new Set(values)];
}

/** A table of outcomes by fault and position, with the findings below it. */
export function formatSweep(results: readonly SweepResult[]): string {
  const positions = (['first', 'middle', 'last'] as const).filter((at) =>
    results.some((result) => result.at === at),
  );
  const rows = distinct(results.map(({ fault }) => fault)).map((fault) => {
    const runs = results.filter((result) => result.fault === fault);
    const outcomes = positions.map(
      (position) => runs.find(({ at }) => at === position)?.outcome ?? '-',
    );
    const rules = distinct(runs.flatMap(({ findings }) => findings.map(({ rule }) => rule)));
    return [
      fault,
      ...outcomes.map((outcome) => (outcome === 'different' ? 'DIFFERENT' : outcome)),
      rules.join(', '),
    ];
  });

  const totals = OUTCOMES.map(
    (outcome) => `${results.filter((result) => result.outcome === outcome).length} ${outcome}`,
  );
  const explained = new Map<string, string>();
  for (const { fault, at, findings } of results) {
    for (const { rule, message } of findings) {
      if (!explained.has(rule)) explained.set(rule, `${rule} (${fault}, ${at}): ${message}`);
    }
  }
  const table = formatTable([['fault', ...positions, 'findings'], ...rows]);
  return [table, `${results.length} runs: ${totals.join(', ')}`, ...explained.values()].join(
    '\n\n',
  );
}
