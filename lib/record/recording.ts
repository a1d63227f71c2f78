import { join } from 'node:path';
import { BOUNDS } from '../core/bounds';
import { TapyrSimError } from '../core/errors';
import { type JsonTree, parseTree } from '../core/json-tree';
import { isFile, readTextFile } from '../core/text-file';
import * as validators from '../documents/generated/validators';
import { readJsonFile } from '../documents/json-file';
import type { RecordedPage, RecordingIndex } from '../documents/kinds/recording';
import { type Problem, throwProblems } from '../documents/problems';
import { readSingleDocument } from '../documents/single-document';

/** A recording on disk. People edit these during review, so they are checked like any input. */
export class Recording {
  readonly index: RecordingIndex;

  constructor(private readonly directory: string) {
    const file = join(directory, 'index.yaml');
    if (!isFile(file))
      throw new TapyrSimError(`${directory} is not a recording: it has no index.yaml`);
    this.index = readSingleDocument<RecordingIndex>(
      file,
      'index',
      validators.Recording,
      BOUNDS.dataFileBytes,
    ).value;
  }

  bodyOf({ file }: RecordedPage): JsonTree | undefined {
    if (file === undefined) return undefined;
    const path = join(this.directory, file);
    const problems: Problem[] = [];
    readJsonFile(path, problems);
    throwProblems(problems);
    return parseTree(readTextFile(path));
  }
}
