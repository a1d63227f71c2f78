import { follows, type Moment, type PageMark } from '../exchange';
import { LONGEST_PAUSE_MS } from './rule';

/** Items from `start` up to `end` that the client received. */
interface Stretch {
  start: number;
  end: number;
  /** The request for its first page. */
  opener: Moment;
  /** The last request to be sent for it. */
  closer: Moment;
}

export interface Hole {
  start: number;
  end: number;
  failure: Moment | undefined;
  /** The request that went on past it. */
  beyond: Moment;
}

const MOST_TRACKED = 64;
const LONGEST_RETRY_MS = 120_000;

/** One pass of a client through one list. */
export class Crawl {
  total: number | undefined;
  reachedEnd = false;
  private linksToLast = false;
  private latestStart: number | undefined;
  /** Sorted, and apart from each other. */
  private stretches: Stretch[] = [];
  private readonly failures = new Map<number, Moment>();
  /** How many more times each page may be fetched: once for each time that a page led to it. */
  private readonly invitations = new Map<number, number>();
  private repeats: Moment[] = [];

  constructor(public latest: Moment) {}

  fail(start: number, moment: Moment): void {
    this.latest = moment;
    if (this.failures.size < MOST_TRACKED) this.failures.set(start, moment);
  }

  /** Returns the run of requests, up to this one, that brought nothing new. */
  receive(
    start: number,
    page: NonNullable<PageMark['received']>,
    moment: Moment,
  ): readonly Moment[] {
    const isPastEnd = start >= page.total && this.reachedEnd;
    const wasInvited = this.takeInvitation(start);
    const makesUpForFailure = this.failures.delete(start) && start !== this.latestStart;
    if (moment.entry.time - this.latest.answeredAt > LONGEST_PAUSE_MS) this.repeats = [];
    if (!isPastEnd && (wasInvited || makesUpForFailure || !this.covers(start))) {
      this.repeats = [];
      this.invite(page.end, start);
    } else if (follows(this.repeats.at(-1) ?? this.latest, moment)) {
      this.repeats = [...this.repeats.slice(-MOST_TRACKED), moment];
    } else {
      // A loop asks for one page after another, and these were asked for together.
      this.repeats = [];
      if (start === 0) this.invite(page.end, start);
    }

    if (page.end > start && this.stretches.length < MOST_TRACKED)
      this.cover({ start, end: page.end, opener: moment, closer: moment });
    this.latestStart = start;
    this.total = page.total;
    this.linksToLast = page.linksToLast;
    this.reachedEnd ||= page.end >= page.total;
    this.latest = moment;
    return this.repeats;
  }

  /** Whether this page failed a moment ago, and has not arrived since. */
  isRetry(start: number, moment: Moment): boolean {
    return (
      this.failures.has(start) && moment.entry.time - this.latest.answeredAt <= LONGEST_RETRY_MS
    );
  }

  covers(offset: number): boolean {
    return this.stretches.some(({ start, end }) => start <= offset && offset < end);
  }

  /** The first items that the client went past without receiving them. */
  hole(): Hole | undefined {
    for (const [start, failure] of this.failures) {
      const next = this.stretches.find((stretch) => stretch.start > start);
      // Pages that were already on their way show nothing: the client may yet fail as a whole.
      const wentOn =
        next &&
        this.stretches.some((one) => one.start > start && one.closer.entry.id > failure.latestId);
      if (wentOn && !this.covers(start))
        return { start, end: next.start, failure, beyond: next.opener };
    }
    const [first, second] = this.stretches;
    if (first?.start !== 0 || !second || this.failures.has(first.end)) return undefined;
    // By the link to it, or after asking for one item to learn the total.
    const jumpedToLast = (this.linksToLast || first.end === 1) && second.end === this.total;
    return jumpedToLast
      ? undefined
      : { start: first.end, end: second.start, failure: undefined, beyond: second.opener };
  }

  private invite(next: number, from: number): void {
    if (next === from) return;
    if (this.invitations.size >= MOST_TRACKED) this.invitations.clear();
    this.invitations.set(next, (this.invitations.get(next) ?? 0) + 1);
  }

  private takeInvitation(start: number): boolean {
    const count = this.invitations.get(start) ?? 0;
    if (count > 1) this.invitations.set(start, count - 1);
    else this.invitations.delete(start);
    return count > 0;
  }

  private cover(added: Stretch): void {
    const before = this.stretches.filter(({ end }) => end < added.start);
    const after = this.stretches.filter(({ start }) => start > added.end);
    const touched = this.stretches.slice(before.length, this.stretches.length - after.length);
    const first = touched[0] && touched[0].start <= added.start ? touched[0] : added;
    first.closer = touched.reduce(
      (last, { closer }) => (closer.entry.id > last.entry.id ? closer : last),
      added.closer,
    );
    first.end = Math.max(added.end, touched.at(-1)?.end ?? 0);
    this.stretches = [...before, first, ...after];
  }
}
