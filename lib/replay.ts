export type { Clock } from './base/time/clock';
export type { Duration } from './base/time/duration';
export type { OutboundFetch } from './client/replay/attempt';
export { dottedPath } from './client/replay/dotted-path';
export {
  type Cancellable,
  createEngine,
  DEFAULT_MAX_BODY,
  type Engine,
  type EngineOptions,
} from './client/replay/engine';
export { asEachIdentity, withoutCredentials } from './client/replay/mutators';
export {
  type CapturedRequest,
  DEFAULT_MAX_VARIANTS,
  type Endpoint,
  generatePlan,
  type Mutation,
  type Mutator,
  type Plan,
  type Variant,
} from './client/replay/plan';
export {
  isTransientFailure,
  type OutboundRequest,
  type ReplayResponse,
} from './client/replay/response';
export type { Pass as GatePass, SendOptions } from './client/replay/transport';
export type {
  Extraction,
  FlowStep,
  IdentitiesFile,
  Identity,
  SetupRequest,
} from './formats/kinds/identities';
