import type { Clock } from '../base/time/clock';
import type { AuthPlugin } from '../engine/auth/scheme';
import type { JournalEntry } from '../engine/verdict/exchange';
import type { ProviderDocuments } from '../formats/provider-package';
import type { ScenarioChoice } from './select-scenario';

export interface SimulatorOptions {
  /** A built-in provider's name, a package folder, or the documents as objects. */
  provider: string | ProviderDocuments;
  /** Folders of packages, searched for `provider` before the built-in ones. */
  providerPath?: string | readonly string[];
  /** A scenario's name, the path of its file, or `{ steps }`. Default: `default`. */
  scenario?: ScenarioChoice;
  /** Replaces the package's seed, for data and faults alike. */
  seed?: number;
  /** Default: `Date.now` and the global timers, so that a test runner's fake timers drive it. */
  clock?: Clock;
  /** Default: the provider's default base URL, else `http://<name>.test<basePath>`. */
  baseUrl?: string;
  /** Other counts for sets, each per item of its parent. */
  inventory?: Readonly<Record<string, number>>;
  authPlugins?: readonly AuthPlugin[];
  /** Ends a runaway client: later requests fail with the findings, and so does `clock.run`. */
  maxRequests?: number;
  /** Called with each request's journal entry, once it is answered. */
  onRequest?: (entry: JournalEntry) => void;
}
