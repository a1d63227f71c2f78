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
export type { JournalEntry, Outcome } from './engine/verdict/exchange';
export {
  type Finding,
  type FindingFilter,
  FindingsError,
  type Rule,
} from './engine/verdict/finding';
export type { FetchHandler } from './backends/own/upstream';
export type { Resource, ResourceItem } from './engine/backend';
export type { ShortForm } from './formats/kinds/short-form';
export {
  assertResilient,
  ResilienceError,
  type ResilienceOptions,
} from './tools/sweep/assert-resilient';
export type { SweepFault, SweepLevel } from './tools/sweep/catalogue';
export type { SweepResult } from './tools/sweep/judge';
export { formatSweep } from './tools/sweep/report/format-sweep';
export { sweep, type SweepOptions } from './tools/sweep/sweep';
