export type { IdentitiesFile, Identity } from './documents/kinds/identities';
export { dottedPath } from './replay/dotted-path';
export { createEngine, DEFAULT_MAX_BODY, type Engine, type EngineOptions } from './replay/engine';
export { asEachIdentity, withoutCredentials } from './replay/mutators';
export {
  DEFAULT_MAX_VARIANTS,
  type Endpoint,
  generatePlan,
  type Mutator,
  type Plan,
  type Variant,
} from './replay/plan';
export { isTransientFailure, type OutboundRequest, type ReplayResponse } from './replay/response';
