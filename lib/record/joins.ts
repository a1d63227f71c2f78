import { type Job, lineageOf } from '../collector/config/jobs';
import { EVERY_ELEMENT, type PathRule, type TreePath } from './anonymizer/path-rules';
import { descend, type Spot } from './anonymizer/walk';
import type { Capture } from './capture';
import { fieldsHolding, itemsOf, itemsPathOf } from './lists';

/** What keeps children joined to their parents: a path variable and its field must be treated alike. */
export interface Joins {
  /** For fields that feed a path variable, and that no other rule would replace. */
  rules: PathRule[];
  /** `job variable`, for the variables whose field is kept. */
  keptVariables: Set<string>;
}

export function findJoins(
  captures: readonly Capture[],
  itemsFields: ReadonlyMap<Job, string | undefined>,
  userRules: readonly PathRule[],
): Joins {
  const joins: Joins = { rules: [], keptVariables: new Set() };
  const capturesOf = (job: Job): Capture[] => captures.filter((capture) => capture.job === job);

  function sourcesIn(ancestor: Job, values: string[]): Spot[] {
    const itemsField = itemsFields.get(ancestor);
    const items = capturesOf(ancestor).flatMap(({ body }) =>
      body === undefined ? [] : itemsOf(body, itemsField),
    );
    const toItem: TreePath =
      itemsField === undefined ? [] : [...itemsPathOf(itemsField), EVERY_ELEMENT];
    const root: Spot = { job: ancestor.name, path: [] };
    return fieldsHolding(items, values).map((field) =>
      [...toItem, ...field].reduce((spot, step) => descend(spot, step, userRules), root),
    );
  }

  for (const job of itemsFields.keys()) {
    const own = capturesOf(job);
    for (const name of Object.keys(own[0]?.vars ?? {})) {
      const values = own.map(({ vars }) => vars[name]!);
      const sources = lineageOf(job)
        .slice(1)
        .flatMap((ancestor) => sourcesIn(ancestor, values));
      const [first] = sources;
      if (!first || sources.some(({ ruling }) => ruling)) continue;
      if (sources.some(({ isKept }) => isKept)) joins.keptVariables.add(`${job.name} ${name}`);
      else
        joins.rules.push({
          text: name,
          steps: first.path,
          action: 'id',
          job: first.job,
          hasMatched: true,
        });
    }
  }
  return joins;
}
