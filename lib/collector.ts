export {
  type Collector,
  type CollectorOptions,
  createCollector,
} from './client/collector/collector';
export type { RotatedToken } from './client/collector/credentials';
export type { Sample } from './client/collector/samples';
export type { CollectorResult, JobRun } from './client/collector/tally';
export { type LintOptions, lintProvider, type LintSummary } from './tools/contract/lint';
export type { AccountDocument, JobDocument } from './formats/kinds/job';
export { record, type RecordOptions, type RecordResult } from './tools/record/record';
