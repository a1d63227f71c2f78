import { type Exchange, follows, type Moment, nameOf, type PageMark } from '../exchange';
import { Crawl } from './crawl';
import { type Breach, createMemory, type Watcher } from './rule';

const LOOP_REPEATS = 5;
/** Coming back to the first page after this long is a poller's next round. */
const NEW_ROUND_MS = 1000;

/** The `page-loop` and `lost-page` rules, which follow the same crawls. */
export class CrawlWatcher implements Watcher {
  private readonly crawls;

  /** A lost page is reported once its crawl is over, since until then a retry can still fetch it. */
  constructor(report: (breach: Breach) => void) {
    this.crawls = createMemory<Crawl>((crawl) => lostPageOf(crawl).forEach(report));
  }

  observe({ moment, page }: Exchange): Breach | undefined {
    if (!page) return undefined;
    // A list of one page can be neither lost nor looped over, and most lists are of one page.
    const isWholeList =
      page.start === 0 && page.received && page.received.end >= page.received.total;
    let crawl = this.crawls.get(page.list);
    if (!crawl || startsAnew(crawl, page, moment)) {
      if (isWholeList && !crawl) return undefined;
      crawl = new Crawl(moment);
      this.crawls.set(page.list, crawl);
    }
    if (!page.received) {
      crawl.fail(page.start, moment);
      return undefined;
    }

    const repeats = crawl.receive(page.start, page.received, moment);
    if (repeats.length !== LOOP_REPEATS) return undefined;
    const subject = nameOf(moment.entry);
    return {
      rule: 'page-loop',
      subject,
      message:
        `${subject} was asked ${LOOP_REPEATS} times in a row for a page that brought nothing new. ` +
        'Send the next cursor or offset from each answer, and stop when there is none.',
      evidence: [...repeats],
    };
  }

  openBreaches(): Breach[] {
    return [...this.crawls.values()].reverse().flatMap(lostPageOf);
  }
}

function startsAnew(crawl: Crawl, { start, received }: PageMark, moment: Moment): boolean {
  const listChanged = received && crawl.total !== undefined && received.total !== crawl.total;
  if (listChanged) return true;
  if (start !== 0 || !follows(crawl.latest, moment)) return false;
  if (!crawl.covers(0)) return crawl.total === 0;
  if (crawl.isRetry(0, moment)) return false;
  const hadFailed = crawl.latest.entry.outcome !== 'served';
  return (
    crawl.reachedEnd || hadFailed || moment.entry.time - crawl.latest.answeredAt >= NEW_ROUND_MS
  );
}

function lostPageOf(crawl: Crawl): Breach[] {
  const hole = crawl.hole();
  if (!hole) return [];
  const { start, end, failure, beyond } = hole;
  const subject = nameOf(beyond.entry);
  const ending =
    failure?.entry.outcome === 'cut'
      ? 'a body that was cut off'
      : failure?.entry.outcome.replace('_', ' ');
  const why = failure
    ? `their request ended in ${ending}. Retry that page, or fail the whole list.`
    : 'they were never asked for. Advance by the number of items that a page really holds.';
  return [
    {
      rule: 'lost-page',
      subject,
      message: `${subject} went on without items ${start + 1} to ${end} of ${crawl.total}: ${why}`,
      evidence: failure ? [failure, beyond] : [beyond],
    },
  ];
}
