export {
  type Collector,
  type CollectorOptions,
  createCollector,
} from './client/collector/collector';
export type { ConfigDocument, ConfigSource } from './client/collector/config/config';
export type { RotatedToken } from './client/collector/credentials';
export type { Sample } from './client/collector/samples';
export type { CollectorResult, JobRun } from './client/collector/tally';
export type { OutboundFetch } from './client/replay/attempt';
export type { Cancellable } from './client/replay/engine';
export type {
  AccountDocument,
  AccountSpec,
  JobDocument,
  SecretSource,
  Settings as AccountSettings,
} from './formats/kinds/job';
export type { AnonymizeRules, ValueKind } from './formats/kinds/recording';
export { type LintOptions, lintProvider, type LintSummary } from './tools/contract/lint';
export { record, type RecordOptions, type RecordResult } from './tools/record/record';
export type * from './shared-types';
