// What a bundler gets for `tapyr-sim` in a browser: the values of index.ts, whose types it shares.
export { TapyrSimError } from './base/errors';
export { createFakeClock } from './browser/browser-clock';
export { createSimulator } from './browser/browser-host';
export { assertResilient, sweep } from './browser/needs-node';
export { FindingsError } from './engine/verdict/finding';
export { DocumentError } from './formats/problems';
export { formatSweep } from './tools/sweep/report/format-sweep';
export { ResilienceError } from './tools/sweep/resilience-error';
