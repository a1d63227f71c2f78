import type { JournalEntry } from './exchange';

const JOURNAL_SIZE = 10_000;

/** The latest requests, in a ring. */
export class Journal {
  private readonly ring: JournalEntry[] = [];
  private added = 0;

  add(entry: JournalEntry): void {
    this.ring[this.added++ % JOURNAL_SIZE] = entry;
  }

  /** In order of arrival, which latency makes differ from the order of the answers. */
  entries(): JournalEntry[] {
    return [...this.ring].sort((left, right) => left.id - right.id);
  }
}
