import { join } from 'node:path';
import { runCommand } from './command-line';
import { folderWith, packageFiles } from './package-folder';

export const KEY = 'key-0123456789abcdef';

const simulation = `
auth: { accept: { bearer: [${KEY}] } }
routes: [{ path: '/at/1,2', response: { body: { ok: true } } }]`;
const provider = `
secrets: [{ name: key }]
auth: { type: bearer, bearer: { token: { secret: key } } }`;
const PACKAGE = folderWith(packageFiles({ provider, simulation }));

// With node:http, which starts in a third of the time that fetch takes.
const PRELUDE = `
const fs = require('node:fs');
const { TAPYR_SIM_URL, TAPYR_SIM_OUT } = process.env;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const get = (url = TAPYR_SIM_URL) => new Promise((resolve) => {
  const options = { agent: false, headers: { authorization: 'Bearer ${KEY}' } };
  require('node:http').get(url + '/at/1,2', options, (answer) =>
    answer.resume().on('end', () => resolve(answer.statusCode)));
});`;

/** The arguments that sweep a Node script, in which `await get()` gives the status of one request. */
export function sweepArguments(script, flags, ...args) {
  const folder = folderWith({ 'job.cjs': `${PRELUDE}\n(async () => {\n${script}\n})();` });
  const command = [process.execPath, join(folder, 'job.cjs'), ...args];
  return ['sweep', '--provider', PACKAGE, ...flags, '--', ...command];
}

export const sweepScript = (script, flags, ...args) =>
  runCommand(...sweepArguments(script, flags, ...args));
