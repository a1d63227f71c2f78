// Types that both `tapyr-sim` and `tapyr-sim/collector` export. A name that is clear only inside its
// own folder is exported under a fuller one, so that each public name has one meaning.
export type { PlainReply, PlainRequest } from './base/http/http';
export type { Clock } from './base/time/clock';
export type { Duration } from './base/time/duration';
export type {
  AuthAttempt,
  AuthEndpoint,
  AuthPlugin,
  AuthScheme,
  ClientServices,
  SchemeServices,
  TokenSource,
} from './engine/auth/scheme';
export type { Tokens as IssuedTokens } from './engine/auth/token-store';
export type {
  Auth as AuthSpec,
  OAuth2AuthorizationCode,
  OAuth2ClientCredentials,
  SessionLogin,
  TokenPlace,
} from './formats/kinds/auth';
export type {
  Cel as CelExpression,
  DurationText,
  Metadata as DocumentMetadata,
  Method as HttpMethod,
  RateText,
  Value as DocumentValue,
} from './formats/kinds/common';
export type {
  Extract as ExtractSpec,
  JobDefinition,
  JobRequest,
  JobTemplateDocument,
  MetricMapping,
  Priority,
} from './formats/kinds/job';
export type {
  AuthRequests,
  Limit as LimitSpec,
  LimitKind,
  QuotaWindow,
  RequestSelector,
  Weekday,
} from './formats/kinds/limits';
export type { Pagination, PaginationType } from './formats/kinds/paging';
export type {
  ErrorSemantics,
  Parameter as ProviderParameter,
  ProviderDocument,
  ProviderMetadata,
  ProviderSpec,
  Statuses as StatusList,
} from './formats/kinds/provider';
export type {
  CostedRequest,
  CostFunction,
  FinalCostFunction,
} from './formats/kinds/response-function';
