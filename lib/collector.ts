export { type Collector, type CollectorOptions, createCollector } from './collector/collector';
export type { Sample } from './collector/samples';
export type { CollectorResult, JobRun } from './collector/tally';
export { type LintOptions, lintProvider, type LintSummary } from './contract/lint';
export type { AccountDocument, JobDocument } from './documents/kinds/job';
export { record, type RecordOptions, type RecordResult } from './record/record';
