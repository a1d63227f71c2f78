// Writes docs/sdks.md from the runs of the sweeps. It adds no claim that the runs do not bear out.
import { readFileSync } from 'node:fs';
import { FAULTS } from './plain/server.mjs';

const OUTCOMES = ['same', 'threw', 'hung', 'different'];

const code = (text) => `\`${text}\``;
const distinct = (values) => [...new Set(values)];
const table = (head, rows) =>
  [head, head.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function versionOf(name) {
  const file = new URL(`node_modules/${name}/package.json`, import.meta.url);
  return JSON.parse(readFileSync(file, 'utf8')).version;
}

function groupsOf(runs, keyOf) {
  return distinct(runs.map(keyOf)).map((key) => runs.filter((run) => keyOf(run) === key));
}

function countsOf({ packages, runs }) {
  const count = (test) => runs.filter(test).length;
  return [
    code(packages[0]),
    versionOf(packages[0]),
    runs.length,
    ...OUTCOMES.map((outcome) => count((run) => run.outcome === outcome)),
    count((run) => !run.ok),
  ];
}

function wrongResultsOf({ packages, runs }) {
  const wrong = runs.filter(({ harm }) => harm);
  return groupsOf(wrong, ({ job, fault, harm }) => `${job} ${fault} ${harm}`).map((group) => {
    const [{ job, fault, harm }] = group;
    return [
      code(packages[0]),
      code(job),
      FAULTS[fault].what,
      group.map(({ nth }) => nth).join(', '),
      harm,
    ];
  });
}

/** What is to be said of a run. An error that the fault excuses is left out. */
function remarksOn({ outcome, ok, rules }) {
  if (ok) return [];
  if (outcome === 'hung' || outcome === 'different') return [outcome];
  return rules.length > 0
    ? distinct(rules).map((rule) => `${outcome}, with ${code(rule)}`)
    : [outcome];
}

const severityOf = ({ remark }) => OUTCOMES.findIndex((outcome) => remark.startsWith(outcome));

function rowsOfJob(runs) {
  const remarks = runs.flatMap((run) =>
    remarksOn(run).map((remark) => ({ remark, fault: run.fault })),
  );
  remarks.sort((one, other) => severityOf(other) - severityOf(one));
  const rows = groupsOf(remarks, ({ remark }) => remark).map((group) => [
    group[0].remark,
    distinct(group.map(({ fault }) => code(fault))).join(', '),
  ]);
  if (rows.length === 0) rows.push(['every run was ok', '']);
  return rows.map((cells, index) => [index === 0 ? code(runs[0].job) : '', ...cells]);
}

function sectionOf({ packages, settings = '', runs }) {
  const versions = packages.map((name) => `${code(name)} ${versionOf(name)}`).join(', ');
  const rows = groupsOf(runs, ({ job }) => job).flatMap(rowsOfJob);
  return `### ${packages[0]}\n\n${versions}. ${settings}\n\n${table(['Job', 'Seen', 'Under these faults'], rows)}`;
}

export function pageOf(clients) {
  return `<!-- Made by \`npm run update --prefix __tests__/sdks\`. Edit __tests__/sdks/page.mjs, not this file. -->

# What a sweep finds in ${clients.length} SDKs

Each SDK runs as published, with its default retries and timeouts unless its section says otherwise. Each job goes through a thorough
[sweep](sweeps.md) against a simulated API. Nothing here was run against a live service, and a vendor may never send
some of these faults. The jobs are in [\\_\\_tests\\_\\_/sdks/clients](../__tests__/sdks/clients). To make this page again:

\`\`\`sh
npm run build:code && npm ci --prefix __tests__/sdks && npm run update --prefix __tests__/sdks
\`\`\`

${table(['SDK', 'Version', 'Runs', ...OUTCOMES, 'Not ok'], clients.map(countsOf))}

\`same\` is the result of a run without faults, and \`different\` is a wrong result with no error. \`hung\` never ended by itself;
on a stalled body, Node's own fetch would give up after five minutes. A run that \`threw\` is ok if its fault lasts, or if a retry
would be unsafe. A run with a [finding](findings.md) is never ok. The SDKs have different jobs, so the counts are no ranking.

## Wrong results with no error

Each was repeated on a plain node:http server, on the real clock and without tapyr-sim, and went wrong in the same way. A list has three
pages, and so takes three requests.

${table(['SDK', 'Job', 'Fault', 'At request', 'Result'], clients.flatMap(wrongResultsOf))}

## The runs that were not ok

A fault is listed if it had that effect at one or more of the job's requests.

${clients.map(sectionOf).join('\n\n')}
`;
}
