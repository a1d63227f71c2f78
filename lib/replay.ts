export type { IdentitiesFile, Identity } from './formats/kinds/identities';
export { dottedPath } from './client/replay/dotted-path';
export {
  createEngine,
  DEFAULT_MAX_BODY,
  type Engine,
  type EngineOptions,
} from './client/replay/engine';
export { asEachIdentity, withoutCredentials } from './client/replay/mutators';
export {
  DEFAULT_MAX_VARIANTS,
  type Endpoint,
  generatePlan,
  type Mutator,
  type Plan,
  type Variant,
} from './client/replay/plan';
export {
  isTransientFailure,
  type OutboundRequest,
  type ReplayResponse,
} from './client/replay/response';
