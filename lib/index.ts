// Every export is a lasting promise. Types that these refer to can be reached through them.
export type {
  AuthAttempt,
  AuthEndpoint,
  AuthPlugin,
  AuthScheme,
  TokenSource,
} from './engine/auth/scheme';
export type { Clock } from './base/time/clock';
export type { Duration } from './base/time/duration';
export { TapyrSimError } from './base/errors';
export type { PlainReply, PlainRequest } from './base/http/http';
export type { JobTemplateDocument } from './formats/kinds/job';
export type { ProviderDocument } from './formats/kinds/provider';
export type { ResponseFunction } from './formats/kinds/response-function';
export type { ScenarioDocument, ScenarioSpec, ScenarioStep } from './formats/kinds/scenario';
export type { SimulationDocument } from './formats/kinds/simulation';
export { DocumentError, type Problem } from './formats/problems';
export type { ProviderDocuments } from './formats/provider-package';
export type { FakeClock } from './clock/fake-clock';
export type { RunOptions } from './clock/run-options';
export { createFakeClock } from './node/clock/node-clock';
export type { ListenOptions, SimulatorServer } from './simulator/host';
export type { SimulatorOptions } from './simulator/options';
export { createSimulator } from './node/node-host';
export type { Simulator } from './simulator/simulator';
export type { SimulatorStatus } from './engine/status';
export type { SweepFault } from './tools/sweep/catalogue';
export { formatSweep } from './tools/sweep/format-sweep';
export { sweep, type SweepOptions, type SweepResult } from './tools/sweep/sweep';
export type { JournalEntry, Outcome } from './engine/verdict/exchange';
export {
  type Finding,
  type FindingFilter,
  FindingsError,
  type Rule,
} from './engine/verdict/finding';
