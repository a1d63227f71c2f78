import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isFile, readTextFile } from '../core/text-file';
import type { Observation } from './observation';

/** What a replay has seen so far, one line for each answer, so that an interrupted one can go on. */
export class Checkpoint {
  private readonly file: string;
  private readonly seen = new Map<string, Observation>();

  /** `run` tells one replay from another. Without `resume`, any earlier progress is dropped. */
  constructor(folder: string, run: unknown, resume: boolean) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.file = join(
      folder,
      `${createHash('sha256').update(JSON.stringify(run)).digest('hex')}.jsonl`,
    );
    const lines = resume && isFile(this.file) ? readTextFile(this.file).split('\n') : [];
    this.discard();
    // The last line is empty, or was cut off by the interrupt.
    for (const line of lines.slice(0, -1))
      this.save(...(JSON.parse(line) as [string, Observation]));
  }

  get size(): number {
    return this.seen.size;
  }

  get(key: string): Observation | undefined {
    return this.seen.get(key);
  }

  save(key: string, observation: Observation): void {
    this.seen.set(key, observation);
    appendFileSync(this.file, `${JSON.stringify([key, observation])}\n`, { mode: 0o600 });
  }

  discard(): void {
    rmSync(this.file, { force: true });
  }
}
