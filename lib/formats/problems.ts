import { TapyrSimError } from '../base/errors';

/** One thing wrong in a document. Documents passed as objects have no line and column. */
export interface Problem {
  file: string;
  line?: number;
  column?: number;
  message: string;
}

const MOST_PRINTED = 100;

/** Documents that cannot be used. The message lists the problems, one to a line. */
export class DocumentError extends TapyrSimError {
  override name = 'DocumentError';

  constructor(readonly problems: readonly Problem[]) {
    const lines = problems.slice(0, MOST_PRINTED).map(formatProblem);
    if (problems.length > MOST_PRINTED) lines.push(`… and ${problems.length - MOST_PRINTED} more`);
    super(lines.join('\n'));
  }
}

function formatProblem({ file, line, column, message }: Problem): string {
  const position = [file, line, column].filter((part) => part !== undefined);
  return `${position.join(':')}: ${message}`;
}

export function throwProblems(problems: readonly Problem[]): void {
  if (problems.length === 0) return;
  const files = [...new Set(problems.map((problem) => problem.file))];
  const distinct = new Map(problems.map((problem) => [formatProblem(problem), problem]));
  const ordered = [...distinct.values()].sort(
    (left, right) =>
      files.indexOf(left.file) - files.indexOf(right.file) ||
      (left.line ?? 0) - (right.line ?? 0) ||
      (left.column ?? 0) - (right.column ?? 0),
  );
  throw new DocumentError(ordered);
}
