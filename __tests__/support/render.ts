import { simulate } from './simulate';

export const SETS = [
  { name: 'sites', count: 3 },
  { name: 'devices', parent: 'sites', count: 4 },
];

/** An API whose one route, `/r/{v}`, renders the template. The extension chooses the dialect. */
export function rendering(extension, source, { fixtures, sets = SETS, ...options } = {}) {
  const template = `main.${extension}`;
  return simulate({
    simulation: { inventory: { sets }, routes: [{ path: '/r/{v}', response: { template } }] },
    fixtures: { [template]: source, ...fixtures },
    ...options,
  });
}

/** One helper call for each device, as a JSON list. */
export function perDevice(call, options = {}) {
  const source = `[{{ range $i, $d := items "devices" }}{{ if $i }},{{ end }}{{ json (${call}) }}{{ end }}]`;
  const { json, ...rest } = rendering('tmpl', source, options);
  return { values: () => json('/r/x'), ...rest };
}
